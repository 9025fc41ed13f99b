"""One spelling for each URL."""

import re
from collections.abc import Container
from string import punctuation
from urllib.parse import quote

from ada_url import join_url, normalize_url

MAX_URL_LENGTH = 2000

# Parameters that tell a site who came and from where, and never what to show.
_NOISE = re.compile(
    r"(utm_\w+|spm|scm|gclid|fbclid|msclkid|yclid|mc_[ce]id|_ga|_gl|srsltid|"
    r"_pos|_sid|_ss|_psq|_fid|pr_(prod_strat|rec_id|rec_pid|ref_pid|seq)|"
    r"phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|oscsid|zenid|cfid|cftoken)=",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(jsessionid|phpsessid|sid)=[^/?;]*", re.IGNORECASE)
_ROUTE = re.compile(r"(?:!/?|/)[^/#\s]")


def absolute_url(link: str, base: str | None = None) -> str | None:
    """The http(s) URL as a browser would ask for it, without credentials, or None."""
    try:
        url = join_url(base, link) if base else normalize_url(link)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    if "@" in url:
        scheme, _, host, path = url.split("/", 3)
        url = f"{scheme}//{host.rpartition('@')[2]}/{path}"
    return url.partition("#")[0]


def clean_url(link: str, base: str | None = None) -> str | None:
    """The absolute URL without tracking or session parameters, or None."""
    if not (absolute := absolute_url(link, base)):
        return None
    url, _, query = absolute.partition("?")
    if ";" in url:
        url = _PATH_SESSION.sub("", url)
    # Pagination that echoes its own query would otherwise grow without end.
    if query and (kept := [p for p in query.split("&") if p and not _NOISE.match(p)]):
        url += "?" + "&".join(dict.fromkeys(kept))
    return url if len(url) <= MAX_URL_LENGTH else None


def route_of(link: str) -> str:
    """A fragment such as `#/goods/2` or `#!goods`, by which a script chooses the page, or ""."""
    fragment = link.partition("#")[2].rstrip()
    return f"#{quote(fragment, punctuation, errors='replace')}" if _ROUTE.match(fragment) else ""


def without_anchor(link: str) -> str:
    """Without a fragment that only names a place in the page."""
    return link.partition("#")[0] + route_of(link)


def routed_url(link: str, base: str | None = None) -> str | None:
    """The cleaned URL with its route. Shops also use such fragments to choose a size or a tab."""
    url = clean_url(link, base)
    url = url and url + route_of(link)
    return url if url and len(url) <= MAX_URL_LENGTH else None


def parameters_of(url: str) -> dict[str, str]:
    """Of a cleaned URL, as they are spelled in it."""
    query = url.partition("#")[0].partition("?")[2]
    return dict(pair.partition("=")[::2] for pair in query.split("&") if pair)


def without_parameters(url: str, names: Container[str]) -> str:
    url, mark, route = url.partition("#")
    address, _, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair.partition("=")[0] not in names)
    return address + (kept and f"?{kept}") + mark + route


def is_home_page(url: str) -> bool:
    return url == f"{origin_of(url)}/"


def host_of(url: str) -> str:
    """Host and port (unless the default one) of a cleaned URL."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    """Scheme, host and port of a cleaned URL."""
    return url[: url.index("/", len("https://"))]


def site_of(url: str) -> str:
    """The host, where `www.` makes no difference."""
    return host_of(url).removeprefix("www.")


def with_query_in(charset: str, link: str) -> str:
    """A link with its query encoded as browsers do it: in the charset of the page it is on."""
    if link.isascii() or charset.startswith("utf"):
        return link
    link, *fragment = link.partition("#")
    address, mark, query = link.partition("?")
    return "".join([address, mark, quote(query, punctuation, charset, "replace"), *fragment])
