"""What one offer in markup says: its price, what that buys, its tiers and its stock."""

import re
from decimal import Decimal
from typing import NamedTuple

from crawler.extract.markup.items import Item, items_in, term_of, text_of
from index.record import Availability, Tier
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import parse_price
from tussah_core.trade.units import PIECE, SPELLINGS, multiple, unit_name

# UN/CEFACT's common codes.
_UNIT_CODES = {
    "MTR": "m", "LM": "m", "CMT": "cm", "YRD": "yd", "FOT": "ft", "MTK": "m2", "FTK": "ft2",
    "GRM": "g", "KGM": "kg", "TNE": "t", "LBR": "lb", "ONZ": "oz", "MLT": "ml", "LTR": "l",
    "MTQ": "m3", "DZN": "dozen", "PR": "pair",
}  # fmt: skip
_NOT_PAID = re.compile("list|strike|srp|installment|invoice|minimumadvertised|downpayment|fee")
_SOLD_OUT = {"outofstock", "soldout", "discontinued"}


class MarkupOffer(NamedTuple):
    low: Decimal
    high: Decimal | None
    currency: str | None
    unit: str | None
    source: str  # The syntax of its markup, or its key in a script.
    tiers: tuple[Tier, ...] = ()
    min_order: Decimal | None = None
    taxed: bool | None = None


def offers_of(product: Item) -> list[Item]:
    """A product's offers, and then those inside an aggregate."""
    offers = items_in(product.get("offers"))
    return offers + [inner for offer in offers for inner in items_in(offer.get("offers"))]


def stock_of(offer: Item) -> Availability | None:
    if not (state := term_of(offer.get("availability"))):
        return None
    if state in _SOLD_OUT:
        return "OutOfStock"
    return (
        "InStock" if re.fullmatch("instock|limited.*|onlineonly|.*order|presale", state) else None
    )


def read_offer(offer: Item, source: str) -> MarkupOffer | None:
    """The price that anyone pays: not a member's, and not one that a sale has replaced."""
    details = [
        detail
        for detail in items_in(offer.get("pricespecification"))
        if not _NOT_PAID.search(term_of(detail.get("pricetype")))
        and "validformembertier" not in detail
    ]
    details.sort(key=lambda detail: term_of(detail.get("pricetype")) != "saleprice")
    parts = [(part, one) for part in (offer, *details) if (one := _priced(part, offer, source))]
    if not parts:
        return None
    first = parts[0][1]
    # A specification at another price is for another amount, such as the price per kilogram.
    same = [part for part, one in parts if one.low == first.low]
    taxed = {"true": True, "false": False}.get(
        next((_flag(p["valueaddedtaxincluded"]) for p in same if "valueaddedtaxincluded" in p), "")
    )
    tiers = {
        least: Tier(one.low, least, _eligible(part, "maxvalue"))
        for part, one in parts
        if (least := _eligible(part, "minvalue"))
    }
    return first._replace(
        unit=next(filter(None, map(_unit, same)), None),
        tiers=tuple(tiers[least] for least in sorted(tiers)) if len(tiers) > 1 else (),
        min_order=_eligible(offer, "minvalue"),
        taxed=taxed,
    )


def _priced(part: Item, offer: Item, source: str) -> MarkupOffer | None:
    code = text_of([part.get("pricecurrency"), offer.get("pricecurrency")])
    currency = currency_code(code.upper())
    low, least, high = (
        amount_of(text_of([part.get(key) for key in keys]), currency)
        for keys in (["price"], ["lowprice", "minprice"], ["highprice", "maxprice"])
    )
    if not (low := low or least):
        return None
    return MarkupOffer(low, high if high and high > low else None, currency, None, source)


def _flag(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else term_of(value)


def _eligible(part: Item, key: str) -> Decimal | None:
    ends = [one.get(key) for one in items_in(part.get("eligiblequantity"))]
    return amount_of(text_of(ends), None) or None


def _unit(part: Item) -> str | None:
    quantity = next(iter(items_in(part.get("referencequantity"))), part)
    code, words = text_of(quantity.get("unitcode")), text_of(quantity.get("unittext"))
    unit = _UNIT_CODES.get(code.upper()) or unit_name(words or code)
    if not unit or unit == PIECE or (not words and unit not in SPELLINGS):
        return None
    return multiple(amount_of(text_of(quantity.get("value")), None) or Decimal(1), unit)


def amount_of(text: str, currency: str | None) -> Decimal | None:
    # The standards say that a dot is a decimal point, so 3.350 is 3.35 in any country.
    if re.fullmatch(r"\d{1,12}(\.\d{1,20})?", text):
        return round(Decimal(text), 6).normalize() + 0
    return parse_price(text, currency).amount
