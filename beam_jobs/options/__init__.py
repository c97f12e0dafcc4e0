"""Command-line options that the commands share."""
