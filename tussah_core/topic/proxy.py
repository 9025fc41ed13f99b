"""How a proxy is written, in a topic file or in the environment."""

from urllib.parse import urlsplit

DIRECT = "direct"
_SCHEMES = ("http", "https", "socks", "socks4", "socks4a", "socks5", "socks5h")


def proxy_url(text: str) -> str:
    """With its scheme, which is http if none is given. Raises ValueError if it is no proxy."""
    url = text if "://" in text else f"http://{text}"
    parts = urlsplit(url)
    has_more = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in _SCHEMES or not parts.hostname or parts.port == 0 or has_more:
        raise ValueError("not a proxy")
    if any(character.isspace() for character in parts.hostname):
        raise ValueError("not a proxy")
    return url
