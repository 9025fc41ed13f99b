"""What one price buys: a unit that a text states, or the size of a pack."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from tussah_core.trade.prices import FRACTIONS, parse_number, tidy
from tussah_core.trade.units import (
    PIECE,
    SPELLINGS,
    longest_of,
    measured,
    multiple,
    spellings_of,
    unit_name,
)
from tussah_core.trade.words import trade_words

MAX_PROSE = 3000  # Characters of a description that are read.

# How likely an amount in each unit is a pack's size, before other evidence. At 1, it is.
_PACK_WEIGHTS = {"g": 1.0, "cm": 0.25} | dict.fromkeys(
    "kg lb oz jin liang ml l m yd ft".split(), 0.5
)
_UNITS = longest_of(spellings_of(*_PACK_WEIGHTS, "t", "m2", "ft2", "m3"))
_MEASURE = re.compile(
    r"(?:(?<![\d.,/a-z])(?:(?P<packs>\d{1,3}) ?[x×*] ?)?"
    rf"(?:(?P<fraction>{longest_of(FRACTIONS)})|(?P<count>\d{{1,5}}(?:[.,]\d{{1,3}})?))[ -]?"
    rf"|(?<![a-zа-я\d'’]))(?P<unit>{_UNITS})(?:(?=ware)|(?!(?<=[a-zа-я])[a-zß-ɏа-я\d]))"
    r"(?: ?[x×*] ?(?P<times>\d{1,3})(?![\d.]| ?(?:[a-z\"”]|厘?米)))?"
)
# A unit of one letter without a figure, which is not an initial or the start of "t-shirt".
_LONE_LETTER = re.compile(r"(?:(?<=/)|(?<=/ |[=\d] )|(?<=per |pro | je ))\w(?![-&'’])")
_RANGE_START = re.compile(r"\d ?[a-z]{0,3} ?(?:[-~–+]|to) ?$")
_RANGE_END = re.compile(r" ?(?:[-~–+]|to) ?\d+ ?(?:k?g|ml|l|m)\b")
_SENTENCE_END = re.compile(r"[\n。;!?|]|\.(?!\d)")
_GOODS = {"mass": "by_weight", "volume": "by_weight", "length": "by_length"}


class _Measure(NamedTuple):
    amount: Decimal | None
    unit: str
    before: str
    after: str
    packs: int  # As in 3 x 100 g.

    @property
    def name(self) -> str:
        return multiple((self.amount or Decimal(1)) * self.packs, self.unit)

    def stands_in(self, phrases: str) -> bool:
        return bool(trade_words(phrases).search(f"{self.before[-50:]}@{self.after[:20]}"))


def _measures(text: str) -> Iterator[_Measure]:
    text = tidy(text).lower().replace("@", " ")
    for match in _MEASURE.finditer(text):
        if (
            len(match["unit"]) == 1
            and match["unit"].isascii()
            and not match["count"]
            and not _LONE_LETTER.match(text, match.start("unit"))
        ):
            continue
        count = parse_number(match["count"]) if match["count"] else None
        unit = unit_name(match["unit"])
        # With a length, `x` joins the sides of a rectangle.
        packs = int(match["packs"] or match["times"] or 1)
        if count != 0 and (packs == 1 or (packs and measured(unit) != "length")):
            count = count or FRACTIONS.get(match["fraction"])
            yield _Measure(count, unit, text[: match.start()], text[match.end() :], packs)


def is_sample(option: str) -> bool:
    option = option.lower()
    alone = trade_words("sample_alone").search(option)
    if alone and not re.match(r"[ -]?[^\W\d]{3}", option[alone.end() :]):
        return True
    return bool(trade_words("sample").search(option))


def named_unit(text: str) -> str | None:
    """The unit that a name or an option states, as in "Silk by the yard"."""
    for measure in _measures(text):
        # In "80 g per metre" it is part of another measure.
        is_rate = re.search(r"\d ?(?:g|gr|grams?|oz|克) ?(?:per|pro|每) ?$", measure.before)
        if not is_rate and any(map(measure.stands_in, ("priced_per", "sold_by", "per"))):
            return measure.name
    return PIECE if trade_words("piece").search(text.lower()) else None


def cut_length(option: str, label: str, name: str) -> str | None:
    """The length that an option offers, if it says no more than "Yard" or "3 metres"."""
    measure = next(_measures(option), None)
    if not measure or measure.unit not in ("m", "yd") or measure.before or not _ends(measure):
        return None
    # Sizes are abbreviated, as in "1.5 m", and a cut is spelled out.
    spelled = re.search(r"[^\W\d]{2}", option) or measure.unit == "yd"
    is_size = measure._replace(before=f"{label.lower()} ").stands_in("dimension")
    is_cut = spelled and not is_size and _goods_weight("length", name.lower(), "") > -1
    return measure.name if is_cut else None


def said_unit(prose: str) -> str | None:
    """The unit that a sentence gives for the price, or else for the sale."""
    sold_by = None
    for sentence in _SENTENCE_END.split(prose[:MAX_PROSE]):
        for measure in _measures(sentence):
            if trade_words("other_subject").search(measure.before):
                break
            if measure.stands_in("priced_per") and not re.match(r"\W{0,3}[$€£¥]", measure.after):
                return measure.name
            opens = trade_words("per").fullmatch(f"{measure.before.lstrip('(')}@")
            if not sold_by and (measure.stands_in("sold_by") or (opens and _ends(measure))):
                sold_by = measure.name
    return sold_by


def _ends(measure: _Measure) -> bool:
    return not measure.after.strip(" )") or measure.after.startswith((" -", ",", " ("))


def labelled_unit(pairs: Iterable[tuple[str, str]]) -> str | None:
    """The unit in a spec or an option such as "Sold by: metre"."""
    for label, value in pairs:
        if trade_words("unit_label").fullmatch(label.lower().strip(" :")):
            if measure := next(_measures(value), None):
                return measure.name
            if value.lower() in SPELLINGS:
                return unit_name(value)
    return None


def pack_size(
    text: str, name: str, context: str = "", label: str = "", sold_by: str | None = None
) -> str | None:
    """The amount in a text, if the evidence says that it is how much a pack holds.

    `name` is the product's, `context` is whatever else says what the goods are, `label` is the
    text's own, and `sold_by` is the unit that the product is known to be sold by.
    """
    label = label.lower()
    weights: dict[str, float] = {}
    for measure in _measures(text):
        if measure.amount and measure.unit in _PACK_WEIGHTS:
            kind = measured(measure.unit)
            labelled = measure._replace(before=f"{label} {measure.before}".lstrip())
            is_amount = bool(trade_words("amount_label").search(label))
            # A long cut is given in metres, so many centimetres are a width.
            is_wide = measure.amount > 80 and measure.amount != 100 and not is_amount
            weights[measure.name] = (
                _PACK_WEIGHTS[measure.unit]
                + _goods_weight(kind, name.lower(), context.lower())
                + 1.0 * labelled.stands_in("pack")
                + 1.0 * bool(trade_words("contents_label").search(label))
                + 0.5 * (measure.packs > 1)
                + 0.25 * is_amount
                + (0 if not sold_by else 0.5 if measured(sold_by) == kind else -1)
                - 0.5 * bool(re.search(r"(?<!\d)(?:[2-68]|16|32|64|128|256|512)G", text))  # Bytes.
                - 0.5 * (measure.unit == "cm" and (is_wide or not label))
                - 3.0 * (labelled.stands_in("dimension") or _is_span(measure))
            )
    best = max(weights, key=weights.__getitem__, default=None)
    return best if best and weights[best] >= 1 else None


def _is_span(measure: _Measure) -> bool:
    """Whether an amount is one end of a range, or one side of a rectangle."""
    if _RANGE_START.search(measure.before[-12:]) and measure.before[-1] != " ":
        return True
    side = re.search(r"\d ?m? ?[x×*] ?$", measure.before) or re.match(
        r" ?[x×*] ?[\d.]+ ?(?:m\b|米)", measure.after
    )
    return bool(_RANGE_END.match(measure.after) or (side and measure.unit in ("m", "cm")))


def _goods_weight(kind: str | None, name: str, context: str) -> float:
    """Whether the goods are of a sort that is measured out in this way."""
    suited = _GOODS[kind or ""]
    head = trade_words("aside").split(name)[0]
    found = [
        (match.end(), len(match[0]), goods)
        for goods in ("by_weight", "by_length", "by_piece")
        for match in trade_words(goods).finditer(head)
    ]
    if found:
        goods = max(found)[2]
        return 0.5 if goods == suited else -1.5 if goods == "by_piece" else -0.5
    return 0.5 * bool(trade_words(suited).search(f"{name} {context}"))
