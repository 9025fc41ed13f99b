"""Reads prices as traders write them: ranges, 万, units, quantity tiers and minimum orders."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from tussah_core.trade.currencies import CAPITAL_SIGNS, DOT_GROUPS_THOUSANDS, SIGNS, currency_code
from tussah_core.trade.units import SPELLINGS, any_word, longest_of, multiple, unit_name
from tussah_core.trade.words import word_lists

MAX_PRICE_TEXT = 1000  # Characters. Anything longer is prose.

# These are also words, units or parts of model numbers, so they count on one side only.
_ONLY_BEFORE = {"r", "rm", "rp", "rp.", "rs", "rs.", "nt", "tk", "php"}
_ONLY_AFTER = {"元", "圆", "円", "원", "р", "р.", "ft", "kn", "din", "đ", ":-", "lei", "try", "ron"}
FRACTIONS = {word: Decimal(n) for n, words in word_lists()["fractions"].items() for word in words}
_CAPITALS = rf"(?-i:{longest_of(CAPITAL_SIGNS)}(?![A-Za-z]))"
_BEFORE = f"(?:{longest_of(SIGNS - _ONLY_AFTER)}|{_CAPITALS})"
_AFTER = f"(?:{any_word(SIGNS - _ONLY_BEFORE - {'ft'})}|{_CAPITALS})"
_UNIT = any_word(SPELLINGS - {"in", "can", '"', "”"})
_PLAIN = r"\d{1,12}(?:[.,'’]\d{1,6}){0,4}(?!\d)"
_NUMBER = (
    rf"(?:\d{{1,3}}(?: \d{{3}}){{1,3}}(?:[.,]\d\d?)?(?![\d\-~+]| ?(?!(?-i:Ft)){_UNIT})|{_PLAIN})"
)
_KILO_UNITS = longest_of(word[1:] for word in SPELLINGS if word.startswith("千"))
_SCALE = f"[万萬亿億]|千(?!{_KILO_UNITS})"
_TO = r" ?(?:[-~–—〜至到]{1,2}|to) ?"
_SCALES = {"千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_COUNT = rf"{longest_of(FRACTIONS)}|\d{{1,5}}(?:[.,]\d{{1,3}})?"
_PER = longest_of(one[:-1] for phrases in word_lists()["per"].values() for one in phrases)
_MONEY = re.compile(
    rf"(?:(?<![a-zа-я])(?P<before>{_BEFORE})(?: ?[$¥])?:? ?|(?<=[a-zа-я])(?P<sign>[$¥€£]) ?"
    rf"|(?<![\d.,]))"
    rf"(?P<low>{_NUMBER}|(?<=[$£€])\.\d\d(?!\d))"
    rf"(?:[.,][-–]{{1,2}}(?!\d))? ?(?P<low_scale>{_SCALE})?"
    rf"(?:(?: ?(?P<between>{_AFTER}))?{_TO}(?:(?:{_BEFORE}) ?)?(?P<high>{_NUMBER})"
    rf"(?! ?[%折]) ?(?P<high_scale>{_SCALE})?)?"
    rf"(?: ?(?P<after>{_AFTER}|(?-i:Ft\b))(?(before)(?! ?\d)|(?(sign)(?! ?\d)|(?!(?<=[$¥£])\d))))?"
    rf"(?:起? ?[(]?(?:/|{_PER}(?![a-z][-.&'’] ?\w)|一|a |(?=each\b)) ?(?:(?P<count>{_COUNT})[ -]?)?"
    rf"(?:linear |running )?(?P<unit>{_UNIT}))?",
    re.IGNORECASE,
)
_LOW = re.compile(rf"(?:{_NUMBER}|\.\d\d)(?: ?(?:{_SCALE}))?")
_COUNTED = re.compile(rf" ?(?:{_UNIT}|[%折年月日天人号]|x ?\d)", re.IGNORECASE)
_PER_FIRST = re.compile(rf"(?:每|per |/)({_UNIT})[^\d]{{0,6}}$", re.IGNORECASE)
_QUANTITY = re.compile(
    rf"(?P<sign>[≥>≤<]=?)? ?(?<![\d.,])(?P<low>\d[\d,]{{0,11}})"
    rf"(?:{_TO}(?P<high>\d[\d,]{{0,11}}))?(?P<more>\+)? ?(?P<unit>{_UNIT})?(?P<up>及?以[上下内]|"
    rf"起)?",
    re.IGNORECASE,
)
_ORDER = rf"(\d[\d,]{{0,11}}(?:\.\d{{1,3}})?) ?([万萬])? ?({_UNIT})?"
_MIN_ORDER = re.compile(
    rf"(?<![\d.,]){_ORDER} ?起(?:[订訂批售定卖拍购剪](?![量数])|(?<=[件米码个]起)(?= ?[¥$]))|"
    rf"(?:起[订訂批定售]量?|最[小低少](?:[订訂][购購货单]|采购|购买)数?量?|moq|"
    r"min(?:imum|\.)? ?(?:(?:order|purchase|cut)(?: quantity| qty| length)?|quantity|qty)"
    r"(?: for this (?:product|item))?(?: of| is)?|mindest(?:bestellmenge|abnahme|menge)|"
    r"quantité minimale(?: de commande)?|(?:cantidad|pedido) mínim[ao]|quantità minima)"
    rf"(?: ?\(\w{{1,6}}\))?[ :|≥>=]{{0,6}}{_ORDER}(?![\d.,]* ?[€$£元])",
    re.IGNORECASE,
)
# What stands before an amount that is not what the buyer pays for the goods.
NOT_THE_PRICE = re.compile(
    r"(?:原 ?[价價]|市 ?[场場售] ?[价價]|吊牌价|专柜价|划线价|建[议議](?:零?售)?[价價]|门市价|"
    r"[运運][费費]|邮费|快递|[节節]省|立?[省减減返]|[满滿]|定金|订金|券|"
    r"\b(?:was|rrp|msrp|uvp|statt|list price|old price|original price|compare at|save|saving|"
    r"savings|shipping|delivery|postage|over|above|deposit))[格了]?[ :.(]{0,3}$",
    re.IGNORECASE,
)
NEGOTIABLE = re.compile(
    r"面[议議]|[电電][议議询詢]|[询詢议議][价價]|negotiable|on request|\bpoa\b|call for", re.I
)


class Money(NamedTuple):
    """One amount or range, and where in the text it stands."""

    low: Decimal
    high: Decimal | None
    currency: str | None
    unit: str | None
    start: int
    end: int


# A price, and the least and greatest quantity that it holds for.
PriceTier = tuple[Decimal, Decimal | None, Decimal | None]


@dataclass(frozen=True, slots=True)
class Price:
    amount: Decimal | None = None  # The low end of a range, or the cheapest tier.
    amount_max: Decimal | None = None
    currency: str | None = None
    unit: str | None = None
    tiers: tuple[PriceTier, ...] = ()
    min_order: Decimal | None = None
    negotiable: bool = False  # The text says that the price is given on request.


def tidy(text: str) -> str:
    """Half-width characters and single spaces, as the patterns here expect."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("⁄", "/").split())


