"""Reads a price that is typed among a query's words: under $20, 300元以下, 400-500 yuan."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from index.search.result import TypedPrice
from tussah_core.text.glossary import glossary
from tussah_core.text.han import HAN, is_han
from tussah_core.text.words import normalize, normalize_in_place
from tussah_core.topic.schema import Topic
from tussah_core.trade.currencies import SIGNS, currency_code
from tussah_core.trade.numerals import POWERS, SPELLED, spelled_number
from tussah_core.trade.units import SPELLINGS, longest_of, unit_name

# How far a price may be from one that is given as "about".
LEEWAY = 0.2
_POWERS = POWERS | {"k": 1000}
_HAS_NUMBER = re.compile(r"[\d十百千万]")
_PHRASE = re.compile(r'(?<!\d)["“”][^"“”]*["“”]')
# The other signs in Latin letters are also words, units or standards: try, ft, din.
_LETTERED = (
    "rmb yuan yen dollars euro euros baht cny usd eur gbp jpy hkd twd aud cad nzd sgd chf inr"
)


class _Patterns(NamedTuple):
    bound: re.Pattern[str]
    measure: re.Pattern[str]
    words: dict[str, frozenset[str]]


def _whole(phrases: Iterable[str]) -> str:
    """Any of the phrases, but not as a part of an English word."""
    return rf"(?:(?<![a-z])|(?![a-z])){longest_of(phrases)}(?:(?![a-z])|(?<![a-z]))"


@cache
def _patterns() -> _Patterns:
    lists = tomllib.loads(Path(__file__).with_name("price_words.toml").read_text("utf-8"))
    words = {name: frozenset().union(*its.values()) for name, its in lists.items()}

    def listed(names: str) -> str:
        return _whole(phrase for name in names.split() for phrase in words[name])

    signs = {sign for sign in SIGNS if not re.fullmatch("[a-zа-я.:-]+", sign)}
    sign = _whole({*signs, *_LETTERED.split(), *words["dollar"], *words["local"]})
    number = (
        r"(?:[0-9]{1,9}(?:,[0-9]{3}){0,3}(?:\.[0-9]{1,4})?(?![.,/]?[0-9])(?:[百千万]|k(?![a-z]))?"
        rf"|{SPELLED})"
    )
    before = listed("below above about below_money above_money")
    bound = (
        rf"(?:(?P<label>{listed('price')}) ?[:在]? ?)?"
        rf"(?:(?P<between>between) |(?P<before>{before}) ?"
        r"|(?<![a-z0-9.,/:-]))"
        rf"(?:(?P<sign>{sign}) ?)?(?P<low>{number})"
        rf"(?:(?: ?(?P<middle>{sign}))? ?(?:[-~–—〜至到]|to|\.\.|(?(between)and|(?!))) ?"
        rf"(?:{sign} ?)?(?P<high>{number}))?"
        rf"(?: ?(?P<name>{sign}))?"
        rf"(?: ?(?:/|per |a |每|一)(?P<unit>{_whole(SPELLINGS)}))?"
        rf"(?: ?(?P<after>{listed('or_less or_more or_so')})(?!(?<=[^以之][内起])[{HAN}])|之间)?的?"
    )
    measures = _whole({*SPELLINGS, *words["measure"], "%", "°", "'", "*", "×", "mm"})
    return _Patterns(re.compile(bound), re.compile(f"[ -]?{measures}|[a-z{HAN}]"), words)


def _amount(text: str) -> float:
    """1,280 or 1.5k or 两百五."""
    if text[0].isdecimal():
        return float(text.rstrip("百千万k").replace(",", "")) * _POWERS.get(text[-1], 1)
    return spelled_number(text)


class PriceReader:
    def __init__(self, topic: Topic) -> None:
        fields = topic.fields.items()
        labels = [word for row in glossary().labels for words in row for word in words]
        labels += [label for name, field in fields for label in (name, *field.labels)]
        self._labels = tuple(map(normalize, labels))
        names = (name for _, field in fields for name in (field.unit, *field.unit_names) if name)
        self._units = tuple(map(normalize, names))

    def read(self, query: str, local: str | None) -> TypedPrice | None:
        """`local` is the currency that a shared sign such as $ or 元 stands for, if it can."""
        if not _HAS_NUMBER.search(query):
            return None
        query = unicodedata.normalize("NFKC", query)
        text = _PHRASE.sub(lambda phrase: "\0" * len(phrase[0]), normalize_in_place(query))
        lows, highs, currency, unit, rest, done = [], [], None, None, [], 0
        for found in _patterns().bound.finditer(text):
            sign = found["name"] or found["middle"] or found["sign"]
            low, high = _bounds(found, is_money := bool(sign or found["label"]))
            if (low, high) == (None, None) or text[: found.start()].endswith(("-", ":")):
                continue
            if not is_money and self._is_measure(found):
                continue
            its = _currency(sign, local) if sign else None
            if its and currency and its != currency:
                continue
            currency, unit = its or currency, unit_name(found["unit"]) if found["unit"] else unit
            lows += [] if low is None else [low]
            highs += [] if high is None else [high]
            rest.append(query[done : found.start()])
            done = found.end()
        if not done:
            return None
        words = " ".join(" ".join([*rest, query[done:]]).split())
        return TypedPrice(max(lows, default=None), min(highs, default=None), currency, unit, words)

    def _is_measure(self, found: re.Match[str]) -> bool:
        """Whether a bare number is of something else: under 5 kg, 门幅140以上."""
        before, after = found.string[: found.start()].rstrip(), found.string[found.end() :]
        if not found["low"][0].isdecimal() and len(found["low"]) == 1:
            return True
        labels = (label for label in self._labels if before.endswith(label))
        if any(not before[: -len(label)][-1:].isalpha() or not label.isascii() for label in labels):
            return True
        return not (found["after"] or found[0].endswith("的")) and bool(
            _patterns().measure.match(after) or after.lstrip().startswith(self._units)
        )


def _bounds(found: re.Match[str], is_money: bool) -> tuple[float | None, float | None]:
    amount, words = _amount(found["low"]), _patterns().words

    def says(before: str, after: str) -> bool:
        # After a bare number, only a Chinese word is clear enough: not in "13 max" or 20起.
        if (cue := found["after"]) in words[after] and (is_money or (is_han(cue) and len(cue) > 1)):
            return True
        cue = found["before"] or found["label"]
        return cue in words[before] or (is_money and cue in words.get(f"{before}_money", ()))

    if found["high"]:
        other = _amount(found["high"])
        # In 1-2万 the power is shared, and in 8000-1.2万 it is not.
        if (power := _POWERS.get(found["high"][-1], 1)) * amount <= other:
            amount *= power
        is_range = is_money or found["between"]
        return (min(amount, other), max(amount, other)) if is_range else (None, None)
    if says("about", "or_so"):
        return round(amount * (1 - LEEWAY), 6), round(amount * (1 + LEEWAY), 6)
    if says("above", "or_more"):
        return amount, None
    return None, amount if says("below", "or_less") else None


def _currency(sign: str, local: str | None) -> str | None:
    words = _patterns().words
    return (
        local
        if sign in words["local"]
        else currency_code("$" if sign in words["dollar"] else sign, local)
    )
