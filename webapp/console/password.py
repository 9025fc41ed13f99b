"""The console's password, and the sessions that it has opened."""

import hashlib
import secrets
import tempfile
import time
import unicodedata
from contextlib import suppress
from pathlib import Path

from werkzeug.security import check_password_hash, generate_password_hash

from tussah_core.errors import TussahError, os_cause
from tussah_core.files import replace_file
from tussah_core.topic.home import Home

MIN_LENGTH = 8
SESSION_SECONDS = 14 * 86400


def _as_meant(typed: str) -> str:
    """A Chinese keyboard may type full-width letters, and a paste may bring spaces."""
    return unicodedata.normalize("NFKC", typed).strip()


class Password:
    """Read from disk each time, so that a running server follows `tussah password`."""

    def __init__(self, home: Home) -> None:
        # No topic's name has a dot, so no topic's folder can clash with these.
        self._file = home.root / "data" / "password.hash"
        self._sessions = home.root / "data" / "password.sessions"

    def hashed(self) -> str:
        """Empty until a password is set."""
        try:
            return self._file.read_text("ascii").strip()
        except FileNotFoundError:
            return ""

    def set(self, typed: str) -> None:
        if len(password := _as_meant(typed)) < MIN_LENGTH:
            raise TussahError("console.short_password", length=MIN_LENGTH)
        try:
            self._file.parent.mkdir(exist_ok=True)
            # A temporary file is readable by its owner alone.
            with tempfile.NamedTemporaryFile("w", dir=self._file.parent, delete=False) as draft:
                draft.write(generate_password_hash(password))
            replace_file(Path(draft.name), self._file)
        except OSError as error:
            raise TussahError(
                "console.password_unwritable", path=str(self._file), cause=os_cause(error)
            ) from error

    def matches(self, typed: str) -> bool:
        return check_password_hash(self.hashed(), _as_meant(typed))

    def open_session(self) -> str:
        """Returns the token for the editor's cookie."""
        self._sessions.mkdir(exist_ok=True)
        for path in self._sessions.iterdir():
            if not _is_fresh(path):
                path.unlink(missing_ok=True)
        token = secrets.token_hex(16)
        self._session(token).touch()
        return token

    def has_session(self, token: str) -> bool:
        return _is_fresh(self._session(token))

    def close_session(self, token: str) -> None:
        self._session(token).unlink(missing_ok=True)

    def _session(self, token: str) -> Path:
        """Named after the password too, so that a new password finds none of the old sessions."""
        return self._sessions / hashlib.sha256(f"{self.hashed()} {token}".encode()).hexdigest()


def _is_fresh(session: Path) -> bool:
    with suppress(FileNotFoundError):
        return time.time() - session.stat().st_mtime < SESSION_SECONDS
    return False
