"""The key of a row in a crawled price list, from which its record's id is made.

Stored ids hash the columns that these patterns pick, so the patterns must never change. They say
nothing of what a column means. That is in index/exchange/headers.toml, which can therefore grow.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from xxhash import xxh3_64_hexdigest

from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL, label_key
from tussah_core.trade.prices import NOT_THE_PRICE

_LEADS = (
    r"(?:[商产產货貨]品|面料|物料)?(?:名[称稱]|品名|品种)|[商产產货貨]品|面料|"
    r"(?:product|item|article|goods)s?(?: name| description)?|name|description|"
    r"bezeichnung|désignation",
    MODEL_LABEL.pattern,
    SKU_LABEL.pattern,
)
_TERMS = (
    r"(?:计[量价])?[单單]位|units?|uom|per",
    r"[币幣]种|货币|currency",
    r"(?:最[小低])?起[订訂批]量?|moq|min(?:imum|\.)? order(?: \w+)?",
    r"序[号號]|no|#",
)
_PRICE = re.compile(
    r"(?!.*(?:[总總评評]价|金额|涨跌|total|amount|change))"
    r".*(?:[价價]|\b(?:price|preis|prix|precio|prezzo|fob|exw)\b)"
)
_CHANGING = re.compile(
    r"[价價]|金额|涨跌|库存|数量|日期|时间|备注|price|total|stock|qty|quantity|date|note"
)


def row_key(heads: Sequence[str], texts: Sequence[str], name: int, prices: Sequence[int]) -> str:
    """What tells a row of a crawled list from the others, when rows move and prices change."""
    lead, others = _keyed_columns(tuple(heads))
    # No stored id comes from a list without such a lead, so none of its prices need count.
    skipped = {name, *prices} if lead is None else {lead}
    pairs = enumerate(zip(heads, texts, strict=False))
    specs = {k: v for at, (k, v) in pairs if k and v and at not in skipped and at not in others}
    stable = [value for label, value in specs.items() if not _CHANGING.search(label.lower())]
    first = texts[name if lead is None else lead] or texts[name]
    return xxh3_64_hexdigest("\n".join([first, *stable]).encode())


@lru_cache(maxsize=256)
def _keyed_columns(heads: tuple[str, ...]) -> tuple[int | None, set[int | None]]:
    keys = [label_key(re.split(r"[(（/]", head)[0]) for head in heads]

    def first(*patterns: str) -> int | None:
        fits = (at for one in patterns for at, key in enumerate(keys) if re.fullmatch(one, key))
        return next(fits, None)

    priced = [at for at, head in enumerate(heads) if len(head) < 40 and _PRICE.match(head.lower())]
    price = min(priced, key=lambda at: bool(NOT_THE_PRICE.search(keys[at])), default=None)
    return None if price is None else first(*_LEADS), {price, *map(first, _TERMS)}
