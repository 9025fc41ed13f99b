"""Finds the columns that may hold money and were not understood: a cost, a margin or a debt.

Money can stand under any header, so figures are shown to the public only on evidence that they are
something else. That is a header which names a measure, a count or a code, or values that are codes.
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

from index.exchange.basis import basis_of, beside_basis
from index.exchange.columns import LAST, WORDS, role_of, words_of
from index.exchange.meanings import Meanings
from index.exchange.steps import step_label
from index.exchange.values import is_blank
from index.facets.labels import glossary_row, meaning_of
from tussah_core.trade.prices import Price, parse_price, tidy
from tussah_core.trade.units import PIECE, SPELLINGS, any_word, unit_name

# As accounts write them too: -1 200.50, (1,200), 1.2万 and 300 CR.
_FIGURE = re.compile(r"[-−+(]?\d(?:[\d.,']| (?=\d{3}\b))*(?:\)|/?-| ?(?:[万千亿]|[cd]r))?", re.I)
# A barcode or a part's number is longer than any sum, or starts with a zero.
_CODE = re.compile(r"\d{9,}|0\d+|(?:19|20)\d\d\.\d\d?\.\d\d?")
_PER_UNIT = re.compile(rf"(?:\bper |每|/ ?){any_word(SPELLINGS)}")

Amounts = dict[int, Decimal]  # By row.


def unexplained_money(
    meanings: Meanings, columns: Sequence[str], rows: Sequence[Mapping[str, str]]
) -> list[str]:
    """Which of `columns`, which would be specs, hold money that buyers may not be meant to see."""
    prices: Amounts = {}
    for column in reversed(meanings.prices):
        prices |= _amounts(_parsed(column, rows))
    found = []
    for column in columns:
        texts = [row[column] for row in rows if not is_blank(row.get(column, ""))]
        role = role_of(column)
        if role and role.name == "price":
            amounts = _amounts(_parsed(column, rows))
            is_lower = any(amount < prices.get(at, 0) for at, amount in amounts.items())
            is_open = is_lower and not WORDS["public_money"].search(words_of(column))
            if is_open and not _is_for_buyers(column, meanings.prices[0]):
                found.append(column)
        # An account may say "paid" in most rows.
        elif 3 * sum(may_be_money(column, text) for text in texts) >= max(len(texts), 1):
            found.append(column)
    return found


def may_be_money(column: str, text: str) -> bool:
    if not text or len(text) >= 20 or WORDS["public_money"].search(words := words_of(column)):
        return False
    if not _FIGURE.fullmatch(text := tidy(text)):
        is_named = WORDS["money"].search(words) and "%" not in text and parse_price(text).amount
        return bool(is_named) or _is_sum(text)
    if WORDS["money"].search(words):
        return True
    return not (_CODE.fullmatch(text) or _explains(column, text.isdecimal()))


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


@lru_cache(maxsize=4096)
def _explains(header: str, is_whole: bool) -> bool:
    """Whether a header says what its figures are. Its last word decides, as in Customer balance."""
    words = words_of(header)
    if role_of(header) or glossary_row(meaning_of(header)):
        return True
    if WORDS["accounts"].search(words):
        return False
    if "%" in words or WORDS["measures"].search(words):
        return True
    named = SPELLINGS.intersection(re.findall(r"[^\W\d]+", _PER_UNIT.sub(" ", words)))
    # Money is by the piece too, and "in" is seldom inches unless it is a note in brackets.
    if any(unit_name(word) != PIECE for word in named if word != "in" or "(in" in words):
        return True
    subject = re.split(r"[(\[【/]| (?:per|of|in) ", words)[0].strip(" .:0123456789")
    return bool(WORDS["figures"].search(subject) or (is_whole and WORDS["counts"].search(subject)))
