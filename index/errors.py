"""The error that search and its engines share."""

from tussah_core.errors import TussahError


class BadRequest(TussahError):
    """A request that cannot be answered as it stands."""
