"""What a column's header means, by the vocabulary in headers.toml."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from index.exchange.basis import basis_of, beside_basis
from tussah_core.text.words import normalize
from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL, label_key

SPEC, IGNORE = "spec", "ignore"
# What a user may say that a column means.
MEANINGS = (
    *"name id sku price price_max currency unit min_order brand availability".split(),
    *("url", "image", "text", SPEC, IGNORE),
)
MAX_TITLE = 80
LAST = 100  # The rank of a header that no pattern of `roles` fits.
SAMPLE = LAST + 2
_RANKS = {"former_price": LAST + 3, "sample": SAMPLE, "retail": LAST + 1, "offer": 0}

_VOCABULARY = tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))
_ROLES = [
    (re.compile(pattern), role, rank)
    for role, patterns in _VOCABULARY["roles"].items()
    for rank, pattern in enumerate(patterns)
]
ROLES = frozenset(_VOCABULARY["roles"])
WORDS = {name: re.compile("|".join(parts)) for name, parts in _VOCABULARY["words"].items()}
PRICE_WORD = WORDS["price"]
_STATED_COST = re.compile(
    r"(?:成本|进货?价|采购价|底价|毛利|利润|\b(?:cost|margin|mark-?up|profit)(?: price)?)"
    r"[价率约是为]{0,2}(?: is| of)?[ :：=]*(?:[a-z]{0,3}[¥￥$€£]|usd|eur|gbp|rmb|cny)? ?\d"
)
_HALVES = re.compile(r"([^a-z]*[^a-z ]) ?([a-z][a-z ]*)|([a-z ]*[a-z]) ?([^a-z]+)")


class ColumnRole(NamedTuple):
    name: str
    rank: int = LAST  # Of several columns, the lowest has the role.


@lru_cache(maxsize=4096)
def words_of(header: str) -> str:
    """A header as the patterns expect it, also if it is written costPrice or 单 价."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header[:200])
    plain = label_key(" ".join(normalize(spaced).split()))
    return re.sub(r"(?<=[a-z])(?=[一-鿿])|(?<=[一-鿿])(?=[a-z])|(?<=price)(?=\d)", " ", plain)


@lru_cache(maxsize=4096)
def is_cost(header: str) -> bool:
    """Whether a column holds what a seller pays or earns, or is for its own staff."""
    return bool(WORDS["cost"].search(WORDS["not_cost"].sub("", words_of(header))))


def states_cost(text: str) -> bool:
    """Whether a remark gives a cost or margin in figures, as "our cost $14" does."""
    return bool(_STATED_COST.search(text) and _STATED_COST.search(WORDS["not_cost"].sub("", text)))


@lru_cache(maxsize=4096)
def role_of(header: str) -> ColumnRole | None:
    if len(header) > MAX_TITLE or is_cost(header):
        return None
    words = words_of(header)
    bare = re.split(r"[(\[【/]", words)[0].strip()
    whole = _known(re.sub(r"[(\[【].*", "", words))
    if role := whole or _price(header, words, bare) or _known(bare) or _bilingual(bare):
        return role
    first = _known(re.split(r"&| and |[及与和、]", bare)[0])  # As in "Goods & specification".
    if first and first.name in ("name", "item", "text"):
        return ColumnRole(first.name)
    is_name = WORDS["named"].search(bare) and not WORDS["attribute"].search(bare)
    return ColumnRole("name") if is_name else None


def _key(words: str) -> str:
    return re.sub(r"[\W_]+", "", words)


def _known(words: str) -> ColumnRole | None:
    key, label = _key(words), label_key(words)
    for pattern, role, rank in _ROLES:
        if pattern.fullmatch(key) and not (label.endswith("#") and role == "item"):
            return ColumnRole(role, rank)
    if label == "#":
        return ColumnRole("row_number")
    if MODEL_LABEL.fullmatch(label) or key == "规格型号":
        return ColumnRole("model")
    return ColumnRole("sku") if SKU_LABEL.fullmatch(label) else None


def _bilingual(words: str) -> ColumnRole | None:
    """A header such as "品名 Description". In 店铺ID the halves are no translation."""
    if words.isascii() or not (halves := _HALVES.fullmatch(re.sub(r"[^\w ]", "", words))):
        return None
    chinese, english = _known(halves[1] or halves[4]), _known(halves[2] or halves[3])
    if chinese and english and {chinese.name, english.name} <= {"name", "item", "text"}:
        return chinese
    if chinese and english:
        return english if chinese.name in (english.name, "item") else None
    if english and english.name in ("name", "item", "sku", "unit", "min_order", "currency"):
        return None if WORDS["attribute"].search(words) else english
    return chinese if chinese and chinese.name != "item" else None


def _price(header: str, words: str, bare: str) -> ColumnRole | None:
    if WORDS["not_price"].search(bare) or (_known(bare) and not PRICE_WORD.search(bare)):
        return None
    if not PRICE_WORD.search(words):
        # As in "USD", "Wholesale (€)" or 一级(元/斤).
        basis, rest = basis_of(header, (), None), _key(beside_basis(header))
        says_basis = (basis.currency and basis.unit) or (any(basis[:2]) and not rest)
        if not (says_basis or WORDS["bare_price"].fullmatch(rest)):
            return None
    for kind, rank in _RANKS.items():
        if WORDS[kind].search(words):
            return ColumnRole("price", rank)
    return ColumnRole("price", 1 if WORDS["plain_price"].search(bare) else LAST)
