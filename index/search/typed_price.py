"""Reads a price that is typed among a query's words: under $20, 300元以下, 400-500 yuan."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import rjieba

from index.search.result import TypedPrice
from tussah_core.text.glossary import glossary
from tussah_core.text.han import HAN, is_han
from tussah_core.text.words import normalize, normalize_in_place
from tussah_core.topic.rates import sale_unit
from tussah_core.topic.schema import Topic
from tussah_core.trade.currencies import SIGNS, currency_code
from tussah_core.trade.numerals import DIGITS, POWERS, SPELLED, spelled_number
from tussah_core.trade.units import SPELLINGS, longest_of

# How far a price may be from one that is given as "about".
LEEWAY = 0.2
_ADULT, _OLDEST = 18, 99
_LAST_WORD = re.compile(r"\b([a-z]+)(?:['’]s?)?[ ,(]*$")
_POWERS = POWERS | {"k": 1000}
_HAS_NUMBER = re.compile(r"[\d十百千万]")
_PHRASE = re.compile(r'(?<!\d)["“”][^"“”]*["“”]')
_IN = re.compile(" in ([a-z]+)")
# Without a currency, only these cues may follow a price: not those of "13 max" or 20起.
_CLEAR = re.compile(f"or less|or cheaper|[{HAN}]{{2}}")
_JOINED = re.compile(f"[a-z{HAN}]")
# A plural or an abbreviation.
_COUNTED = re.compile(r" (?:[a-z]+[^\Wsu]s|[b-df-hj-np-tv-xz]{1,3})(?![a-z])")
_BEFORE, _AFTER = "below above about below_money above_money", "or_less or_more or_so"
_DASHES = (*"-~–—〜至到", "to", "..")
# The other signs in Latin letters are also words, units or standards: try, ft, din.
_LETTERED = (
    "rmb yuan yen dollars euro euros baht cny usd eur gbp jpy hkd twd aud cad nzd sgd chf inr"
)


class _Patterns(NamedTuple):
    bound: re.Pattern[str]
    # Something that every bound has. It is far quicker to look for.
    cue: re.Pattern[str]
    words: dict[str, frozenset[str]]


def _whole(phrases: Iterable[str]) -> str:
    """Any of the phrases, but not as a part of an English word."""
    return rf"(?:(?:(?<![a-z])|(?![a-z])){longest_of(phrases)}(?:(?![a-z])|(?<![a-z])))"


@cache
def _patterns() -> _Patterns:
    lists = tomllib.loads(Path(__file__).with_name("price_words.toml").read_text("utf-8"))
    words = {name: frozenset().union(*its.values()) for name, its in lists.items()}

    def listed(names: str) -> str:
        return _whole(phrase for name in names.split() for phrase in words[name])

    signs = {sign for sign in SIGNS if not re.fullmatch("[a-zа-я.:-]+", sign)}
    signs |= {*_LETTERED.split(), *words["dollar"], *words["local"]}
    # One character before a number ends another word: 菜刀300以下 is not in dollars.
    sign, first_sign = _whole(signs), _whole(s for s in signs if len(s) > 1 or not is_han(s))
    number = (
        r"(?:[0-9]{1,9}(?:,[0-9]{3}){0,3}(?:\.[0-9]{1,4})?(?![.,]?[0-9]| 000)(?(sign)|(?!/[0-9]))"
        rf"(?:[百千万](?:[0-9](?![0-9]))?|k(?![a-z]))?"
        rf"|(?<![{''.join(DIGITS)}])(?:{SPELLED}))"
    )
    unit = rf"(?:[0-9]{{1,4}} ?)?{_whole(SPELLINGS)}"
    bound = (
        rf"(?:每(?P<unit_before>{unit}) ?)?"
        rf"(?:(?P<label>{listed('price')}) ?{listed('link')}? ?)?"
        rf"(?:(?P<between>between) |(?:(?P<not>{listed('not')}) ?)?(?P<before>{listed(_BEFORE)}) ?"
        r"|(?(label)|(?<![a-z0-9.,/:*×-])))"
        rf"(?:(?P<sign>{first_sign}) ?)?(?P<low>{number})"
        rf"(?:(?: ?(?P<middle>{sign}))? ?(?:{longest_of(_DASHES)}|(?(between)and|(?!))) ?"
        rf"(?:{sign} ?)?(?P<high>{number}))?"
        rf"(?: ?(?P<name>{sign}))?"
        rf"(?: ?(?:/ ?|per |a |每|一|(?=each))(?P<unit>{unit}))?"
        rf"(?: ?(?P<after>{listed(_AFTER)})(?!(?<=[^以之][内起])[{HAN}])|之间)?"
        rf"(?: ?[/每](?P<unit_after>{unit}))?的?"
    )
    cues = [cue for name in f"{_BEFORE} {_AFTER} price".split() for cue in words[name]]
    cue = longest_of([*cues, *_DASHES, "between"])
    return _Patterns(re.compile(bound), re.compile(cue), words)


def _amount(text: str) -> float:
    """1,280 or 1.5k or 1千5 or 两百五."""
    if parts := re.fullmatch(r"([\d.,]+)(\D?)(\d?)", text):
        whole, tenths = float(parts[1].replace(",", "")), int(parts[3] or 0)
        return round((whole + tenths / 10) * _POWERS.get(parts[2], 1), 6)
    return spelled_number(text)


def _masked(text: str) -> str:
    """Without what only looks like a price's words: a quotation, or the 约 of 简约."""
    text = _PHRASE.sub(lambda phrase: "\0" * len(phrase[0]), text)
    return re.sub("[^大]约", lambda two: "\0\0" if rjieba.has_word(two[0]) else two[0], text)


