"""Decides what each column of one table means, from its header, its values and the user's word."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Literal

from index.exchange import checksums, values
from index.exchange.basis import basis_of
from index.exchange.columns import (
    IGNORE,
    LAST,
    PRICE_WORD,
    SAMPLE,
    SPEC,
    WORDS,
    is_cost,
    role_of,
    words_of,
)
from index.exchange.steps import PriceStep, quantity_in, step_label
from tussah_core.trade.currencies import SIGNS, currency_code
from tussah_core.trade.prices import parse_price

Samples = Mapping[str, Sequence[str]]  # Some of each column's values, without the blank ones.
LeftOut = Literal["hidden", "cost", "money"]

_CHOSEN = ("price", "item", "model", "row_number", "quantity")  # Not by header alone.
_CODE = re.compile(r"(?=.*\d)[A-Za-z\d][A-Za-z\d./#_-]*")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_DATE = re.compile(
    r"(?<!\d)(?P<year>20[1-9]\d)(?:[-./](?P<month>\d\d?))?(?!\d)年?|"
    rf"(?P<han>\d\d?)月份?(?:(?P<day>\d\d?)日)?|\b(?P<name>{'|'.join(_MONTHS)})"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
)
_AMOUNT = re.compile(r"[¥￥$€£]?\d[\d.,]{0,8}")
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(slots=True, eq=False)
class Meanings:
    roles: dict[str, str] = field(default_factory=dict)  # The column that has each.
    steps: list[PriceStep] = field(default_factory=list)
    usual_price: str | None = None  # For rows in which the column of offers is blank.
    ignored: dict[str, LeftOut | None] = field(default_factory=dict)
    unproven: list[str] = field(default_factory=list)  # Specs that were empty in the first rows.
    guessed_name: bool = False
    guessed_price: bool = False  # No header says price, or several do and none plainly.

    @property
    def prices(self) -> list[str]:
        if self.steps:
            return [step.column for step in self.steps]
        return [column for column in (self.roles.get("price"), self.usual_price) if column]

    def of(self, column: str) -> str:
        if column in self.ignored:
            return IGNORE
        if column in self.prices or any(column == step.label_column for step in self.steps):
            return "price"
        return next((role for role, held in self.roles.items() if held == column), SPEC)


def find_meanings(
    samples: Samples,
    hidden: Collection[str] = (),
    mapping: Mapping[str, str] | None = None,
    under: Mapping[str, str] | None = None,
    guess: bool = False,
    of_prices: bool = False,
) -> Meanings:
    """`under` has the lower titles of the columns that share an upper one, such as 单价.

    `of_prices` is for a table whose title says that it holds prices.
    """
    left_out: dict[str, LeftOut | None] = {c: "cost" for c in samples if is_cost(c)}
    left_out |= dict.fromkeys(hidden, "hidden")
    if checksums.COLUMN in samples:  # These two tie a row of our own export to its record.
        left_out = {c: why for c, why in left_out.items() if c not in ("id", checksums.COLUMN)}
    shown = {column: texts for column, texts in samples.items() if column not in left_out}
    ours = _by_headers(shown, under or {}, {}, guess, of_prices)
    ours.ignored |= left_out
    asked = {column: meaning for column, meaning in (mapping or {}).items() if column in samples}
    # A form sends every column's meaning, changed or not.
    changed = {column: meaning for column, meaning in asked.items() if meaning != ours.of(column)}
    if not changed:
        return ours
    taken = {c for c, meaning in asked.items() if c in changed or meaning in (SPEC, IGNORE)}
    given = {meaning: c for c, meaning in changed.items() if meaning not in (SPEC, IGNORE)}
    rest = {column: texts for column, texts in shown.items() if column not in taken}
    theirs = _by_headers(rest, under or {}, given, guess, of_prices)
    theirs.ignored |= {column: None for column, meaning in asked.items() if meaning == IGNORE}
    theirs.ignored |= {column: why for column, why in left_out.items() if column not in changed}
    return theirs


def _by_headers(
    samples: Samples, under: Mapping[str, str], given: dict[str, str], guess: bool, of_prices: bool
) -> Meanings:
    found: dict[str, list[str]] = {}
    known = [(role, column) for column in samples if (role := role_of(column))]
    # A publisher puts its main column first.
    for role, column in sorted(known, key=lambda pair: 0 if guess else pair[0].rank):
        if role.name in ("sku", "item") and _counts_rows(samples[column]) and len(known) > 2:
            found.setdefault("row_number", []).append(column)
        elif role.rank < 2 or _fits(role.name, samples[column]):
            found.setdefault(role.name, []).append(column)
    if not guess:
        _by_values(found, samples)
    meanings = Meanings()
    for column in found.get("row_number", ()):
        if _is_numeric(samples[column]) and all(len(text) < 6 for text in samples[column]):
            meanings.ignored[column] = None
    if "price" not in given:
        _choose_prices(meanings, found.get("price", []), samples, under, guess)
        if of_prices and not meanings.prices and (grid := _grid(samples)):
            _choose_prices(meanings, grid, samples, dict(zip(grid, grid, strict=True)), guess)
    counts = {step.label_column for step in meanings.steps}
    for part, (column, *_) in found.items():
        if part not in _CHOSEN and column not in counts:
            meanings.roles[part] = column
    meanings.roles |= given
    if "name" not in meanings.roles:
        _choose_name(meanings, found, samples, guess)
    if "name" not in meanings.roles.keys() - given.keys() or "sku" in meanings.roles:
        return meanings
    items = (c for c in found.get("item", ()) if meanings.of(c) == SPEC and _is_coded(samples[c]))
    if code := next(items, None):
        meanings.roles["sku"] = code
    return meanings


def _by_values(found: dict[str, list[str]], samples: Samples) -> None:
    """A column with an unknown header may show by its values that it holds prices or currencies."""
    money = []
    for column, texts in samples.items():
        is_other = (
            role_of(column) or quantity_in(column) or WORDS["not_price"].search(words_of(column))
        )
        if is_other or not texts:
            continue
        if "currency" not in found and all(text.lower() in SIGNS and text != "R" for text in texts):
            found["currency"] = [column]
        elif "price" not in found and all(len(t) < 20 and parse_price(t).currency for t in texts):
            money.append(column)
    if money:  # The highest, since a lower one may be what the seller paid.
        found["price"] = [max(money, key=lambda one: parse_price(samples[one][0]).amount or 0)]


def _grid(samples: Samples) -> list[str]:
    """The last run of columns of figures, if they are titled only by a grade or a size."""

    def is_cell(column: str) -> bool:
        words, texts = words_of(column), samples[column]
        if role_of(column) or any(WORDS[kind].search(words) for kind in ("attribute", "not_price")):
            return False
        return "%" not in words and bool(texts) and all(map(_AMOUNT.fullmatch, texts))

    runs = [list(run) for is_grid, run in groupby(list(samples)[1:], is_cell) if is_grid]
    return runs[-1] if runs and len(runs[-1]) > 1 else []


def _fits(role: str, texts: Sequence[str]) -> bool:
    """Whether values bear out a header that might mean something else, as Rate might."""
    if role == "price":
        good = sum(map(is_price, texts))
    elif role == "min_order":
        good = sum(any(map(str.isdigit, text)) for text in texts)
    elif role == "currency":
        good = sum(bool(currency_code(text)) for text in texts)
    else:
        return role != "unit" or not (texts and _is_numeric(texts))
    return good * 3 >= len(texts)


def is_price(text: str) -> bool:
    price = parse_price(text.removesuffix("/-"))
    return price.amount is not None or price.negotiable or bool(values.NO_PRICE.fullmatch(text))


def _is_numeric(texts: Sequence[str]) -> bool:
    return 2 * sum(text.rstrip(".、").replace(".", "").isdecimal() for text in texts) >= len(texts)


def _counts_rows(texts: Sequence[str]) -> bool:
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 4 and text[0] != "0"]
    in_turn = all(after in (before + 1, 1) for before, after in pairwise(numbers))
    return len(numbers) == len(texts) and numbers[:2] == [1, 2] and in_turn


def _is_coded(texts: Sequence[str]) -> bool:
    return bool(texts) and all(map(_CODE.fullmatch, texts))


def _choose_prices(
    meanings: Meanings, titled: list[str], samples: Samples, under: Mapping[str, str], guess: bool
) -> None:
    def rank(column: str) -> int:
        return role.rank if (role := role_of(column)) else LAST

    if guess:
        titled = sorted(titled, key=lambda column: (rank(column) > 0, rank(column) > SAMPLE))
    # An empty column of offers may be filled further down.
    titled = [c for c in titled if samples[c] or not rank(c)] or titled
    # What one sample costs is no step of an order.
    meanings.steps = _steps([c for c in titled if rank(c) != SAMPLE], samples, under)
    if meanings.steps:
        meanings.roles["price"] = meanings.steps[0].column
    elif titled:
        meanings.roles["price"] = _latest(titled)
        is_open = len(titled) > 1 and rank(titled[0]) in (rank(titled[1]), LAST)
        meanings.guessed_price = is_open or not role_of(titled[0])
        if not rank(titled[0]):
            meanings.usual_price = next(filter(rank, titled), None)


def _latest(titled: list[str]) -> str:
    """The first column, or the latest of those whose headers differ from it only by a date."""
    dates = {column: _date_in(column) for column in titled}
    alike = [column for column in titled if dates[column][0] == dates[titled[0]][0]]
    latest = max(alike, key=lambda column: dates[column][1])
    # Beside December, January is next year's.
    months = {dates[column][1][1]: column for column in alike if not dates[column][1][0]}
    return months[max(m for m in months if m < 7)] if {1, 12} <= months.keys() else latest


def _date_in(header: str) -> tuple[str, tuple[int, int, int]]:
    """A header's other words, and its year, month and day, with 0 for what it lacks."""
    words, date = words_of(header), [0, 0, 0]
    for found in _DATE.finditer(words):
        named = found["name"] and _MONTHS.index(found["name"]) + 1
        month = found["month"] or found["han"] or named
        parts = (found["year"], month, found["day"])
        date = [int(new or old) for new, old in zip(parts, date, strict=True)]
    return re.sub(r"\W", "", _DATE.sub("", words)), (date[0], date[1], date[2])


