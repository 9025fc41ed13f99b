"""What each kind of value must look like. A check returns the value's one spelling."""

import re
import unicodedata
from collections.abc import Callable

from tussah_core.topic.file.problems import Mistake
from tussah_core.topic.patterns import Pattern
from tussah_core.topic.schema import SAMPLE_SEED
from tussah_core.topic.scope import DOCUMENT_TYPES
from tussah_core.topic.selectors import selector_problem
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.units import unit_name
from tussah_core.urls import MAX_URL_LENGTH, clean_url, host_of

Check = Callable[[str], str]

MAX_WORD = 100
BUILT_IN_FIELDS = ("site", "kind", "source", "filetype")
# The site's own paths, and the names that Windows keeps for devices.
_RESERVED_TOPICS = re.compile(r"admin|api|static|con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_ENV_REFERENCE = re.compile(r"\$\{[A-Za-z_]\w*}", re.ASCII)


def _shown(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:60]}…")


def topic_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]{0,39}", name):
        raise Mistake(
            f"{_shown(name)} cannot be a topic's name. Use up to 40 letters, digits, - and _, "
            "starting with a letter or digit. The file's name is the topic's name."
        )
    if _RESERVED_TOPICS.fullmatch(name):
        raise Mistake(f"The name {name!r} is reserved. Choose another, such as {name}-topic.")
    return name


def field_name(name: str) -> str:
    if name.lower() in BUILT_IN_FIELDS:
        raise Mistake(f"Every topic already has {name!r}. Rename it, such as product_{name}.")
    if not re.fullmatch(r"[^\W\d_][\w-]{0,39}", name):
        raise Mistake(
            f"{_shown(name)} cannot be a field's name. Use up to 40 letters, digits, - and _, "
            "starting with a letter, and put what readers should see in its `title`."
        )
    return name


def word(text: str) -> str:
    if len(text) > MAX_WORD:
        raise Mistake(f"{_shown(text)} is over {MAX_WORD} characters. Put commas between words.")
    if not re.search(r"[^\W_]", text):
        raise Mistake(f"{text!r} has no letter or digit, so it can match nothing. Remove it.")
    return " ".join(text.split())


def url(typed: str) -> str:
    text = re.sub(r"^(\w+)：//", r"\1://", typed.removeprefix("<").removesuffix(">"))
    if not (has_scheme := re.match(r"[a-z]+://", text, re.IGNORECASE)):
        # Servers known by number or on a port of their own seldom have certificates.
        plain = re.match(r"([\d.]+|localhost|[^/]*:(?!443\b)\d+)(/|$)", text)
        text = f"{'http' if plain else 'https'}://{text.removeprefix('//')}"
    if re.match(r"https?://[^/?#]*@", text, re.IGNORECASE):
        raise Mistake(
            "An address cannot hold a name or password. Remove them, and if the site needs "
            "them, set an Authorization header under `sites`."
        )
    if len(text) > MAX_URL_LENGTH:
        raise Mistake(f"{_shown(typed)} is over {MAX_URL_LENGTH:,} characters. Use a shorter one.")
    cleaned = clean_url(text)
    host = host_of(cleaned) if cleaned else ""
    # Without a scheme, a lone word or number is more likely a slip than a host.
    plausible = has_scheme or re.match(r"(//)?(localhost|[^/]+[.。][^/]+|[^/]+:\d+)", typed)
    if not (cleaned and plausible and re.fullmatch(r"(([\w-]+\.?)++|\[.*])(:\d+)?", host)):
        raise Mistake(
            f"{_shown(typed)} is not a web address. Copy it from the browser, "
            "such as https://shop.example/silk/."
        )
    return cleaned


def seed(typed: str) -> str:
    return SAMPLE_SEED if typed.lower() == SAMPLE_SEED else url(typed)


def engine(typed: str) -> str:
    template = url(typed).replace("%7Bquery%7D", "{query}")
    if "{query}" not in template:
        raise Mistake(
            f"{_shown(typed)} does not say where the search words go. Put {{query}} there, "
            "such as https://search.example/?q={query}."
        )
    return template


