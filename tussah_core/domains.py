"""Which hosts have one owner, by the Public Suffix List."""

from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tussah_core.urls import host_of

if TYPE_CHECKING:
    from tldextract import TLDExtract


def owner_of(url: str) -> str:
    """The domain that was registered, such as shop.com.cn, or else the host and port."""
    return registered_domain(urlsplit(url).hostname or "") or host_of(url)


def registered_domain(name: str) -> str | None:
    """None for an IP address, and for a suffix that strangers share, such as myshopify.com."""
    labels = name.rstrip(".").split(".")
    length = _suffix_list()(name).suffix.count(".") + 2  # An unlisted suffix has one label.
    return (
        ".".join(labels[-length:]) if len(labels) >= length and labels[-1][:1].isalpha() else None
    )


@cache
def _suffix_list() -> "TLDExtract":
    """The copy that comes with the library. None is downloaded."""
    from tldextract import TLDExtract  # Slow to import.

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
