"""An output folder: its plan, its parts, resuming, and reading its datasets."""