def site(typed: str) -> str:
    if "*" in typed:
        raise Mistake("Settings for a site take no wildcard. Name each site, such as shop.example.")
    address = url(typed)
    if address.split("/", 3)[3]:
        raise Mistake(f"These settings are for a whole site. Write just {host_of(address)}.")
    return host_of(address)


def pattern(typed: str) -> str:
    text = re.sub(r"^(\w+)：//", r"\1://", typed).replace("＊", "*")
    try:
        if text.startswith("^") or "\\" in text or len(text) > MAX_URL_LENGTH:
            raise ValueError(text)
        Pattern.parse(text)
    except ValueError:
        raise Mistake(
            f"{_shown(typed)} is not an address pattern. Write a site, or an address with * "
            "for the parts that vary, such as shop.example or *.example/silk/*."
        ) from None
    return text


def file_type(typed: str) -> str:
    name = typed.lower().lstrip("*.")
    if found := (DOCUMENT_TYPES | {"html": "html", "htm": "html"}).get(name):
        return found
    raise Mistake(f"Tussah cannot read {_shown(typed)}. Choose from html, pdf, docx, pptx, xlsx.")


def currency(typed: str) -> str:
    if code := currency_code(unicodedata.normalize("NFKC", typed)):
        return code
    raise Mistake(f"{_shown(typed)} is not a known currency. Use its code, such as CNY or USD.")


def unit(typed: str) -> str:
    """Any name will do, since every trade has units of its own."""
    if len(typed) > 30 or re.search(r"^[\d.]+$|[,，、;；]", typed):
        raise Mistake(f"{_shown(typed)} is not a unit. Name one, such as cm, kg or 米.")
    return unit_name(typed)


def selector(rule: str) -> str:
    if problem := selector_problem(rule):
        raise Mistake(problem)
    return rule


def header_name(name: str) -> str:
    if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
        raise Mistake("This name cannot be sent. Use English letters, digits, - and _ alone.")
    return name


def secret(value: str) -> str:
    """A header, cookie or proxy. Messages never repeat it."""
    if "${" in _ENV_REFERENCE.sub("", value):
        raise Mistake("Write an environment variable as ${NAME}, with letters, digits and _.")
    if not value.isprintable():
        raise Mistake("This value holds a control character. Retype it on one line.")
    return value


def proxy(value: str) -> str:
    if _ENV_REFERENCE.fullmatch(secret(value)):
        return value
    address = value if "://" in value else f"http://{value}"
    if not clean_url(_ENV_REFERENCE.sub("1", address).replace("//1:", "//host:")):
        raise Mistake("Write a proxy as http://host:port, or as ${NAME}. SOCKS is not supported.")
    return address


# By setting, with * for a name of the editor's choice. A list's check is for each item.
CHECKS: dict[str, Check] = {
    "exclude": word,
    "synonyms": word,
    "dictionary": word,
    "seeds": seed,
    "examples.on_topic": url,
    "examples.off_topic": url,
    "scope.allow": pattern,
    "scope.deny": pattern,
    "scope.types": file_type,
    "fields.*.labels": word,
    "fields.*.values.*": word,
    "fields.*.unit": unit,
    "prices.currency": currency,
    "prices.unit": unit,
    "crawl.contact": secret,
    "sites.*.rules.*": selector,
    "sites.*.headers.*": secret,
    "sites.*.cookies.*": secret,
    "sites.*.proxy": proxy,
    "sources.sitemaps": url,
    "sources.feeds": url,
    "sources.engines": engine,
    "sources.forms": url,
}
# For the names in a mapping.
NAME_CHECKS: dict[str, Check] = {
    "keywords": word,
    "fields": field_name,
    "fields.*.values": word,
    "prices.rates": currency,
    "prices.units": unit,
    "sites": site,
    "sites.*.headers": header_name,
    "sites.*.cookies": header_name,
}
ADDRESS_CHECKS = (seed, url, engine, pattern, site)
