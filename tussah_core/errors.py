"""The error that users are meant to read."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tussah_core.messages import Message

_OS_CAUSES = {
    errno.EACCES: Message("os.denied"),
    errno.EPERM: Message("os.not_permitted"),
    errno.ENOENT: Message("os.missing"),
    errno.EEXIST: Message("os.exists"),
    errno.EISDIR: Message("os.is_folder"),
    errno.ENOTDIR: Message("os.not_folder"),
    errno.ENAMETOOLONG: Message("os.long_name"),
    errno.ENOSPC: Message("os.full"),
    errno.EDQUOT: Message("os.quota"),
    errno.EFBIG: Message("os.too_large"),
    errno.EROFS: Message("os.read_only"),
    errno.EIO: Message("os.input_output"),
    errno.EMFILE: Message("os.open_files"),
    errno.ENOMEM: Message("os.memory"),
    errno.EADDRINUSE: Message("os.address_in_use"),
    errno.ECONNREFUSED: Message("os.refused"),
    errno.ECONNRESET: Message("os.reset"),
    errno.EHOSTUNREACH: Message("os.unreachable"),
    errno.ENETUNREACH: Message("os.unreachable"),
}


def os_cause(error: OSError) -> Message:
    """What the operating system objected to, as a phrase with no full stop."""
    if isinstance(error, TimeoutError):
        return Message("os.timeout")
    name = errno.errorcode.get(error.errno or 0, type(error).__name__)
    other = Message("os.other", said=error.strerror or str(error), name=name)
    return _OS_CAUSES.get(error.errno or 0, other)


@contextmanager
def naming_files(folder: Callable[[], Path] | None = None) -> Iterator[None]:
    """Turns the system's refusal of a file, as in a read-only home, into an error for users.

    A full disk names no file, so `folder` gives the place to name then.
    """
    try:
        yield
    except OSError as error:
        if not (path := error.filename or (folder and folder())):
            raise
        raise TussahError("home.cannot_use", path=str(path), cause=os_cause(error)) from error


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
