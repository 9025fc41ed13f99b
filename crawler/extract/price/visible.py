"""Finds the amounts of money that a page shows, and the features of each."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode

from crawler.extract.evidence import weigh
from crawler.extract.layout import Layout
from crawler.extract.price.lines import PriceLine, label_of, price_line
from crawler.extract.price.styling import style_signs
from crawler.extract.price.weights import WEIGHTS
from crawler.extract.price.wording import (
    is_for_something_else,
    is_price_label,
    label_signs,
    tax_note_length,
)
from crawler.page.boilerplate import name_words
from crawler.page.model import HEADINGS
from tussah_core.text.han import HAN
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import Money, find_basis, find_money, tidy

REACH = 150  # Lines from the headline.
ASIDE_REACH = 15
MAX_LINES = 40

_NOT_CURRENT = ("struck", "undercut", "former_label", "other_label", "ticked")
_LABEL_NOISE = re.compile(rf"(?<=[{HAN}]) (?=[{HAN}])|[\d.]{{1,4}} ?折 ?$")
_DIGIT = re.compile(r"\d")
_NUMBER_ONLY = re.compile(r"[\d.,]+(?: ?[-~] ?[\d.,]+)?")
# An amount that stands in for a price: masked until the launch, or all nines.
_PLACEHOLDER = re.compile(r"\D*(?:\d+\?[?\d.]|\d\*\*|9{7,}(?!\d))")


@dataclass(slots=True, eq=False)
class VisiblePrice:
    money: Money
    place: int
    node: LexborNode
    features: dict[str, float]
    yields: bool  # It is a list price if a lower one follows.

    @property
    def score(self) -> float:
        return sum(self.features.values())

    @property
    def is_current(self) -> bool:
        """Whether nothing plainly marks it as a former price, or as no price of the goods."""
        return all(self.features.get(name) != WEIGHTS[name] for name in _NOT_CURRENT)

    def add(self, **strengths: float) -> None:
        self.features |= weigh(WEIGHTS, **strengths)


def visible_prices(layout: Layout, local: str | None) -> list[VisiblePrice]:
    priced = set(layout.priced)
    places = [
        place
        for place, _ in layout.near(REACH)
        if place != layout.headline and (place in priced or _may_be_bare_price(layout, place))
    ]
    places += [place for place in _asides_under_name(layout) if place in priced]
    nearest = sorted(sorted(places, key=layout.distance)[:MAX_LINES])
    found = [one for place in nearest for one in _in_line(layout, place, local)]
    _mark_undercut(found)
    _compare(found, layout)
    return found


def _asides_under_name(layout: Layout) -> Iterator[int]:
    """A class name can make the price itself look like a sidebar or a dialog."""
    start = len(layout.blocks) if layout.headline is None else layout.headline + 1
    for place, block in enumerate(layout.blocks[start : start + ASIDE_REACH], start):
        is_title = block.tag in HEADINGS or any(len(a.anchor.encode()) >= 12 for a in block.links)
        if place in layout.in_card or (block.aside and is_title):
            return  # Other products begin.
        if block.aside:
            yield place


def _in_line(layout: Layout, place: int, local: str | None) -> Iterator[VisiblePrice]:
    line = price_line(layout, place)
    amounts = find_money(line.text, local)
    # Style sheets, which we do not read, strike out the first of two bare amounts in a line.
    bare_pair = len(amounts) == 2 and not re.search(
        r"[\w/(]", line.text[amounts[0].end : amounts[1].start]
    )
    end = 0
    for money in amounts:
        label = _LABEL_NOISE.sub("", line.text[end : money.start].lower())
        if borrowed := not end and len(label) < 3 and not re.search(r"[^\W\d]|\+", label):
            label = f"{label_of(layout, place)} {label}".strip()
        if one := _judge(layout, place, line, _on_basis(money, label, local), label, borrowed):
            one.yields |= bare_pair and not money.unit
            end = money.end + tax_note_length(line.text[money.end :].lower())
            yield one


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


def _may_be_bare_price(layout: Layout, place: int) -> bool:
    block = layout.blocks[place]
    if len(block.text) > 40 or not _DIGIT.search(block.text):
        return False
    if _NUMBER_ONLY.match(block.text):
        if currency_code(layout.blocks[place - 1].text):
            return False  # It is read together with its sign.
        return "price" in style_signs(layout, block.nodes[0]) or is_price_label(
            label_of(layout, place)
        )
    return is_price_label(re.split(r"\d", tidy(block.text).lower())[0])


def _judge(
    layout: Layout, place: int, line: PriceLine, money: Money, label: str, borrowed: bool
) -> VisiblePrice | None:
    digit = _DIGIT.search(line.text, money.start)
    node = line.nodes[bisect_right(line.starts, digit.start() if digit else 0) - 1]
    block, headline = layout.blocks[place], layout.headline
    name = tidy(layout.blocks[headline].text).lower() if headline is not None else ""
    said, style = label_signs(label, borrowed, name), style_signs(layout, node)
    labelled, after = said["labelled"], line.text[money.end :].lower()
    rest = len(line.text.strip().encode()) - len(line.text[money.start : money.end].encode())
    is_money = money.currency or labelled or ("price" in style and rest <= 1)
    if not money.low or not is_money or _PLACEHOLDER.match(line.text, money.start):
        return None
    # Words after an amount that is already called a price are more often a note than its label.
    is_note = labelled or ("price" in style and _ends(node))
    follows = is_for_something_else(after) * (0.25 if is_note else 1)
    features = weigh(
        WEIGHTS,
        near_name=1 / (1 + layout.distance(place) / 20) if headline is not None else 0.5,
        by_button=any(-2 <= at - place <= 8 for at in layout.buy_buttons),
        alone=bool(money.currency) and rest <= 1,
        aside=not layout.owned[place],
        linked=("linked" in style and bool(block.linked)) * (0.5 if labelled else 1),
        hidden=layout.is_hidden(node.parent),
        ticked="ticked" in style,
        labelled=labelled or 0.5 * said["weak_label"],
        selling_label=said["selling_label"],
        no_currency=not money.currency,
        long_line=rest > 70 and not labelled,
        other_words=said["other_words"],
        per_measure=label.endswith("(") and bool(money.unit),
        sentence="。" in line.text,
        former_label=said["former_label"],
        other_label=max(said["other_label"], said["sample"], follows),
        price_style=("price" in style) * (0.25 if labelled else 1),
        current_style="current" in style and not said["selling_label"] and "former" not in style,
        prominent="prominent" in style,
        former_style="former" in style,
        other_style=("other" in style) * (0.25 if labelled else 1),
        struck="struck" in style,
        lesser=max(said["lesser"], "lesser" in style, bool(tax_note_length(after))),
    )
    return VisiblePrice(money, place, node, features, bool(said["regular"]) or "regular" in style)


def _ends(node: LexborNode) -> bool:
    """Whether a text ends with its amount."""
    return bool(re.search(r"\d\W{0,3}$", node.text_content or ""))


def _mark_undercut(found: list[VisiblePrice]) -> None:
    """A list price gives way to a lower price for the same thing beside it."""
    current = [one for one in found if one.is_current]
    for one, after in pairwise(current):
        on_sale = "selling_label" in after.features and "selling_label" not in one.features
        if _is_cut(one, after, 10 if on_sale else 4):
            as_good = after.score > max(3, one.score - 2.5)
            one.add(undercut=(on_sale and after.score > 4) or (one.yields and as_good))
    for one in found:
        if one.features.keys() & {"former_style", "former_label"}:
            one.add(undercut=any(_is_cut(one, each, 20) and each.score > 1 for each in current))


def _is_cut(one: VisiblePrice, lower: VisiblePrice, most: int) -> bool:
    was, now = one.money, lower.money
    same = was.currency == now.currency or not (was.currency and now.currency)
    is_near = abs(lower.place - one.place) <= 3
    return same and is_near and was.unit in (None, now.unit) and now.low < was.low < now.low * most


def _compare(found: list[VisiblePrice], layout: Layout) -> None:
    """Favours the first price after the name and one that is repeated, and doubts look-alikes."""
    current = [one for one in found if one.is_current]
    likely = [one for one in current if one.score > 1]
    alike: dict[str, dict[Decimal, int]] = defaultdict(dict)
    for one in current:
        alike[_shape(layout, one)][one.money.low] = one.place
    start = layout.headline or 0
    first = next((one for one in likely if one.place >= start), None)
    for one in current:
        in_row = len(set(alike[_shape(layout, one)].values())) >= 3
        one.add(
            first=one is first and not in_row,
            repeated=any(o.money.low == one.money.low and o.place != one.place for o in likely),
            look_alikes=in_row,
        )


def _shape(layout: Layout, one: VisiblePrice) -> str:
    box = layout.blocks[one.place].box
    around = islice(box.lineage(), 3) if box else ()
    return " ".join(f"{box.tag}.{name_words(box.names).partition(' ')[0]}" for box in around)
