"""The ways in which a request fails. Scrapy's components know each by its own base class."""

from scrapy.exceptions import DownloadFailedError, IgnoreRequest

from tussah_core.errors import TussahError


class Unreachable(TussahError, DownloadFailedError):
    """A request that failed in a way that may pass."""


class Refused(TussahError, IgnoreRequest):
    """A request that is never made, or an answer that is never read, however often it is tried."""


class BadRedirect(Refused):
    """A redirect that leaves the web, leads to an action, or is one too many."""
