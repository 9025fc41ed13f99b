"""The products of the sample web, made up from the words in goods.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import NamedTuple

from crawler.sample.pictures import draw


class SampleWords(NamedTuple):
    zh: str
    en: str


@dataclass(frozen=True)
class Good:
    item: str
    family: str
    sku: str
    brand: str
    silk: bool
    name: SampleWords
    description: SampleWords
    specs: dict[SampleWords, SampleWords]
    yuan: int
    picture: str


class Maker:
    def __init__(self, chance: Random) -> None:
        self._chance = chance
        self._words = tomllib.loads(
            files("crawler.sample").joinpath("goods.toml").read_text("utf-8")
        )
        self._families = 0
        self._names: set[tuple[str, str]] = set()

    def make(self, brand: str, fibre: str, items: Sequence[str], colours: int = 1) -> list[Good]:
        """One product for each of `items`, each in up to `colours` colours."""
        goods: list[Good] = []
        for item in items:
            # Two products of one brand never share a name.
            while True:
                family = self._family(brand, fibre, item, self._chance.randint(1, colours))
                names = {(brand, good.name.zh) for good in family}
                if names.isdisjoint(self._names):
                    break
            self._names |= names
            goods += family
        return goods

    def _family(self, brand: str, fibre_key: str, item_key: str, colours: int) -> list[Good]:
        pick = self._chance.choice
        fibre, item = self._words["fibres"][fibre_key], self._words["items"][item_key]
        self._families += 1
        family = f"{item_key[:2].upper()}{2400 + self._families}"
        size = pick(item["sizes"])
        size_label = {"fabric": SampleWords("门幅", "Width"), "yarn": SampleWords("规格", "Count")}
        origin = ("辽宁丹东", "Dandong") if fibre_key == "tussah" else pick(self._words["origins"])
        specs = {
            SampleWords("成分", "Material"): SampleWords(*fibre["content"]),
            size_label.get(item_key, SampleWords("尺寸", "Size")): SampleWords(size, size),
            SampleWords("产地", "Origin"): SampleWords(*origin),
        }
        yuan = item["price"] * fibre["cost"] * self._chance.uniform(0.85, 1.2)
        parts, notes, motif = [fibre["name"], item["name"]], [item["note"], fibre["care"]], "plain"
        if fibre["silk"] and item["weaves"]:
            weave = pick(self._words["weaves"][: item["weaves"]])
            momme, motif = pick(weave["momme"]), weave["motif"]
            weight = SampleWords(f"{momme}姆米", f"{momme} Momme")
            specs[SampleWords("织法", "Weave")] = SampleWords(*weave["name"])
            specs[SampleWords("姆米", "Momme")] = weight
            parts = [weight, fibre["name"], weave["name"], item["name"]]
            notes.insert(0, weave["note"])
            yuan *= 0.25 + 0.75 * momme / 16
        zh, en = zip(*parts, strict=True)
        notes_zh, notes_en = zip(*notes, strict=True)
        return [
            Good(
                item=item_key,
                family=family,
                sku=f"{family}-{number:02}",
                brand=brand,
                silk=fibre["silk"],
                name=SampleWords(
                    f"{''.join(zh)} {colour_zh} {size}", f"{' '.join(en)}, {colour_en}"
                ),
                description=SampleWords("".join(notes_zh), " ".join(notes_en)),
                specs=specs | {SampleWords("颜色", "Colour"): SampleWords(colour_zh, colour_en)},
                yuan=round(yuan),
                picture=draw(item["shape"], shade, motif, self._chance),
            )
            for number, (colour_zh, colour_en, shade) in enumerate(
                self._chance.sample(self._words["colours"], colours), 1
            )
        ]
