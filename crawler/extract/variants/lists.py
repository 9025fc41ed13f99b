"""The lists of options that a buyer chooses from: menus, radio buttons and rows of chips."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.price.wording import is_for_something_else, label_signs
from crawler.page.boilerplate import name_words
from tussah_core.trade.prices import Money, find_money, tidy

REACH = 60  # Lines from the headline.
MAX_LISTS = 6
MAX_CHOICES = 300
MAX_VALUE = 120

_CHIP_LISTS = re.compile(r"\b(?:sku|spec|swatch|variant|variation|option|attr)", re.IGNORECASE)
_CHIPS = ", ".join(f"[{name}]" for name in ("data-value", "data-option-label", "data-option-value"))
_PANEL = re.compile("popover|popup|drawer|modal|dialog", re.IGNORECASE)
_OTHER_PANEL = re.compile("cart|quick|upsell|recomm|related|video|player", re.IGNORECASE)
_SIGNED = re.compile(r"(?:(?P<plus>\+|加价?|\badd|\bplus)|(?:^|[(\[])-|\s-(?! )|减价?)[ :]*$")
_SHARE = re.compile(r"[(\[]([+-] ?\d{1,3}(?:\.\d\d?)?) ?%[)\]]$")  # A surcharge such as (+10%).
_TRIM = " -–—:,|*"


class ListedOption(NamedTuple):
    value: str
    price: Decimal | None
    is_surcharge: bool
    sold_out: bool
    selected: bool
    unit: str | None = None


class OptionList(NamedTuple):
    label: str
    choices: list[ListedOption]

    @property
    def is_priced(self) -> bool:
        return any(choice.price is not None for choice in self.choices)


class _Control(NamedTuple):
    node: LexborNode
    label: str
    names: str
    entries: list[tuple[str, LexborNode]]  # Each choice's text and element.


def is_own(node: LexborNode, layout: Layout) -> bool:
    """Whether a control is near the headline, and in no menu or other product's card."""
    box = None
    parent: LexborNode | None = node
    # A box of nothing but controls has no lines of its own.
    while parent is not None and not (box and box.end > box.start):
        box, parent = layout.boxes.get(parent.mem_id), parent.parent
    if box is None or box.start <= (layout.headline or 0) < box.end:
        return True
    place = min(box.start, len(layout.blocks) - 1)
    if place < 0 or place in layout.in_card or layout.distance(place) > REACH:
        return False
    # Shops made for phones keep their options in a panel that slides in.
    around = " ".join(one.names for one in box.lineage() if one.start > (layout.headline or 0))
    return layout.owned[place] or bool(_PANEL.search(around) and not _OTHER_PANEL.search(around))


def label_for(node: LexborNode, root: LexborNode | LexborHTMLParser) -> str:
    """A control's label, or else the short text before it."""
    key = node.attrs.get("id") or ""
    label = root.css_first(f'label[for="{key}"]') if re.fullmatch(r"[\w-]+", key) else None
    return _label(label.text() if label else node.attrs.get("aria-label") or _text_before(node))


def _label(text: str) -> str:
    text = re.split("[:(]", tidy(text[:300]))[0].strip(_TRIM)
    if prompt := words("variants.prompt").search(text.lower()):
        text = text[: prompt.start()] + text[prompt.end() :]
    return text.strip(_TRIM) if len(text) < 40 else ""


def _text_before(node: LexborNode) -> str:
    at: LexborNode | None = node
    for _ in range(4):
        if at is None:
            break
        before = at.prev
        while before is not None:
            if before.tag not in ("script", "style", "-comment") and before.text(strip=True):
                is_label = before.tag != "h1" and not (
                    before.is_element_node and before.css_first("select, input")
                )
                return before.text() if is_label else ""
            before = before.prev
        at = at.parent
    return ""


def option_lists(
    layout: Layout, tree: LexborHTMLParser, local: str | None, shown: Decimal | None
) -> list[OptionList]:
    """`shown` is the page's price."""
    found: dict[frozenset[str], OptionList] = {}
    for control in _controls(layout, tree):
        names = f"{control.label} {name_words(control.names)}".lower()
        if words("variants.other_control").search(names):
            continue
        read = (_choice(text, node, local, shown) for text, node in control.entries[:MAX_CHOICES])
        choices = list({choice.value: choice for choice in read if choice}.values())
        one = OptionList(control.label or f"Option {len(found) + 1}", choices)
        if len(choices) > 1 and _weight(one, names, control.node) > 0:
            # A page may show one list both as a menu and as buttons.
            found.setdefault(frozenset(choice.value.lower() for choice in choices), one)
    return list({one.label: one for one in found.values()}.values())[:MAX_LISTS]


def _weight(options: OptionList, names: str, node: LexborNode) -> float:
    """The evidence that a list chooses between variants, and not a quantity or a service."""
    values = [choice.value.lower() for choice in options.choices]
    named = bool(words("variants.option").search(names))
    counts = values[:3] == ["1", "2", "3"][: len(values)]
    is_amount = words("variants.quantity").search(names) and all(map(str.isdecimal, values))
    return (
        1.5 * named
        + 1.0 * options.is_priced
        + 1.0 * _in_cart_form(node)
        - 0.5
        - 1.0 * all(choice.is_surcharge for choice in options.choices)  # Extras.
        - 3.5 * bool(is_amount or (counts and not named))
        - 3.5 * any(map(words("variants.declined").fullmatch, values))
    )


