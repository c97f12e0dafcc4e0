"""Static pages that show a person what was extracted, and why."""