def _steps(titled: list[str], samples: Samples, under: Mapping[str, str]) -> list[PriceStep]:
    paired = [
        PriceStep(price, "", count)
        for count, price in pairwise(samples)
        if price in titled and (role := role_of(re.sub(r" \d$", "", count)))
        if role.name in ("quantity", "min_order")
    ]
    if len(paired) > 1:
        return paired
    sizes = {
        column: size
        for column, texts in samples.items()
        if (size := quantity_in(under.get(column, column))) and _fits("price", texts)
        if size.unit or size.is_span or column in under or re.search("(?i)moq|qty|起订", column)
    }
    if sizes and not sizes.keys() & titled:
        # Beside a price, a column such as 10-20cm is something else.
        is_open = any(size.is_span and not size.most for size in sizes.values())
        if titled and is_open:
            return [PriceStep(titled[0], ""), *(PriceStep(column, column) for column in sizes)]
        sizes = {} if titled else sizes
    has_base = len(titled) > 1 and not step_label(titled[0]) and titled[0] not in under
    if has_base and sizes and all(size.is_span for size in sizes.values()):
        return [
            PriceStep(titled[0], ""),
            *(PriceStep(column, step_label(column)) for column in sizes),
        ]
    if len(sizes) > 1:
        return [PriceStep(column, under.get(column) or step_label(column)) for column in sizes]
    if titled and not any(PRICE_WORD.search(words_of(column)) for column in titled):
        # 一级(元/斤) and 二级(元/斤) are two variants.
        under = {column: re.split("[(（]", column)[0].strip() for column in titled} | dict(under)
    options = [
        PriceStep(c, under[c]) for c in samples if c in titled and _is_option(under.get(c, ""))
    ]
    return options if len(options) > 1 and titled[0] in under else []


def _is_option(label: str) -> bool:
    """Whether a title under 单价 names a variant, and not a currency or terms of sale."""
    is_terms = role_of(label) or WORDS["price_terms"].search(words_of(label))
    return bool(label) and not (is_terms or basis_of(label, (), None).currency)


def _choose_name(
    meanings: Meanings, found: dict[str, list[str]], samples: Samples, guess: bool
) -> None:
    """Where no header says "name", the column that comes closest."""
    items, roles = found.get("item", []), meanings.roles
    named = [column for column in items if not _is_coded(samples[column])]
    if "price" in roles:
        worded = [
            column
            for column, texts in samples.items()
            if not (guess or role_of(column)) and meanings.of(column) == SPEC
            if 2 * sum(map(bool, map(_WORD.search, texts))) > len(texts)
        ]
        unknown = [column for column in worded if not WORDS["attribute"].search(words_of(column))]
        named += [*found.get("text", ()), *items]
        named += [c for c in samples if c in unknown or c in found.get("model", ())]
        named += [*found.get("sku", ()), *worded]
    if name := next(iter(named or items), None):
        meanings.guessed_name = name not in (*items, *found.get("text", ()))
        roles["name"] = name
        if roles.get("text") == name:
            del roles["text"]
