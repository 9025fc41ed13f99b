"""Address patterns as editors type them, such as shop.example or *.example/silk/*."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from ada_url import URL

from tussah_core.urls import without_anchor

DEFAULT_PORTS = {"http": 80, "https": 443}

_PARTS = re.compile(
    r"(?:(?P<scheme>https?|\*)://)?(?P<host>\[[^]]*]|[^/?:]*)(?::(?P<port>\d{1,5}|\*))?"
    r"(?P<path>[/?].*)?",
    re.IGNORECASE,
)
# `*login*`, `*sort=*` and `*.pdf` name no site, so they look at the whole address.
_NO_SITE = re.compile(
    r"\*[^./:?]+|[^/:?]*=.*|\*[^./:?]*\.(pdf|docx?|xlsx?|pptx?|s?html?|php|aspx?|jsp|jpe?g|png|gif)\*?",
    re.IGNORECASE,
)


def readable(address: str) -> str:
    """The address without percent escapes, so that both spellings of 丝绸 compare equal."""
    return unquote(address, errors="surrogateescape")


def _wildcard(text: str, anything: str) -> str:
    first, *rest = (re.escape(piece) for piece in re.split(r"\*+", text))
    # Atomic groups keep a pattern with many stars linear.
    middle = "".join(f"(?>{anything}*?{piece})" for piece in rest[:-1])
    return first + middle + (f"{anything}*{rest[-1]}" if rest else "")


def _host_name(typed: str) -> str:
    host: str = URL(f"http://{typed}/").hostname.rstrip(".")
    if not re.fullmatch(r"[\w.*-]+|\[[\da-f:]+]", host):
        raise ValueError(typed)
    return host


@dataclass(frozen=True)
class Pattern:
    """One pattern. `regex` matches a `readable` cleaned URL without its scheme."""

    regex: str
    host: str = "*"
    # The ports that the editor named, by number or by scheme.
    ports: tuple[int, ...] = ()

    @classmethod
    def parse(cls, typed: str) -> Self:
        """Raises ValueError if `typed` is no pattern."""
        typed = without_anchor(typed)
        if _NO_SITE.fullmatch(typed):
            return cls(_wildcard(readable(f"*{typed}"), ".") + r"(?:[?&]|$)")
        parts = _PARTS.fullmatch(typed)
        if not typed or not parts or "@" in parts["host"]:
            raise ValueError(typed)
        host = _host_name(re.sub(r"^\.", "*.", parts["host"]) or "*")
        path = readable(parts["path"] or "/")

        if parts["port"] == "*":
            ports: tuple[int, ...] = ()
        elif parts["port"]:
            ports = (int(parts["port"]),)
        elif port := DEFAULT_PORTS.get((parts["scheme"] or "").lower()):
            ports = (port,)
        else:
            ports = tuple(DEFAULT_PORTS.values())
        if any(port > 65535 for port in ports):
            raise ValueError(typed)

        if host.startswith("*.") or (path in ("/", "/*") and "*" not in host):
            subdomains = r"(?:[^/:]+\.)?"
        else:
            subdomains = r"(?:www\.)?"
        site = host.removeprefix("*.")
        if site.startswith("www.") and site.count(".") > 1:
            site, subdomains = site.removeprefix("www."), r"(?:www\.)?"
        regex = "[^/]*" if host == "*" else subdomains + _wildcard(site, "[^/:]") + r"\.?"
        if not (parts["port"] and ports):
            regex += r"(?::\d+)?"
        else:
            regex += f"(?::{ports[0]})" + ("?" if ports[0] in DEFAULT_PORTS.values() else "")

        if path.startswith("?") or parts["host"] == "*":
            path = f"*{path}"
        # A folder covers itself and all below it.
        stem = path.removesuffix("/*").removesuffix("/")
        return cls(f"{regex}(?=/){_wildcard(stem, '.')}(?:[/?&#]|$)", host, ports)
