"""Reads a table's header, which may take several rows or head several tables side by side."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from index.exchange.basis import beside_basis
from index.exchange.columns import is_cost, role_of
from index.exchange.steps import quantity_in
from tussah_core.text.words import normalize
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.units import SPELLINGS

NAMING = frozenset({"name", "item", "text", "model", "sku"})  # Roles that can name a product.
FIGURE = re.compile(r"[¥￥$€£]?\s?\d[\d.,]*")


class Titles(NamedTuple):
    texts: list[str]
    lower: dict[int, str]  # The lower titles of the columns that share an upper one.
    depth: int  # How many of the rows below belong to the header.


def role_name(title: str) -> str | None:
    return role.name if title and (role := role_of(title)) else None


def read_titles(row: list[str], above: list[str], below: Sequence[list[str]]) -> Titles:
    titles = Titles(row, {}, 0)
    roles = [role_name(title) for title in row]
    name = next((at for at, role in enumerate(roles) if role in NAMING), 0)
    if _is_grouping(above, row, name):
        titles = _joined(titles._replace(texts=above), row, False)._replace(depth=0)
    for lower in below[:2]:
        pairs = list(zip_longest(row, lower, fillvalue=""))
        translated = sum(_translates(*pair) for pair in pairs) > 1
        if not (translated or _continues(titles.texts, pairs, name)):
            break
        titles = _joined(titles, lower, translated)
    return titles


def _translates(upper: str, lower: str) -> bool:
    roles = {role_name(upper), role_name(lower)}
    alike = None not in roles and (len(roles) == 1 or roles <= NAMING)
    return alike and upper.isascii() != lower.isascii() and not re.search(r"\d", lower)


def _is_grouping(above: list[str], row: list[str], name: int) -> bool:
    """Whether the row above the header has titles for groups of its columns."""
    groups = [
        at
        for at, (upper, lower) in enumerate(zip(above, row, strict=False))
        if upper and (role_name(upper) == "price" or is_cost(f"{upper} {lower}") > is_cost(lower))
    ]
    return bool(groups) and groups[0] > name and not re.search(r"[:：\d]", "".join(above))


def _continues(titles: list[str], pairs: list[tuple[str, str]], name: int) -> bool:
    own = [(at, lower) for at, (upper, lower) in enumerate(pairs) if lower not in ("", upper)]
    if not own or any(at <= name for at, _ in own):
        return False
    if all(_is_unit(lower) for _, lower in own):
        return True
    padded = titles + [""] * len(pairs)
    spans = any(padded[at] in ("", padded[at - 1]) and any(padded[:at]) for at, _ in own)
    merged = pairs[name][0] == pairs[name][1]
    if figures := [at for at, lower in own if FIGURE.fullmatch(lower)]:
        return spans and len(figures) > 1 and all(pairs[at][1].isdecimal() for at in figures)
    return merged or (spans and len(own) > 1)


def _is_unit(text: str) -> bool:
    parts = normalize(text).strip("()[]").split("/")
    known = all(
        part in SPELLINGS or part in ("", "%", "-") or currency_code(part) for part in parts
    )
    return known or not re.search(r"\w", beside_basis(text))


def _joined(titles: Titles, row: list[str], translated: bool) -> Titles:
    pairs = list(zip_longest(titles.texts, row, fillvalue=""))
    for at in range(1, len(pairs)):  # A merged title is written only in its first column.
        (left, left_lower), (upper, lower) = pairs[at - 1 : at + 1]
        if lower and not upper and left_lower not in ("", left):
            pairs[at] = (left if role_name(lower) in (None, "price") else "", lower)
    uppers, lowers = (Counter(column) for column in zip(*pairs, strict=True))
    texts, shared = [], dict(titles.lower)
    for at, (upper, lower) in enumerate(pairs):
        both = f"{upper} {lower}"
        if not upper or lower in ("", "-", upper):
            texts.append(upper or lower)
        elif _is_unit(lower) and (uppers[upper] == 1 or len(lower) > 1):
            texts.append(f"{upper}({lower.strip('()[]（）')})")
        elif is_cost(both) or "price" in (role_name(upper), role_name(lower)):
            texts.append(lower if role_name(lower) == "price_max" else both)
            shared |= {at: lower} if uppers[upper] > 1 else {}
        elif translated:
            texts.append(upper if role_name(upper) or not role_name(lower) else lower)
        else:
            texts.append(both if lowers[lower] > 1 and not role_name(lower) else lower)
    return Titles(texts, shared, titles.depth + 1)


def side_by_side(titles: list[str]) -> list[range]:
    """The columns of each table. Another starts where a title recurs, or after a gap."""

    def is_whole(part: list[str]) -> bool:
        roles = set(map(role_name, part))
        return bool(roles & NAMING) and ("price" in roles or any(map(quantity_in, part)))

    starts = [0]
    for at, title in enumerate(titles):
        left = titles[starts[-1] : at]
        opens = title and left and (title == next(filter(None, left), None) or not left[-1])
        recurs = role_name(title) in NAMING and title in left
        if (opens or recurs) and is_whole(left) and is_whole(titles[at:]):
            starts.append(at)
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(titles)], strict=True)]


def column_names(titles: list[str], first: int = 0) -> list[str]:
    """Each column's name, numbered if it is blank or repeated."""
    seen: Counter[str] = Counter()
    names = []
    for number, text in enumerate((" ".join(title.split()) for title in titles), first + 1):
        seen[text] += 1
        repeated = f"{text} {seen[text]}" if seen[text] > 1 else text
        names.append(repeated if text else f"Column {number}")
    return names
