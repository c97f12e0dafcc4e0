"""The error of a job as a whole."""


class JobError(Exception):
    """A pipeline did not complete. The message gives the cause."""