def _in_cart_form(node: LexborNode) -> bool:
    form: LexborNode | None = node
    while form is not None and form.tag != "form":
        form = form.parent
    names = " ".join(form.attrs.get(key) or "" for key in ("action", "id", "class")) if form else ""
    return bool(re.search("cart|basket|buy|product.?form|form.?product", names.lower()))


def _controls(layout: Layout, tree: LexborHTMLParser) -> Iterator[_Control]:
    groups: dict[object, list[LexborNode]] = {}
    for node in tree.css(
        f"select, input[type=radio][name], :is(li, a, div, span, button):is({_CHIPS})"
    ):
        if node.tag == "select":
            if is_own(node, layout):
                entries = [(one.text(), one) for one in node.css("option")]
                yield _Control(node, label_for(node, tree), _names(node), entries)
        elif node.tag == "input":
            groups.setdefault(node.attrs.get("name"), []).append(node)
        elif parent := node.parent:
            groups.setdefault(parent.mem_id, []).append(node)
    for nodes in groups.values():
        if not (1 < len(nodes) <= MAX_CHOICES and is_own(nodes[0], layout)):
            continue
        first = _entry_of(nodes[0], nodes[1])
        names = f"{_names(nodes[0])} {_names(first.parent or first)}"
        if nodes[0].tag == "input":
            entries = [(_radio_text(node), node) for node in nodes]
        elif _CHIP_LISTS.search(names):
            entries = [(_chip_text(node), node) for node in nodes]
        else:
            continue
        yield _Control(first, _label(_text_before(first)), names, entries)


def _names(node: LexborNode) -> str:
    return " ".join(node.attrs.get(key) or "" for key in ("name", "id", "class"))


def _entry_of(node: LexborNode, other: LexborNode) -> LexborNode:
    """The largest element around a choice that does not hold the next one."""
    around = set()
    while other.parent is not None:
        other = other.parent
        around.add(other.mem_id)
    while node.parent is not None and node.parent.mem_id not in around:
        node = node.parent
    return node


def _radio_text(node: LexborNode) -> str:
    parent, after = node.parent, node.next
    while after is not None and after.tag == "-text" and not after.text(strip=True):
        after = after.next
    if parent is not None and (parent.tag == "label" or len(parent.css("input")) == 1):
        after = parent
    shown = after.text(separator=" ").strip() if after is not None else ""
    value = node.attrs.get("value") or ""
    # Themes add hidden remarks to a label, whatever the state of its choice.
    if not value.isdecimal() and len(value) > 1 and shown.startswith(value):
        return shown if find_money(tidy(shown.removeprefix(value)[:MAX_VALUE])) else value
    return shown or node.attrs.get("title") or ("" if value.isdecimal() else value)


def _chip_text(node: LexborNode) -> str:
    attrs = node.attrs
    named = attrs.get("data-option-label") or attrs.get("title") or attrs.get("aria-label")
    return node.text(separator=" ").strip() or named or attrs.get("data-value") or ""


def _is_paid(text: str, before: Money, money: Money, unit: str | None) -> bool:
    """Whether a later amount in a choice is its price too, and no saving, charge or rate."""
    label, after = text[before.end : money.start].lower(), text[money.end :].lower()
    is_other = label_signs(label, False, "")["other_label"] or is_for_something_else(after)
    return money.unit == unit and not is_other


def _choice(
    text: str, node: LexborNode, local: str | None, shown: Decimal | None
) -> ListedOption | None:
    text, attrs = tidy(text[:2000]), node.attributes
    is_blank = node.tag == "option" and attrs.get("value", "1") in ("", None)
    if (
        is_blank
        or len(text) > MAX_VALUE
        or words("variants.prompt").match(text.lower().lstrip(_TRIM))
    ):
        return None
    gone = words("variants.sold_out").search(text.lower())
    text = text[: gone.start()] + text[gone.end() :] if gone else text
    price, is_surcharge, unit = None, False, None
    if amounts := [
        money
        for money in find_money(re.sub(r"(?<=[ (\[])-(?! )", "~", text), local)
        if money.currency
    ]:
        # Of a price and a sale price, the lower is paid. One in brackets may be per unit.
        paid = [b for a, b in pairwise(amounts) if _is_paid(text, a, b, amounts[0].unit)]
        money = min([amounts[0], *paid], key=lambda m: m.low)
        sign = _SIGNED.search(text[: amounts[0].start].lower())
        price, is_surcharge, unit = money.low, bool(sign), money.unit
        price = -price if sign and not sign["plus"] else price
        text = text[: sign.start() if sign else amounts[0].start] or text[amounts[-1].end :] or text
    elif shown and (share := _SHARE.search(text)):
        price, is_surcharge = round(shown * Decimal(share[1].replace(" ", "")) / 100, 2), True
        text = text[: share.start()]
    value = re.sub(r"\( ?\)|\[ ?\]|[(\[] ?$", "", text).strip(_TRIM)
    states = (attrs.get("class") or "").lower()
    sold_out = bool(gone or re.search("sold.?out|out.?of.?stock", states))
    sold_out |= node.tag == "option" and "disabled" in attrs
    selected = bool(
        {"selected", "checked"} & attrs.keys() or re.search(r"\b(selected|active)", states)
    )
    return ListedOption(value, price, is_surcharge, sold_out, selected, unit) if value else None
