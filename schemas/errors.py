"""The errors that docbeam raises on purpose."""


class DocumentError(Exception):
    """One document cannot be converted. In a job it becomes a row in `errors`."""

    def __init__(self, reason: str, message: str) -> None:
        """`reason` is a short fixed code; `message` gives the cause and what to do."""
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


class UsageError(ValueError):
    """The call itself is wrong: an option, an input path or a model file."""


class JobError(Exception):
    """A pipeline did not complete. The message gives the cause."""


class ChildStopped(Exception):
    """A child process cannot be reached because its worker is being stopped."""
