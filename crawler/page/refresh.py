"""Reads the `Refresh` header and its meta tag, by the HTML standard."""

import re

MAX_SECONDS = 10  # A page that stays longer is meant to be read.

_REFRESH = re.compile(
    r"\s*(?=[\d.])(\d{0,9}+)[\d.]*+(?=[\s;,]|$)\s*[;,]?\s*(?:url\s*=\s*)?(?:'([^']*)|\"([^\"]*)|(.*))",
    re.IGNORECASE | re.ASCII,
)


def read_refresh(content: str) -> tuple[int, str] | None:
    """The seconds to wait and the link, which is empty for the page itself."""
    if match := _REFRESH.match(content):
        return int(match[1] or 0), (match[2] or match[3] or match[4] or "").strip()
    return None
