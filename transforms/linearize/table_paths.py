"""The old home of `column_paths`, until markdown.py imports it from `tables.paths`."""

from transforms.tables.paths import column_paths

__all__ = ["column_paths"]
