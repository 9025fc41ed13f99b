"""Which variant of a found product a search shows.

It is worked out from the record, which may be newer than the index.
"""

from collections.abc import Sequence

from index.choices import Choice, VariantRecord, as_variant, best_choice, choices
from index.engines.filtering import converted_price, passes
from index.engines.protocol import Plan
from index.record import Record
from index.search.field_values import FieldValues


class VariantPicker:
    def __init__(self, values: FieldValues, plan: Plan, words: Sequence[str] = ()) -> None:
        self._values, self._plan = values, plan
        # In a price order, the price shown must be the one that gave the product its place.
        self._words = () if "price" in plan.sort else words

    def pick(self, record: Record, *, cheapest: bool = False) -> Record:
        if not record.variants or not (every := choices(record)):
            return record
        prices = self._passing(record, every)
        among = [choice for choice in every if choice.place in prices] or every
        words = () if cheapest else self._words
        return self._as(record, best_choice(among, lambda c: prices.get(c.place), words))

    def on_sale(self, record: Record) -> list[VariantRecord]:
        """Every variant that passes the filters and may give the product its price."""
        prices = self._passing(record, every := choices(record))
        return [self._as(record, each) for each in every if each.place in prices and each.counts]

    def _passing(self, record: Record, every: list[Choice]) -> dict[int, float | None]:
        found = {}
        for choice, rows in zip(every, self._values.variant_rows(record, every), strict=True):
            if prices := [converted_price(self._plan, r) for r in rows if passes(self._plan, r)]:
                found[choice.place] = next((price for price in prices if price is not None), None)
        return found

    def _as(self, record: Record, choice: Choice) -> VariantRecord:
        return as_variant(record, choice, self._values.of_options(choice.variant))
