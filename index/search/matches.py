"""All that a search finds, for the market, feeds and exports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from index.engines.protocol import Row
from index.search.picking import VariantPicker
from index.search.result import OtherPrices, PriceBasis, TypedPrice


@dataclass(slots=True)
class Matches:
    """Every match in the search's order, as parallel lists, each by its cheapest variant.

    It is made from an engine's scan, which has a key once for each variant that passes.
    """

    keys: list[int]
    # In `basis`. None where a record has no price that can be compared.
    prices: list[float | None]
    fields: dict[str, list[tuple[str, ...]]]
    basis: PriceBasis | None
    picker: VariantPicker
    other_prices: list[OtherPrices] = field(default_factory=list)
    # As in a `SearchResult`.
    corrected: str | None = None
    missing: list[str] = field(default_factory=list)
    typed_price: TypedPrice | None = None
    # By key, a product's other variants that pass, the cheapest first.
    others: dict[int, list[Row]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        firsts = []
        for place, key in enumerate(self.keys):
            if place and key == self.keys[place - 1]:
                fields = {name: column[place] for name, column in self.fields.items()}
                self.others.setdefault(key, []).append(Row(fields, self.prices[place]))
            else:
                firsts.append(place)
        if self.others:
            self.rearrange(firsts, len(self.keys))

    def rearrange(self, places: Sequence[int], end: int) -> None:
        """Puts the matches at `places` in place of the first `end`."""
        columns: list[list[Any]] = [self.keys, self.prices, *self.fields.values()]
        for column in columns:
            column[:end] = [column[place] for place in places]
