"""What each kind of value must look like. A check returns the value's one spelling."""

import re
import unicodedata
from decimal import Decimal
from typing import get_args

from tussah_core.text.han import has_han
from tussah_core.topic.file.problems import Mistake, nearest
from tussah_core.topic.patterns import Pattern
from tussah_core.topic.proxy import DIRECT, proxy_url
from tussah_core.topic.selectors import selector_problem
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.units import unit_name
from tussah_core.urls import MAX_URL_LENGTH, host_of, routed_url

SAMPLE_SEED = "sample"
# The entry of scope.types that each document extension needs.
DOCUMENT_TYPES = {
    "pdf": "pdf",
    "doc": "docx",
    "docx": "docx",
    "ppt": "pptx",
    "pptx": "pptx",
    "xls": "xlsx",
    "xlsx": "xlsx",
}
MAX_WORD = 100
_LONGEST_TERM, _LONGEST_ECHO = 5, 3  # In words. "End to end" is one term.
BUILT_IN_FIELDS = ("site", "kind", "source", "filetype")
# The site's own paths, and the names that Windows keeps for devices.
_RESERVED_TOPICS = re.compile(r"admin|api|static|con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_ENV_REFERENCE = re.compile(r"\$\{[A-Za-z_]\w*}", re.ASCII)
_TRUTHS = dict.fromkeys("true yes y on 1 是 开".split(), True)
_TRUTHS |= dict.fromkeys("false no n off 0 否 关".split(), False)


def _shown(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:60]}…")


def whole(text: str) -> int:
    plain = unicodedata.normalize("NFKC", text)
    if not re.fullmatch(r"[+-]?(\d{1,12}|\d{1,3}([, _]\d{3}){1,3})(\.0)?", plain):
        raise Mistake("setting.not_whole", text=text)
    return int(re.sub(r"[, _]|\.0", "", plain))


def number(text: str) -> Decimal:
    plain = unicodedata.normalize("NFKC", text)
    if not re.fullmatch(r"[+-]?(\d{1,15}\.?\d*|\.\d+)([eE][+-]?\d\d?)?", plain):
        raise Mistake("setting.not_number", text=text)
    return Decimal(plain)


def weight(text: str) -> float:
    if (amount := float(number(text))) <= 0:
        raise Mistake("setting.weight")
    return amount


def truth(text: str) -> bool:
    if text.lower() not in _TRUTHS:
        raise Mistake("setting.not_yes_or_no", text=text)
    return _TRUTHS[text.lower()]


def choice(literal: object, text: str) -> str:
    if (chosen := re.sub("[ _]", "-", text.lower())) not in get_args(literal):
        raise Mistake("setting.not_a_choice", text=text, remedy=nearest(text, get_args(literal)))
    return chosen


def topic_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]{0,39}", name):
        raise Mistake("setting.topic_name", shown=_shown(name))
    if _RESERVED_TOPICS.fullmatch(name):
        raise Mistake("setting.reserved_name", name=name)
    return name


def field_name(name: str) -> str:
    if name.lower() in BUILT_IN_FIELDS:
        raise Mistake("setting.built_in_field", name=name)
    if not re.fullmatch(r"[^\W\d_][\w-]{0,39}", name):
        raise Mistake("setting.field_name", shown=_shown(name))
    return name


def word(text: str) -> str:
    if len(text) > MAX_WORD:
        raise Mistake("setting.long_word", shown=_shown(text), limit=MAX_WORD)
    if not re.search(r"[^\W_]", text):
        raise Mistake("setting.no_letters", text=text)
    return " ".join(text.split())


def is_run_together(keyword: str) -> bool:
    """Whether it looks like several keywords that have only spaces between them."""
    parts = keyword.split()
    # A brand, grade or size may well stand beside Chinese, as in "SKF 轴承".
    is_mixed = any(map(has_han, parts)) and any(re.fullmatch("[A-Z]?[a-z]{2,}", p) for p in parts)
    words = [part.casefold() for part in parts]
    repeats = len(words) > _LONGEST_ECHO and len(set(words)) < len(words)
    return is_mixed or repeats or len(words) > _LONGEST_TERM


