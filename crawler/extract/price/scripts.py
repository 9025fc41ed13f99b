"""Finds a price that a page keeps only in its scripts, hidden form fields or attributes."""

import json
import re
from decimal import Decimal

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.markup import MarkupOffer
from tussah_core.trade.currencies import currency_code

NEAR = 400  # Characters between a price and the name or id that shows whose it is.

_PRICE = re.compile(
    r"""rice(?P<suffix>\w{0,12})\\?["']?\s{0,3}[:=]\s{0,3}"""
    r"""(?:\{(?:[^{}]{0,60}?,)?\s*\\?"(?:value|amount|current)\\?":\s?)?(?P<quote>\\?["'])?[¥￥$€£]?"""
    r"""(?P<amount>\d{1,9}(?:\.\d{1,4})?)(?:-(?P<high>\d{1,9}\.\d\d))?(?=\\?["']|\s*[,;}\n])"""
)
_KEY_START = re.compile(r"[A-Za-z_]*$")
# From most to least telling.
_KEYS = [
    re.compile(
        rf"(?:[a-z]{{2,5}}_)?(?:{names})_?price_?(?:in_?)?(?P<cents>cents?|fen)?(?:text|str|value|amount)?"
    )
    for names in (
        "promo|promotion|discount|activity|act|special|final|group",
        "sales?|sell|selling|current|cur|now|real|actual|shop",
        "|goods|item|product|sku|default|default_?item|min|low",
    )
]
# What is around a price that belongs to something else.
_FOREIGN = re.compile(
    r"recomm|related|similar|ship|freight|deliver|filter|coupon|gift|(?:name|title)\\?[\"']?\s?:",
    re.IGNORECASE,
)
_CURRENCY = re.compile(r"""urrency(?:_?[cC]ode)?\\?["']?\s?[:=]\s?\\?["']([A-Z]{3})""")


def scripted_price(tree: LexborHTMLParser, name: str, ids: list[str]) -> MarkupOffer | None:
    """The price beside the product's name or id, or else the only price there is."""
    parts = [
        text
        for node in tree.css('script:not([src], [type*="ld+json"])')
        if "rice" in (text := node.text())
    ]
    for node in tree.css('input[type=hidden][name*="price" i], input[type=hidden][id*="price" i]'):
        attrs = node.attrs
        parts.append(f'{attrs.get("name") or attrs.get("id")}="{attrs.get("value")}"')
    # Without a point, such an attribute may be in cents.
    for node in tree.css('[data-price*="."]:empty'):
        parts.append(f'price="{node.attributes["data-price"]}"')
    text = (" " * NEAR).join(parts)
    found = [(rank, match) for match in _PRICE.finditer(text) if (rank := _rank(match)) is not None]
    marks = [*ids, name[:30], json.dumps(name[:30])[1:-1]] if len(name) > 3 else ids
    owned = [(rank, m) for rank, m in found[:300] if any(mark in _object(m) for mark in marks)]
    pool = owned or found
    if not pool or (not owned and all(_is_foreign(match) for _, match in pool)):
        return None
    best = min(rank for rank, _ in pool)
    in_cents = "Shopify" in text  # That platform's scripts always count in cents.
    amounts = {_amount(match, in_cents) for rank, match in pool if rank == best}
    known = sorted(amount for amount in amounts if amount)
    # Variants of the product give a range; prices that nothing ties to it must agree.
    if len(known) < len(amounts) or (len(known) > 1 and not owned):
        return None
    first = next(match for rank, match in pool if rank == best)
    high = Decimal(first["high"]) if first["high"] else known[-1]
    currency = _CURRENCY.search(text)
    return MarkupOffer(
        known[0],
        high if high > known[0] else None,
        currency_code(currency[1]) if currency else None,
        None,
        _key(first),
    )


def _is_foreign(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 60) : match.start()]
    return bool(_FOREIGN.search(before.rpartition(";")[2]) or "maxprice" in _object(match).lower())


def _key(match: re.Match[str]) -> str:
    start = _KEY_START.search(match.string[max(0, match.start() - 30) : match.start()])
    return f"{start[0] if start else ''}rice{match['suffix']}"


def _rank(match: re.Match[str]) -> int | None:
    key = _key(match).lower()
    if Decimal(match["amount"]):
        return next((rank for rank, keys in enumerate(_KEYS) if keys.fullmatch(key)), None)
    return None


def _object(match: re.Match[str]) -> str:
    """The text of the object that a key is in, as far as it is near."""
    before = match.string[max(0, match.start() - NEAR) : match.start()]
    after = match.string[match.end() : match.end() + NEAR]
    return re.split(r"\}\s*,\s*\{|\[\s*\{", before)[-1] + re.split(r"\}\s*(?:,\s*\{|\])", after)[0]


def _amount(match: re.Match[str], in_cents: bool) -> Decimal | None:
    """The amount in whole units, or None if it may as well be in fen or cents."""
    amount = Decimal(match["amount"])
    if "." in match["amount"]:
        return amount
    if re.search("cent|fen", match["suffix"].lower()) or f"{amount / 100:.2f}" in _object(match):
        return amount / 100
    if in_cents and not match["quote"]:
        return amount / 100
    return None if amount >= 1000 and amount % 10 == 0 and not match["quote"] else amount
