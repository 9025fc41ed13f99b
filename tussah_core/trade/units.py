"""Units of measure and of sale: their spellings, and exact conversion between them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple


class _Unit(NamedTuple):
    measures: str
    size: Decimal  # In the base unit of what it measures.
    spellings: list[str]  # The first is its Chinese name.


def _measures(what: str, *units: tuple[str, str, str]) -> dict[str, _Unit]:
    return {name: _Unit(what, Decimal(size), words.split(",")) for name, size, words in units}


def _packs(**units: str) -> dict[str, _Unit]:
    """Units whose size only a topic file can state."""
    return {name: _Unit(name, Decimal(1), words.split(",")) for name, words in units.items()}


PIECE = "piece"

_UNITS = {
    **_measures(
        "length",
        ("um", "0.000001", "微米,μm,micron,microns"),
        ("mm", "0.001", "毫米,millimeter,millimeters,millimetre,millimetres,мм"),
        ("cm", "0.01", "厘米,公分,釐米,cms,centimeter,centimeters,centimetre,centimetres,см"),
        ("m", "1", "米,公尺,meter,meters,metre,metres,mtr,mtrs,metro,"
         "metros,metri,mètre,mètres,metr,lfm,м,метр"),
        ("km", "1000", "千米,公里,kilometer,kilometers,kilometre,kilometres"),
        ("in", "0.0254", "英寸,吋,inch,inches,\",”,'',′′"),
        ("ft", "0.3048", "英尺,呎,foot,feet"),
        ("yd", "0.9144", "码,碼,yard,yards,yds"),
    ),
    **_measures(
        "mass",
        ("mg", "0.001", "毫克"),
        ("g", "1", "克,公克,gr,gm,gms,gram,grams,gramm,grammes,г"),
        ("liang", "50", "两"),
        ("jin", "500", "斤,市斤"),
        ("kg", "1000", "千克,公斤,kgs,kilo,kilos,kilogram,kilograms,кг"),
        ("t", "1000000", "吨,噸,公吨,ton,tons,tonne,tonnes,metric ton,metric tons"),
        ("oz", "28.349523125", "盎司,ounce,ounces"),
        ("lb", "453.59237", "磅,lbs,pound,pounds"),
    ),
    **_measures(
        "area",
        ("m2", "1", "平方米,平米,平方,sqm,sq m,square meter,square meters,square metre,м2"),
        ("ft2", "0.09290304", "平方英尺,sqft,sq ft,sq. ft,square foot,square feet"),
    ),
    **_measures(
        "volume",
        ("ml", "0.001", "毫升,мл"),
        ("l", "1", "升,公升,liter,liters,litre,litres,л"),
        ("m3", "1000", "立方米,立方,cbm,cubic meter,cubic meters,cubic metre"),
    ),
    **_measures(
        "mass per area",
        ("gsm", "1", "克/平方米,克/平米,克每平方米,g/m2,g/sqm,g/平方米"),
        ("oz/yd2", "33.9057", "盎司/平方码"),
    ),
    **_measures("power", ("w", "1", "瓦,watt,watts"), ("kw", "1000", "千瓦,kilowatt,kilowatts")),
    **_measures("voltage", ("v", "1", "伏,volt,volts"), ("kv", "1000", "千伏")),
    **_measures(
        "count",
        (PIECE, "1", "件,个,個,只,隻,条,條,台,臺,张,張,根,支,块,塊,片,本,把,枚,颗,粒,辆,株,棵,"
         "pieces,pc,pcs,each,ea,unit,units,item,items,stück,stk,шт,szt,ks"),
        ("dozen", "12", "打,dozens,doz"),
    ),
    **_packs(
        set="套,组,組,sets",
        pair="双,雙,对,對,副,pairs",
        roll="卷,捲,rolls",
        bolt="匹,bolts",
        box="盒,boxes",
        carton="箱,cartons,case,cases",
        pack="包,packs",
        bag="袋,bags",
        bottle="瓶,bottles",
        can="罐,tin,tins",
        barrel="桶,barrels,drum,drums",
        lot="批,lots",
    ),
}  # fmt: skip
_NAMES = {word: name for name, unit in _UNITS.items() for word in (name, *unit.spellings)}


def any_word(words: Iterable[str]) -> str:
    """A pattern for the longest of some lower-case words, which must not end within a word."""
    return f"{longest_of(words)}(?!(?<=[a-zа-я])[a-zа-я])"


def longest_of(words: Iterable[str]) -> str:
    """A pattern for the longest of some texts. Grouped by first letter, it fails much sooner."""
    ordered = sorted(set(words), key=lambda word: (word[:1] or "\U0010ffff", -len(word), word))
    branches = [
        f"{re.escape(first)}(?:{'|'.join(re.escape(word[1:]) for word in group)})"
        for first, group in groupby(ordered, key=lambda word: word[:1])
    ]
    return f"(?:{'|'.join(branches) or '(?!)'})"


SPELLINGS = frozenset(_NAMES)


def spellings_of(*units: str) -> list[str]:
    """Every way to write the named units."""
    return [word for word, name in _NAMES.items() if name in units]


def unit_name(text: str) -> str:
    """The one name of a unit (`m` for 米 or metres). An unknown unit keeps its own."""
    word = unicodedata.normalize("NFKC", text).strip().lower()
    return _NAMES.get(word) or _NAMES.get(word.rstrip(".")) or word


def multiple(count: Decimal, unit: str) -> str:
    """A unit of sale, such as `m`, `0.5 m` or `500 g`."""
    return unit if count == 1 else f"{count.normalize():f} {unit}"


def measured(unit: str) -> str | None:
    """What a named unit or a multiple of one measures, such as `length`."""
    known = _UNITS.get(unit.rpartition(" ")[2])
    return known.measures if known else None


def unit_label(unit: str, language: str) -> str:
    """How to show a unit to a reader of `language`."""
    count, _, single = unit.rpartition(" ")
    if language.startswith("zh") and single in _UNITS:
        return count + _UNITS[single].spellings[0]
    return {"m2": "m²", "m3": "m³", "ft2": "ft²", "um": "μm"}.get(unit, unit)


def convert(amount: Decimal, unit: str, to: str) -> Decimal | None:
    """`amount` of one named unit in another, or None if they measure different things."""
    if unit == to:
        return amount
    source, target = _UNITS.get(unit), _UNITS.get(to)
    if source and target and source.measures == target.measures:
        return amount * source.size / target.size
    return None