def url(typed: str) -> str:
    text = typed.removeprefix("<").removesuffix(">")
    # A Chinese keyboard gives a full-width colon. In a path it may be meant.
    text = re.sub(r"^(\w+[:：]//)?[^/?#]*", lambda site: site[0].replace("：", ":"), text)
    if not (has_scheme := re.match(r"[a-z]+://", text, re.IGNORECASE)):
        # Servers known by number or on a port of their own seldom have certificates.
        plain = re.match(r"([\d.]+|localhost|[^/]*:(?!443\b)\d+)(/|$)", text)
        text = f"{'http' if plain else 'https'}://{text.removeprefix('//')}"
    if re.match(r"https?://[^/?#]*@", text, re.IGNORECASE):
        raise Mistake("setting.password_in_address")
    if len(text) > MAX_URL_LENGTH:
        raise Mistake("setting.long_address", shown=_shown(typed), limit=MAX_URL_LENGTH)
    cleaned = routed_url(text)
    host = host_of(cleaned) if cleaned else ""
    # Without a scheme, a lone word or number is more likely a slip than a host.
    plausible = has_scheme or re.match(r"(//)?(localhost|[^/]+[.。][^/]+|[^/]+:\d+)", typed)
    if not (cleaned and plausible and re.fullmatch(r"(([\w-]+\.?)++|\[.*])(:\d+)?", host)):
        raise Mistake("setting.not_address", shown=_shown(typed))
    return cleaned


def seed(typed: str) -> str:
    return SAMPLE_SEED if typed.lower() == SAMPLE_SEED else url(typed)


def engine(typed: str) -> str:
    template = url(typed).replace("%7Bquery%7D", "{query}")
    if "{query}" not in template:
        raise Mistake("setting.no_query", shown=_shown(typed))
    return template


def site(typed: str) -> str:
    if "*" in typed:
        raise Mistake("setting.wildcard_site")
    address = url(typed)
    if address.partition("#")[0].split("/", 3)[3]:
        raise Mistake("setting.part_of_site", host=host_of(address))
    return host_of(address)


def pattern(typed: str) -> str:
    text = re.sub(r"^(\w+)：//", r"\1://", typed).replace("＊", "*")
    try:
        if text.startswith("^") or "\\" in text or len(text) > MAX_URL_LENGTH:
            raise ValueError(text)
        Pattern.parse(text)
    except ValueError:
        raise Mistake("setting.not_pattern", shown=_shown(typed)) from None
    return text


def file_type(typed: str) -> str:
    name = typed.lower().lstrip("*.")
    if found := (DOCUMENT_TYPES | {"html": "html", "htm": "html"}).get(name):
        return found
    raise Mistake("setting.file_type", shown=_shown(typed))


def currency(typed: str) -> str:
    if code := currency_code(unicodedata.normalize("NFKC", typed)):
        return code
    raise Mistake("setting.not_currency", shown=_shown(typed))


def unit(typed: str) -> str:
    """Any name will do, since every trade has units of its own."""
    if len(typed) > 30 or re.search(r"^[\d.]+$|[,，、;；]", typed):
        raise Mistake("setting.not_unit", shown=_shown(typed))
    return unit_name(typed)


def selector(rule: str) -> str:
    if problem := selector_problem(rule):
        raise Mistake(problem)
    return rule


def header_name(name: str) -> str:
    if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
        raise Mistake("setting.header_name")
    return name


def secret(value: str) -> str:
    """A header, cookie or proxy. Messages never repeat it."""
    if "${" in _ENV_REFERENCE.sub("", value):
        raise Mistake("setting.variable")
    if not value.isprintable():
        raise Mistake("setting.control_character")
    return value


def proxy(value: str) -> str:
    if _ENV_REFERENCE.fullmatch(secret(value)) or value == DIRECT:
        return value
    try:
        proxy_url(_ENV_REFERENCE.sub("1", value))
    except ValueError:
        raise Mistake("setting.proxy") from None
    return value if "://" in value else f"http://{value}"
