"""Scores the amounts of money that a page shows, by how likely each is to be its price."""

import re
from bisect import bisect_right
from collections import defaultdict
from decimal import Decimal
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.extract.layout import MAX_PRICE_LINE, Layout
from crawler.extract.lexicon import patterns
from crawler.extract.price.lines import STRUCK, PriceLine, label_of, price_line
from crawler.page.boilerplate import name_words
from tussah_core.text.han import HAN
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import NOT_THE_PRICE, Money, find_basis, find_money, tidy

REACH = 150  # Lines from the headline.
MAX_LINES = 40
FORMER = -9.0  # The score of a price that is struck out, or labelled as not the one to pay.

_ON_SALE = "source.selling_label"
_PRICE = re.compile(
    r"pri[cs]e|preis|prix|prezzo|precio|preco|prijs|cena|jiage|\b(?:cost|amount|money|rmb)\b"
)
_OLD = re.compile(
    r"\b(?:old|was|strike\w*|struck|through|crossed|compare|original|origin|orig|previous|before|rrp|msrp|uvp|"
    r"market|del|barre|list price|price list|oldprice|listprice|marketprice|"
    r"saving\w*|save|shipping|ship|delivery|freight|postage|instal+ments?|monthly|coupon)\b"
)
_CURRENT = re.compile(r"\b(?:sale|special|final|now|current|our|new|promo|deal|actual|main)\b")
_LESSER = re.compile(
    r"\b(?:unit|ppu|per|used|excl\w*|member|conv\w*|accessor\w*|addon|bundle|comparison|tax|notax|net)\b"
)
_REGULAR = re.compile(r"\b(?:regular|normal|standard|retail|base)\b")
# Words that say what else an amount is for. A single word may be some language's "from".
_WORD = re.compile(rf"[^\W\d]{{4}}(?::| [^\W\d]{{2}})|[{HAN}]{{2}}")
_LABEL_NOISE = re.compile(rf"(?<=[{HAN}]) (?=[{HAN}])|[\d.]{{1,4}} ?折 ?$")
_DIGIT = re.compile(r"\d")
_NUMBER_ONLY = re.compile(r"[\d.,]+(?: ?[-~] ?[\d.,]+)?")


class VisiblePrice(NamedTuple):
    money: Money
    score: float
    place: int
    merits: tuple[str, ...]  # Message codes.
    yields: bool = False  # It is a list price if a lower one follows.


def visible_prices(layout: Layout, local: str | None) -> list[VisiblePrice]:
    priced = set(layout.priced)
    places = [
        place
        for place, _ in layout.near(REACH)
        if place != layout.headline and (place in priced or _may_be_bare_price(layout, place))
    ]
    found: list[VisiblePrice] = []
    for place in sorted(sorted(places, key=layout.distance)[:MAX_LINES]):
        line = price_line(layout, place)
        end = 0
        for money in find_money(line.text, local):
            before = _LABEL_NOISE.sub("", line.text[end : money.start].lower())
            worded = bool(_WORD.search(before[-16:])) and not patterns.FROM.search(before[-12:])
            if not end and len(before) < 3:
                before = f"{label_of(layout, place)} {before}".strip()
            if one := _judge(layout, place, line, _on_basis(money, before, local), before, worded):
                found.append(one)
                tax_note = patterns.BEFORE_TAX.match(line.text.lower(), money.end)
                end = tax_note.end() if tax_note else money.end
    return _compared(found, layout)


def _on_basis(money: Money, label: str, local: str | None) -> Money:
    """Takes what an amount does not say from a label such as 单价(万元/吨)."""
    if money.currency or "(" not in label:
        return money
    currency, unit = find_basis(label.upper(), local)
    scale = 10_000 if "万" in label else 1
    high = money.high and money.high * scale
    return money._replace(
        low=money.low * scale, high=high, currency=currency, unit=money.unit or unit
    )


def _compared(found: list[VisiblePrice], layout: Layout) -> list[VisiblePrice]:
    """Favours the first price after the name, and doubts those in a row of look-alikes."""
    for at, (one, after) in enumerate(pairwise(found)):
        # An ordinary price gives way to a sale price right after it.
        is_cut = (
            one.money.low / 10 < after.money.low < one.money.low and after.place - one.place <= 3
        )
        if is_cut and after.score > 4 and _ON_SALE in after.merits and _ON_SALE not in one.merits:
            found[at] = one._replace(score=FORMER)
        elif is_cut and one.yields and _undercuts(after, one):
            found[at] = one._replace(score=min(one.score, after.score - 2))
    alike: dict[str, dict[Decimal, int]] = defaultdict(dict)
    for one in found:
        if one.score != FORMER:
            alike[_shape(layout, one)][one.money.low] = one.place
    start = layout.headline or 0
    first = next((one for one in found if one.place >= start and one.score > 1), None)
    return [
        one._replace(
            score=one.score
            + (one is first)
            - 2 * (one.score != FORMER and len(set(alike[_shape(layout, one)].values())) >= 3)
        )
        for one in found
    ]


def _undercuts(lower: VisiblePrice, one: VisiblePrice) -> bool:
    """Whether a lower price is as well attested as another, and for the same thing."""
    same = (lower.money.currency, lower.money.unit) == (one.money.currency, one.money.unit)
    return same and lower.money.low * 4 > one.money.low and lower.score > max(3, one.score - 2.4)


