"""The error that users are meant to read."""

from typing import Any

from tussah_core.messages import Message


class TussahError(Exception):
    """Something the user can put right. The message names the cause and, if known, the remedy."""

    def __init__(self, code: str | Message, /, **params: Any) -> None:
        self.message = code if isinstance(code, Message) else Message(code, **params)
        super().__init__(self.message)

    @property
    def code(self) -> str:
        return self.message.code

    def __reduce__(self) -> tuple[Any, ...]:
        """Errors cross processes, and a subclass's constructor may take other arguments."""
        return Exception.__new__, (type(self), *self.args), vars(self)
