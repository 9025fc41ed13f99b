"""What a search returns. It is all data, which a page, the API or a terminal puts into words."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from index.choices import variant_of
from index.engines.protocol import Bucket
from index.record import Record, Variant
from tussah_core.topic.rates import Terms

Span = tuple[int, int]


@dataclass(slots=True)
class Marked:
    """Text, with the start and end of each stretch that matches the query."""

    text: str
    spans: list[Span] = field(default_factory=list)

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The whole text in order, each piece with whether it matches."""
        done = 0
        for start, end in self.spans:
            if done < start:
                yield self.text[done:start], False
            yield self.text[start:end], True
            done = end
        if done < len(self.text):
            yield self.text[done:], False


@dataclass(slots=True)
class Hit:
    key: int
    # With the price, unit, stock and fields of `variant`, if the product has variants.
    record: Record
    name: Marked
    snippet: Marked
    score: float
    # The parts that add up to the score, when the request asks for them.
    explanation: dict[str, float] | None = None
    site_name: str | None = None
    # In the result's `prices`, and for the request's quantity.
    compared_price: float | None = None

    @property
    def variant(self) -> Variant | None:
        return variant_of(self.record)

    def to_json(self) -> dict[str, Any]:
        data = self.record.to_json()
        data.setdefault("variant", None)
        del data["text"]
        data["site_name"] = self.site_name
        data["compared_price"] = self.compared_price
        data["snippet"] = self.snippet.text
        data["highlights"] = {"name": self.name.spans, "snippet": self.snippet.spans}
        data["score"] = self.score
        if self.explanation is not None:
            data["explanation"] = self.explanation
        return data


class FacetValue(NamedTuple):
    value: str
    count: int  # type: ignore[assignment]  # Hides tuple.count, which nobody needs here.
    selected: bool


@dataclass(frozen=True, slots=True)
class PriceBasis:
    """The currency and unit in which prices are filtered, sorted and summed up."""

    currency: str | None
    unit: str | None
    # Whether there are other prices that cannot be converted, and so count as unpriced.
    partial: bool
    quantity: float | None = None

    @property
    def terms(self) -> Terms:
        return Terms(self.currency, self.unit, self.quantity)

    @property
    def name(self) -> str:
        """For `SearchRequest.basis`."""
        return f"{self.currency or ''}/{self.unit}"


@dataclass(frozen=True, slots=True)
class OtherPrices:
    """A currency and unit that prices outside the search's own can be compared in."""

    currency: str | None
    unit: str | None
    # Under a price bound, the total with the same bound in this currency and unit.
    count: int | None = None


@dataclass(frozen=True, slots=True)
class TypedPrice:
    """Price bounds that were typed in the query. Both ends are included."""

    low: float | None
    high: float | None
    # None where the query does not say.
    currency: str | None
    unit: str | None
    # The query without them.
    rest: str

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        return self.low, self.high


@dataclass(slots=True)
class SearchResult:
    total: int
    hits: list[Hit]
    facets: dict[str, list[FacetValue]]
    histogram: list[Bucket]
    prices: PriceBasis | None
    # Too few records had every word, so some of these have only part of the query.
    relaxed: bool = False
    # The words as typed found too little, so this spelling was searched instead.
    corrected: str | None = None
    # Another spelling that finds more. It was not searched.
    did_you_mean: str | None = None
    other_prices: list[OtherPrices] = field(default_factory=list)
    # If no record has every word: those that none has, or else those that the best match lacks.
    missing: list[str] = field(default_factory=list)
    typed_price: TypedPrice | None = None

    def to_json(self) -> dict[str, Any]:
        basis = self.prices
        return {
            "total": self.total,
            "hits": [hit.to_json() for hit in self.hits],
            "facets": {
                name: [{"value": value, "count": count} for value, count, _ in values]
                for name, values in self.facets.items()
            },
            "histogram": [
                {"low": bar.low, "high": bar.high, "count": bar.count} for bar in self.histogram
            ],
            "prices": basis
            and {"currency": basis.currency, "unit": basis.unit, "partial": basis.partial},
            "other_prices": list(map(asdict, self.other_prices)),
            "relaxed": self.relaxed,
            "corrected": self.corrected,
            "did_you_mean": self.did_you_mean,
            "missing": self.missing,
            "typed_price": self.typed_price and asdict(self.typed_price),
        }
