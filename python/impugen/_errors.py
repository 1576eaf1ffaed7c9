"""The exceptions, which carry the command's own messages."""


class Error(ValueError):
    """The engine could not do what was asked. ``hint`` says what to try next, or is empty."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message, self.hint = message, hint

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message


class UsageError(Error):
    """An option is wrong, as opposed to the data. The command would exit with 2."""