def parse_number(text: str, currency: str | None = None) -> Decimal | None:
    """A number in any country's notation: 1,280.50, 1.280,50, 1 280,5, 1'280 or 1,28,000."""
    text = re.sub(r"^(?=\.\d\d$)", "0", re.sub("[ '’]", "", text))
    *groups, last = re.split("[.,]", text)
    if not (last.isdecimal() and all(group.isdecimal() for group in groups)):
        return None
    marks = re.findall("[.,]", text)
    fraction = ""
    if marks and marks.count(marks[-1]) == 1:
        could_group = len(marks) == 1 and len(last) == 3 and 0 < int(groups[0]) < 1000
        if not (could_group and (marks[0] == "," or currency in DOT_GROUPS_THOUSANDS)):
            fraction, last = last, groups.pop()
    if groups and (len(last) != 3 or any(len(group) not in (2, 3) for group in groups[1:])):
        return None  # A date or a version.
    return Decimal("".join([*groups, last]) + (f".{fraction}" if fraction else ""))


def find_money(text: str, local: str | None = None) -> list[Money]:
    """The amounts in tidied text, with or without a currency. Quantities are left out."""
    found = []
    for match in _MONEY.finditer(text):
        before = match["before"] or match["sign"]
        if before in ("r", "rm", "nt", "php"):
            before = None  # Only capitals make these a currency.
        after = match["after"] or match["between"]
        # In "$20 AUD" the code says more than the sign.
        sign = after if after and (not before or after.isascii()) else before
        currency = currency_code(sign, local) if sign else None
        counted = not (match["after"] or match["unit"]) and _COUNTED.match(text, match.end())
        low = parse_number(match["low"], currency or local)
        negative = re.search(r"(?:^|[ (:])[-−]$", text[max(0, match.start() - 2) : match.start()])
        if low is None or negative or (counted and not currency):
            continue
        high = parse_number(match["high"], currency or local) if match["high"] else None
        if high is not None and match["high_scale"]:
            # In 1.2-1.5万 the scale is shared; in 8000-1.2万 it is not.
            if not match["low_scale"] and low < high:
                low *= _SCALES[match["high_scale"]]
            high *= _SCALES[match["high_scale"]]
        low *= _SCALES.get(match["low_scale"], 1)
        if high is not None and (high <= low or counted):
            high = None
        found.append(Money(low, high, currency, _unit_of(match), *match.span()))
    return found


def restate_price(text: str, right: Mapping[Decimal, str]) -> str:
    """The text with other numbers wherever it gives these amounts of money."""

    def restated(line: str) -> str:
        plain = tidy(line)
        found = [money for money in find_money(plain) if money.currency and money.low in right]
        for money in reversed(found):
            said = _LOW.sub(right[money.low], plain[money.start : money.end], count=1)
            plain = plain[: money.start] + said + plain[money.end :]
        return plain if found else line

    return "\n".join(map(restated, text.split("\n")))


