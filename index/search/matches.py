"""All that a search finds, for the market, feeds and exports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from index.engines.protocol import Scan
from index.search.picking import VariantPicker
from index.search.result import OtherPrices, PriceBasis, TypedPrice


@dataclass(slots=True)
class Matches:
    # A key comes once for each variant that passes, the cheapest first. Prices are in `basis`.
    rows: Scan
    spellings: dict[str, Callable[[str], str]]  # By field, they give a value as it is shown.
    basis: PriceBasis | None
    picker: VariantPicker
    other_prices: list[OtherPrices] = field(default_factory=list)
    # As in a `SearchResult`.
    corrected: str | None = None
    missing: list[str] = field(default_factory=list)
    typed_price: TypedPrice | None = None
    # Each match in the search's order, and the price of its cheapest variant or NaN.
    keys: NDArray[np.int64] = field(init=False)
    prices: NDArray[np.float64] = field(init=False)

    def __post_init__(self) -> None:
        firsts = np.diff(self.rows.keys, prepend=-1).nonzero()[0]
        self.keys, self.prices = self.rows.keys.take(firsts), self.rows.prices.take(firsts)

    def rearrange(self, places: Sequence[int]) -> None:
        """Puts the first matches in the order of `places`."""
        for column in (self.keys, self.prices):
            column[: len(places)] = column.take(places)
