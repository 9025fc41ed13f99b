"""Finds the columns of money that were not understood, since any of them may be a cost."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from statistics import median

from index.exchange.basis import basis_of, beside_basis
from index.exchange.columns import LAST, WORDS, role_of, words_of
from index.exchange.meanings import Meanings
from index.exchange.steps import step_label
from index.exchange.values import is_blank
from tussah_core.trade.prices import Price, parse_price
from tussah_core.trade.units import PIECE, SPELLINGS, unit_name

_ROWS = 40
_FIGURE = re.compile(r"\d[\d.,]*")
_CENTS = re.compile(r".*[.,]\d\d")

Amounts = dict[int, Decimal]  # By row.


def unexplained_money(
    meanings: Meanings, columns: Sequence[str], rows: Sequence[Mapping[str, str]]
) -> list[str]:
    """Which of `columns`, which would be specs, hold money that buyers may not be meant to see."""
    rows = rows[:_ROWS]
    prices: Amounts = {}
    for column in reversed(meanings.prices):
        prices |= _amounts(_parsed(column, rows))
    if not prices:
        return []
    found, bare = [], {}
    for column in columns:
        texts = [row[column] for row in rows if not is_blank(row.get(column, ""))]
        words, parsed = words_of(column), _parsed(column, rows)
        if not parsed or 2 * len(parsed) < len(texts) or WORDS["public_money"].search(words):
            continue
        amounts, role = _amounts(parsed), role_of(column)
        if role and role.name == "price":
            is_lower = any(amount < prices.get(at, 0) for at, amount in amounts.items())
            if is_lower and not _is_for_buyers(column, meanings.prices[0]):
                found.append(column)
        elif WORDS["money"].search(words) or all(map(_is_sum, texts)):
            found.append(column)
        elif not (role or _is_measure(words)) and all(map(_FIGURE.fullmatch, texts)):
            bare[column] = amounts
            if _follows(amounts, prices, any(map(_CENTS.fullmatch, texts))):
                found.append(column)
    # A cost and a margin add up to the price, so either gives the other away.
    others = [_amounts(_parsed(column, rows)) for column in (*found, *meanings.ignored)]
    for column, amounts in bare.items():
        rest = {at: prices.get(at, 0) - amount for at, amount in amounts.items()}
        if len(rest) > 1 and rest in (*others, *bare.values()):
            found.append(column)
    return found


def _parsed(column: str, rows: Sequence[Mapping[str, str]]) -> dict[int, Price]:
    cells = ((at, row.get(column, "")) for at, row in enumerate(rows))
    short = ((at, text) for at, text in cells if len(text) < 20 and "%" not in text)
    return {at: price for at, text in short if (price := parse_price(text)).amount}


def _amounts(parsed: Mapping[int, Price]) -> Amounts:
    return {at: price.amount for at, price in parsed.items() if price.amount}


def _is_sum(text: str) -> bool:
    """Whether a cell is an amount with its currency, and no remark that mentions one."""
    return bool(parse_price(text).currency) and not re.search(r"[^\W\d]", beside_basis(text))


def _is_for_buyers(column: str, chosen: str) -> bool:
    """Whether a second price is of a known kind, or the same one in other terms."""
    role = role_of(column)
    if (role and role.rank != LAST) or WORDS["buyers_price"].search(words_of(column)):
        return True
    undated = (re.sub(r"[\W\d]", "", step_label(title)) for title in (column, chosen))
    return next(undated) in ("", next(undated)) or bool(basis_of(column, (), None).unit)


def _is_measure(words: str) -> bool:
    named = SPELLINGS.intersection(re.findall(r"[^\W\d]+", beside_basis(words)))
    has_unit = any(unit_name(word) != PIECE for word in named)  # Money is by the piece too.
    return has_unit or "%" in words or bool(WORDS["attribute"].search(words))


def _follows(amounts: Amounts, prices: Amounts, has_cents: bool) -> bool:
    """Whether figures are a share of each row's price, as a cost is and a size is not."""
    pairs = {(amount, prices[at]) for at, amount in amounts.items() if at in prices}
    shares = [float(amount / price) for amount, price in pairs]
    if not shares or not 0.15 < median(shares) < 1:
        return False
    spread = max(shares) / min(shares)
    if has_cents:
        return spread < 2
    ends = [float(price) for _, price in pairs]
    is_steady = spread < (1.5 if len(pairs) > 2 else 1.15)
    return is_steady and max(ends) / min(ends) > max(1.3, spread**2)
