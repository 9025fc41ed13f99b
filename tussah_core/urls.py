"""One spelling for each URL."""

import re
from string import punctuation
from urllib.parse import quote

from ada_url import join_url, normalize_url

MAX_URL_LENGTH = 2000

# Parameters that tell a site who came and from where, and never what to show.
_NOISE = re.compile(
    r"(utm_\w+|spm|scm|gclid|fbclid|msclkid|yclid|mc_[ce]id|_ga|_gl|srsltid|"
    r"phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|oscsid|zenid|cfid|cftoken)=|"
    r"(sid|session|s)=[0-9a-f]{24,}$",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(jsessionid|phpsessid|sid)=[^/?;]*", re.IGNORECASE)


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
    address, mark, query = link.partition("#")[0].partition("?")
    return address + mark + quote(query, punctuation, charset, "replace")
