"""What a user asks for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from index.engines.protocol import Range
from index.engines.sorts import SORTS, Sort
from index.errors import BadRequest
from index.search.result import TypedPrice
from tussah_core.topic.rates import Terms, sale_unit

DEFAULT_SIZE = 20
MAX_SIZE = 100
MAX_DEPTH = 10_000  # page × size
MAX_QUERY_LENGTH = 300
MAX_FILTER_VALUES = 200
MAX_UNIT_LENGTH = 200
MAX_QUANTITY = 10**12
_CURRENCY = re.compile("[A-Za-z]{3}")
_BASIS = re.compile(r"([A-Za-z]{3})?/.{1,200}")  # An imported unit may be any text.


@dataclass(frozen=True, slots=True)
class SearchRequest:
    query: str = ""
    # A record must have one of the values of every field named.
    filters: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # For fields with a unit, in that unit.
    ranges: Mapping[str, Range] = field(default_factory=dict)
    price_min: float | None = None
    price_max: float | None = None
    # The `PriceBasis.name` to compare prices in, such as CNY/m. Left out, the commonest is taken.
    basis: str | None = None
    # The buyer's terms, which come before `basis` and the topic file. The quantity is of the unit.
    currency: str | None = None
    unit: str | None = None
    quantity: float | None = None
    sort: Sort = "relevance"
    page: int = 1
    size: int = DEFAULT_SIZE
    # Every word as typed: no spelling correction and no partial matches.
    exact: bool = False
    histogram: bool = False
    explain: bool = False

    def __post_init__(self) -> None:
        if len(self.query) > MAX_QUERY_LENGTH:
            raise BadRequest("search.long_query", most=MAX_QUERY_LENGTH)
        if self.sort not in SORTS:
            raise BadRequest("search.sort", sorts=SORTS)
        if self.basis is not None and not _BASIS.fullmatch(self.basis):
            raise BadRequest("search.basis")
        if self.currency is not None and not _CURRENCY.fullmatch(self.currency):
            raise BadRequest("terms.currency")
        if self.unit is not None and not 0 < len(self.unit.strip()) <= MAX_UNIT_LENGTH:
            raise BadRequest("terms.unit")
        if self.quantity is not None and not 0 < self.quantity <= MAX_QUANTITY:
            raise BadRequest("terms.quantity", most=MAX_QUANTITY)
        if self.page < 1:
            raise BadRequest("search.page")
        if not 0 <= self.size <= MAX_SIZE:
            raise BadRequest("search.size", most=MAX_SIZE)
        if self.page * self.size > MAX_DEPTH:
            raise BadRequest("search.too_deep", most=MAX_DEPTH)
        if sum(map(len, self.filters.values())) > MAX_FILTER_VALUES:
            raise BadRequest("search.many_filters", most=MAX_FILTER_VALUES)

    @property
    def terms(self) -> Terms:
        currency, unit = self.currency and self.currency.upper(), self.unit and sale_unit(self.unit)
        return Terms(currency, unit, self.quantity)

    def within(self, typed: TypedPrice) -> "SearchRequest":
        """The request with a price from its query among its bounds, and on that price's terms."""
        lows, highs = (self.price_min, typed.low), (self.price_max, typed.high)
        same_unit = typed.unit is None or self.terms.unit in (None, typed.unit)
        return replace(
            self,
            price_min=max((low for low in lows if low is not None), default=None),
            price_max=min((high for high in highs if high is not None), default=None),
            currency=typed.currency or self.currency,
            unit=typed.unit or self.unit,
            quantity=self.quantity if same_unit else None,
        )

    @property
    def bounds_price(self) -> bool:
        return self.price_min is not None or self.price_max is not None

    @property
    def is_new(self) -> bool:
        """Whether this is a search as first typed, and not a page, order or filter of one."""
        narrowed = self.filters or self.ranges or self.bounds_price
        return self.page == 1 and self.sort == "relevance" and not narrowed