def _multiple(count: str | None, unit: str) -> str:
    size = FRACTIONS.get(count.lower()) or parse_number(count) if count else None
    return multiple(size or Decimal(1), unit_name(unit))


def _unit_of(match: re.Match[str]) -> str | None:
    if match["unit"]:
        return _multiple(match["count"], match["unit"])
    first = _PER_FIRST.search(match.string, max(0, match.start() - 16), match.start())
    return unit_name(first[1]) if first else None


def find_basis(heading: str, local: str | None = None) -> tuple[str | None, str | None]:
    """The currency and unit that a heading such as 单价(元/米) or "Price, USD per kg" names."""
    heading = tidy(heading)
    words = re.findall(r"\b[A-Z]{3}\b|[A-Z]{0,2}[$€£¥]|[美欧港日]?元(?![月旦年])|人民币", heading)
    currency = next(filter(None, (currency_code(word, local) for word in words)), None)
    per = re.search(rf"(?:/|per |每) ?(\d{{1,5}})? ?({_UNIT})", heading.lower())
    return currency, _multiple(*per.groups()) if per else None


def find_min_order(text: str) -> tuple[Decimal, str | None] | None:
    """The minimum order that tidied text states, and its unit."""
    if not (match := _MIN_ORDER.search(text)):
        return None
    number, scale, unit = match.groups()[:3] if match[1] else match.groups()[3:]
    amount = Decimal(number.replace(",", "")) * _SCALES.get(scale, 1)
    return amount, unit_name(unit) if unit else None


def find_tiers(text: str, amounts: list[Money]) -> tuple[tuple[PriceTier, ...], str | None]:
    """Pairs each amount with its quantity, in rows or in columns. Also gives their unit."""
    rest = list(text)
    for money in amounts:
        rest[money.start : money.end] = "|" * (money.end - money.start)
    quantities = [
        match
        for match in _QUANTITY.finditer("".join(rest))
        if match["unit"] or match["sign"] or match["high"] or match["more"] or match["up"]
    ]
    units = {unit_name(match["unit"]) for match in quantities if match["unit"]}
    if len(amounts) < 2 or len(quantities) != len(amounts) or len(units) > 1:
        return (), None
    tiers: list[PriceTier] = []
    for money, match in zip(amounts, quantities, strict=True):
        low = Decimal(match["low"].replace(",", ""))
        high = Decimal(match["high"].replace(",", "")) if match["high"] else None
        if (match["sign"] or "")[:1] in ("<", "≤") or (match["up"] or "")[-1:] in ("下", "内"):
            tiers.append((money.low, None, low))
        else:
            tiers.append((money.low, low, high))
    tiers.sort(key=lambda tier: tier[1] or 0)
    prices = [tier[0] for tier in tiers]
    # A price that rises with quantity is that of a bigger pack.
    if prices != sorted(prices, reverse=True) or len({tier[1] for tier in tiers}) < len(tiers):
        return (), None
    return tuple(tiers), units.pop() if units else None


def parse_price(text: str, local: str | None = None) -> Price:
    """The price that a cell or a line states. `amount` is None if there is none, or several.

    `local` is the currency that a shared sign ($, ¥, kr) most likely means.
    """
    if len(text) > MAX_PRICE_TEXT:
        return Price()
    text = tidy(text)
    if re.fullmatch(r"\d{1,12}(\.\d\d?)?", text):
        return Price(Decimal(text))
    negotiable = bool(NEGOTIABLE.search(text))
    min_order, order_unit = find_min_order(text) or (None, None)
    amounts = [m for m in find_money(text, local) if not NOT_THE_PRICE.search(text, 0, m.start)]
    if marked := [money for money in amounts if money.currency]:
        amounts = [money for money in marked if money.currency == marked[0].currency]
    else:
        amounts = [] if negotiable else [m for m in amounts if _stands_alone(m, text)]
    tiers, tier_unit = find_tiers(text, amounts)
    if not amounts or (not tiers and len({money.low for money in amounts}) > 1):
        return Price(unit=order_unit, min_order=min_order, negotiable=negotiable)
    first = amounts[0]
    unit = first.unit or tier_unit or order_unit
    if not tiers:
        return Price(first.low, first.high, first.currency, unit, (), min_order)
    low, high = tiers[-1][0], tiers[0][0]
    least = min_order or tiers[0][1]
    return Price(low, high if high > low else None, first.currency, unit, tiers, least)


def _stands_alone(money: Money, text: str) -> bool:
    """Whether a number without a currency is neither negative, an order size nor in a code."""
    order = _MIN_ORDER.search(text)
    if order and order.start() <= money.start < order.end():
        return False
    end = money.start + len(text[money.start : money.end].rstrip())
    return not re.search(r"[A-Za-z\-−/]", text[: money.start][-1:] + text[end : end + 1])