def _shape(layout: Layout, one: VisiblePrice) -> str:
    box = layout.blocks[one.place].box
    around = islice(box.lineage(), 3) if box else ()
    return " ".join(f"{box.tag}.{name_words(box.names).partition(' ')[0]}" for box in around)


def _may_be_bare_price(layout: Layout, place: int) -> bool:
    block = layout.blocks[place]
    if len(block.text) > 40 or not _DIGIT.search(block.text):
        return False
    if _NUMBER_ONLY.match(block.text):
        if currency_code(layout.blocks[place - 1].text):
            return False  # It is read together with its sign.
        named = block.box and _PRICE.search(block.box.names.lower())
        return bool(named or patterns.PRICE_LABEL.search(label_of(layout, place)))
    return bool(patterns.PRICE_LABEL.search(re.split(r"\d", tidy(block.text).lower())[0]))


def _judge(
    layout: Layout, place: int, line: PriceLine, money: Money, before: str, worded: bool
) -> VisiblePrice | None:
    """`before` is the amount's label, and `worded` says that its own line has words before it."""
    digit = _DIGIT.search(line.text, money.start)
    node = line.nodes[bisect_right(line.starts, digit.start() if digit else 0) - 1]
    struck, names, linked = _styling(layout, node, place)
    labelled = bool(patterns.PRICE_LABEL.search(before))
    named = bool(_PRICE.search(names))
    alone = money.end - money.start >= len(line.text.strip()) - 1
    if not money.low or not (money.currency or labelled or (named and alone)):
        return None
    if patterns.PLACEHOLDER.match(line.text, money.start):
        return None
    after = line.text[money.end :].lower()
    if (
        struck
        or NOT_THE_PRICE.search(before)
        or patterns.FORMER_LABEL.search(before)
        or patterns.NOT_PRICE_AFTER.match(after)
    ):
        return VisiblePrice(money, FORMER, place, ())
    distance = layout.distance(place)
    merits = {
        "source.near_name": 3.5 / (1 + distance / 20) if layout.headline is not None else 1.5,
        "source.labelled": 2.0 * labelled,
        "source.by_button": 1.2 * any(-2 <= at - place <= 8 for at in layout.buy_buttons),
        "source.price_style": 2.0 * named if not labelled else 0.5 * named,
        _ON_SALE: 1.2 * bool(patterns.SALE_LABEL.search(before)),
        "source.current_style": 1.2
        * bool(_CURRENT.search(names) and not patterns.SALE_LABEL.search(before)),
    }
    faults = (
        2.5
        * bool(
            patterns.LESSER_LABEL.search(before)
            or _LESSER.search(names)
            or patterns.BEFORE_TAX.match(after)
        )
        + 3.5 * layout.is_hidden(node.parent)
        + (1.0 if labelled else 2.0) * linked
        + 1.5 * (len(line.text.encode()) - (money.end - money.start) > 70 and not labelled)
        + 1.5 * (not money.currency)
        + 2.2 * (worded and not labelled)
        + 3.0 * ("。" in line.text)
        + 2.0 * (before.endswith("(") and bool(money.unit))
    )
    chief = tuple(merit for merit, score in merits.items() if score >= 1)
    # Style sheets, which we do not read, strike out the first of two bare amounts in a line.
    bare_pair = not re.search(r"[^\W\d]{2}|[/(]", line.text) and len(find_money(line.text)) == 2
    yields = bare_pair or bool(patterns.LIST_LABEL.search(before) or _REGULAR.search(names))
    return VisiblePrice(money, sum(merits.values()) - faults, place, chief, yields)


def _styling(layout: Layout, node: LexborNode, place: int) -> tuple[bool, str, bool]:
    """Whether text is struck out, the class words close around it, and whether it is a link."""
    struck = linked = False
    names = ""
    parent = node.parent
    for _ in range(7):
        if parent is None or not parent.is_element_node:
            break
        box = layout.boxes.get(parent.mem_id)
        if box and box.end - box.start > 4:
            break
        attrs = parent.attrs
        words = name_words(
            " ".join(attrs.get(key) or "" for key in ("class", "id", "itemprop", "data-testid"))
        )
        names += f" {words}"
        struck |= parent.tag in STRUCK or "line-through" in (attrs.get("style") or "")
        # A class such as `has-old-price` on a box with both prices says nothing of either.
        struck |= _is_old(words) and not _holds_two(parent) and not _is_sole_price(parent)
        # What is ticked costs extra.
        struck |= parent.tag == "label" and parent.css_first("input[type=checkbox]") is not None
        linked |= parent.tag == "a" and bool(layout.blocks[place].linked)
        parent = parent.parent
    return struck, names, linked


@lru_cache(maxsize=4096)
def _is_old(words: str) -> bool:
    return bool(_OLD.search(re.sub(r"\b(?:has|with|no|free) \w+", "", words)))


def _is_sole_price(element: LexborNode) -> bool:
    """Whether an element is all that the price's box holds, so that no other can be current."""
    parent = element.parent
    if parent is None or (parent.attrs.get("class") or "").strip() != "price":
        return False
    return sum(node.is_element_node for node in parent.iter()) == 1 and parent.text(
        strip=True
    ) == element.text(strip=True)


def _holds_two(element: LexborNode) -> bool:
    amounts = find_money(tidy(element.text(separator=" ")[:MAX_PRICE_LINE]))
    return len({money.low for money in amounts if money.currency}) > 1