class TypedPriceReader:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic

    @cached_property
    def _measures(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        """What stands before a number that is a measure, and what stands after one."""
        words = _patterns().words
        labels = [word for row in glossary().measures for its in row for word in its]
        units = [*SPELLINGS, *words["measure"], *"%°'*×"]
        for name, field in self._topic.fields.items():
            if field.unit:
                labels += [name, *field.labels]
                units += [field.unit, *field.unit_names]
        label = _whole(map(normalize, [*labels, *words["counted"]]))
        unit = _whole(normalize(unit) + plural for unit in units for plural in ("", "s"))
        # After a number, a label with more to come begins a wish of its own: under 300 size 8.
        return re.compile(f"{label}(?: ?{_whole(words['link'])})? *$"), re.compile(
            f"[ -]?{unit}| {label}$"
        )

    def read(self, query: str, local: str | None) -> TypedPrice | None:
        """`local` is the currency that a shared sign such as $ or 元 stands for, if it can."""
        if not _HAS_NUMBER.search(query):
            return None
        query = unicodedata.normalize("NFKC", query)
        if not _patterns().cue.search(text := normalize_in_place(query)):
            return None
        text = _masked(text)
        lows, highs, currency, unit, rest, done = [], [], None, None, [], 0
        for found in _patterns().bound.finditer(text):
            sign = found["name"] or found["middle"] or found["sign"]
            per = found["unit"] or found["unit_before"] or found["unit_after"]
            is_money = bool(sign or found["label"])
            low, high = _bounds(found, is_money)
            if (low, high) == (None, None) or text[: found.start()].endswith(("-", ":")):
                continue
            if not sign and self._is_measure(found):
                continue
            if not (is_money or per) and _is_age(found, is_from=low is not None):
                continue
            its = _currency(sign, local) if sign else None
            if its and currency and its != currency:
                continue
            currency, unit = its or currency, sale_unit(per) if per else unit
            lows += [] if low is None else [low]
            highs += [] if high is None else [high]
            rest.append(query[done : found.start()])
            done = found.end()
        if not done:
            return None
        words = " ".join(" ".join([*rest, query[done:]]).split())
        return TypedPrice(max(lows, default=None), min(highs, default=None), currency, unit, words)

    def _is_measure(self, found: re.Match[str]) -> bool:
        """Whether a number with no currency is of something else: under 5 kg, 门幅140以上."""
        before, after = found.string[: found.start()], found.string[found.end() :]
        if not found["low"][0].isdecimal() and len(found["low"]) == 1:
            return True
        label, unit = self._measures
        if not found["label"] and label.search(before):
            return True
        if found.end() > max(found.end("low"), found.end("high")):
            return False  # The number is followed by the price's own words.
        if preposition := _IN.match(after):
            return preposition[1] in _patterns().words["measure"]  # 30 in wide, or in stock.
        if unit.match(after):
            return True
        if found["label"]:
            return False
        # After the product's name, a plural or an abbreviation is what the number counts.
        return bool(_JOINED.match(after) or (before.strip() and _COUNTED.match(after)))


def _bounds(found: re.Match[str], is_money: bool) -> tuple[float | None, float | None]:
    amount, words = _amount(found["low"]), _patterns().words

    def says(before: str, after: str) -> bool:
        if (cue := found["after"]) in words[after] and (is_money or _CLEAR.match(cue)):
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
        return (None, amount) if found["not"] else (amount, None)
    if says("below", "or_less"):
        return (amount, None) if found["not"] else (None, amount)
    return None, None


def _is_age(found: re.Match[str], is_from: bool) -> bool:
    """Kids under 5 and women over 50 are ages, but gifts for women under 50 have a budget."""
    who, words = _LAST_WORD.search(found.string, 0, found.start()), _patterns().words
    top = found["high"] or found["low"]
    if "cheap" in found[0] or not who or not top.isdecimal():
        return False
    names = {who[1], who[1].removesuffix("s")}
    if names & words["children"]:
        return int(top) <= _ADULT
    return bool(names & words["adults"]) and is_from and _ADULT <= int(top) <= _OLDEST


def _currency(sign: str, local: str | None) -> str | None:
    words = _patterns().words
    return (
        local
        if sign in words["local"]
        else currency_code("$" if sign in words["dollar"] else sign, local)
    )
