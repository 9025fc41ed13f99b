"""Telling visitors apart without knowing who they are."""

import hashlib
import ipaddress
from functools import lru_cache

# One home or office may use any address in an IPv6 network of this size.
_IPV6_NETWORK = 56


@lru_cache(maxsize=4096)
def visitor_of(address: str | None) -> str:
    """The token for a request from this IP address.

    Cookies and browser names play no part, because one person can change them at will.
    """
    try:
        parsed = ipaddress.ip_address(address or "")
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or f"{int(parsed) >> (128 - _IPV6_NETWORK):x}")


def mark(visitor: str, secret: bytes) -> int:
    """All that is stored of a visitor: 16 bits of a keyed hash.

    Some 65,000 IPv4 addresses share each mark, so even the key does not lead back to one.
    Two visitors with one mark count as one, which errs on the safe side.
    """
    return int.from_bytes(hashlib.blake2s(visitor.encode(), key=secret, digest_size=2).digest())
