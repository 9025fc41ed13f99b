"""What a price's header, or a note around its table, says of the currency, unit, scale and tax."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from tussah_core.text.words import normalize
from tussah_core.trade.currencies import SIGNS, currency_code
from tussah_core.trade.prices import find_money, tidy
from tussah_core.trade.units import PIECE, SPELLINGS, any_word, longest_of, multiple, unit_name

# Shorter signs are also words and units, and 元 is part of many names.
_SIGNS = {s for s in SIGNS if len(s) > 2 or not re.search("[a-zа-яđ]|^[元圆:]", s) or "$" in s}
_CURRENCY = re.compile(
    rf"(?<![a-z])(?:{any_word(_SIGNS | {'zł', 'kč'})}|kr\b)|"
    r"(?:(?<![一-鿿])|(?<=[万千价格为位以是按]))元(?![^\W每计a-z])"
)
_UNIT = any_word(SPELLINGS - {"in", '"', "”", "''"} | {"mt", "lm", "sheet", "panel", "cone", "ctn"})
_PER = re.compile(
    rf"(?:/|\bper\b|每|按|\bby the) ?(\d{{1,5}}(?:\.\d\d?)?)? ?(?:linear |running )?({_UNIT})"
)
_PER_COUNT = re.compile(rf"(?:/|\bper\b|每) ?(?:([百千])(?!克|米)({_UNIT})?|(1,?000|100)(?![\w ]))")
_CENTS = re.compile(r"\b(?:us ?)?cents\b|¢|美分")
_NAMED_UNIT = re.compile(
    rf"(?:\(|(?:单位|\bunit) ?: ?)({_UNIT})(?:\)|$)|"
    rf"^(?!unit|item|批|打|包|本|套|组|对)({_UNIT}) ?(?:单?价|price)"
)
_SCALE = re.compile(r"([万千])(?=[美欧港日]?元|[)/]| *\))|(['’]000|\b000s|\bthousands?\b)")
_UNTAXED = re.compile(
    r"[不未]含(?:增值)?税|未税|税前|除税|\bht\b|"
    r"(?:\b(?:ex|excl\w*|without|before|plus)|\+)\W*(?:of )?(?:vat|tax|gst)"
)
_TAXED = re.compile(
    r"含(?:\d+%)?(?:增值)?税|\bttc\b|"
    r"\b(?:inc|incl\w*|with)\W*(?:of )?(?:vat|tax|gst)"
)
_ON_PRICES = re.compile(r"单位|币|价|\b(?:prices?|pricelist|currency|rates|unit|amounts|quot\w+)\b")
_ON_EXTRAS = re.compile(
    r"起订|汇率|另加|加收|资本|包装|\b(?:moq|minimum|exchange|surcharge|packing)\b"
)
_COMMON = longest_of("usd eur gbp cny rmb jpy hkd aud cad chf inr".split())


class Basis(NamedTuple):
    currency: str | None = None
    unit: str | None = None
    scale: Decimal | None = None  # What a 1 stands for, as under 单价(万元).
    tax: Literal["included", "excluded"] | None = None


def _plain(text: str) -> str:
    return tidy(normalize(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text)))


def beside_basis(title: str) -> str:
    """The words of a title that name neither a currency, nor what it buys, nor tax."""
    words = _plain(title)
    for pattern in (_PER, _UNTAXED, _TAXED, _CURRENCY):
        words = pattern.sub(" ", words)
    return re.sub("[万千](?= )", "", words)


@lru_cache(maxsize=1024)
def basis_of(title: str, notes: tuple[str, ...], local: str | None) -> Basis:
    """The title counts first, and then each note in turn."""
    found = _said(_plain(title), local)
    for note in notes:
        for clause in _clauses(note):
            said = _said(clause, local)
            # Under 单价(元), a note that says 万元 is about another column.
            said = said._replace(scale=None) if found.currency else said
            found = Basis._make(ours or theirs for ours, theirs in zip(found, said, strict=True))
    return found


@lru_cache(maxsize=1024)
def _clauses(note: str) -> list[str]:
    """The parts of a note that are about all prices. "Samples cost $5" is not."""
    clauses = []
    for written in re.split(r"[,;。()]|\. ", tidy(note[:500])):
        # In lower case, many currencies' codes are words.
        lower = rf"\b(?!{_COMMON}|per|ton|vat|tax|gst|the|inc|bag|box|set)[a-z]{{3}}\b"
        clause = _plain(re.sub(lower, "", written))
        has_amount = any(one.currency for one in find_money(re.sub(r"\b20\d\d\b", "", clause)))
        on_prices = _ON_PRICES.search(clause) or not re.search(r"\w{3}", beside_basis(clause))
        on_tax = _TAXED.search(clause) or _UNTAXED.search(clause)
        counted = re.search(rf"\d ?{_UNIT} ?(?:/|per)", clause)  # As in 50米/卷.
        if (on_prices or on_tax) and not (has_amount or counted or _ON_EXTRAS.search(clause)):
            clauses.append(clause)
    return clauses


def _said(text: str, local: str | None) -> Basis:
    currency = unit = None
    if sign := _CURRENCY.search(text):
        # In "$ (AUD)" the code says more than the sign.
        code = next((one for one in _CURRENCY.findall(text) if one.isalpha() and one != "元"), None)
        currency = currency_code(code or sign[0], local)
    if count := _PER_COUNT.search(text):
        many = 100 if (count[1] or count[3]) in ("百", "100") else 1000
        unit = multiple(Decimal(many), unit_name(count[2]) if count[2] else PIECE)
    elif per := _PER.search(text):
        unit = multiple(Decimal(per[1] or 1), unit_name(per[2]))
    elif named := _NAMED_UNIT.search(text):
        unit = unit_name(named[1] or named[2])
    scale = (
        Decimal(10_000 if times[1] == "万" else 1000) if (times := _SCALE.search(text)) else None
    )
    if cents := _CENTS.search(text):
        currency, scale = "USD" if cents[0][0] in "u美" else currency, Decimal("0.01")
    if _UNTAXED.search(text):
        return Basis(currency, unit, scale, "excluded")
    return Basis(currency, unit, scale, "included" if _TAXED.search(text) else None)
