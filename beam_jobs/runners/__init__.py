"""Runs a pipeline on local processes or on a named runner, and shows its progress."""
