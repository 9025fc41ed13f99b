"""What an engine stores, the plans it executes, and the methods it must have.

Shares, weights and impacts are whole numbers, so that every engine gives the same totals and order.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from index.engines.sorts import Sort
from tussah_core.errors import TussahError

MAX_IMPACT = 255
# Terms with this prefix are whole words as written. They make up the vocabulary.
WORD = "="
# In a plan, this before a term asks for at least that impact: more than a mention in passing.
PROMINENT, PROMINENT_IMPACT = "!", 24
# The field that holds the currency and unit of a row's price, and the orders that it is for.
PRICE_BASIS = "$basis"
# A row whose basis starts with this repeats another row with the price of another tier. An engine
# may skip it unless the plan has a factor for it. It sorts after the start of every other basis.
TIER = "~"


class Unavailable(TussahError):
    """The engine's server cannot be reached or refuses to work. The catalog is unaffected."""


class Damaged(TussahError):
    """The index cannot be read. Once its engine is closed and asked again, it counts as missing."""


class Row(NamedTuple):
    """What filters and prices apply to: one variant or tier of a document, or else all of it."""

    fields: dict[str, tuple[str, ...]]
    price: float | None


class Impacts(NamedTuple):
    """Terms, which have no space in them, and the impact of each from 1 to MAX_IMPACT.

    They are packed, since a dict takes longer to send to another process than to make.
    """

    terms: str  # With a space after each.
    values: bytes

    @classmethod
    def of(cls, impacts: Mapping[str, int]) -> Self:
        return cls(f"{' '.join(impacts)} " if impacts else "", bytes(impacts.values()))


@dataclass
class Document:
    key: int
    impacts: Impacts
    # Terms in reading order, with a space on both sides of each. Phrases are found in it.
    sequence: str
    fields: dict[str, tuple[str, ...]]
    price: float | None
    first_seen: int
    standing: int  # 1 if pinned, -1 if unconfirmed, and otherwise 0.
    # For other programs that open the index. Tussah's own searches read the catalog.
    id: str = ""
    name: str = ""
    # If there are any, they stand in place of `fields` and `price`.
    variants: Sequence[Row] = ()

    @cached_property
    def terms(self) -> dict[str, int]:
        return dict(zip(self.impacts.terms.split(" "), self.impacts.values, strict=False))

    @property
    def rows(self) -> Sequence[Row]:
        return self.variants or [Row(self.fields, self.price)]


class Term(NamedTuple):
    """A document that has the term gains `share`, and `weight` × the term's impact as score.

    Text with spaces is a phrase: those terms in a row in `sequence`. A phrase has no weight,
    and nor has a PROMINENT term.
    """

    text: str
    share: int
    weight: int


class Clause(NamedTuple):
    """One word of a query. Each option is a way to say it: as typed, a synonym, a correction.

    An option's share and score are the sums over its terms. The clause's share is the highest of
    its options' shares, and its score the highest of their scores.
    """

    options: tuple[tuple[Term, ...], ...]
    # A document with a lower share of this clause never matches.
    required: int = 0


class Match(NamedTuple):
    """Documents whose clauses' shares add up to `min_share`, and that have nothing `excluded`."""

    clauses: tuple[Clause, ...] = ()
    min_share: int = 0
    excluded: tuple[str, ...] = ()


class Restriction(NamedTuple):
    """Rows with one of the values, or if `negated`, with none of them."""

    field: str
    values: Collection[str]
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Range:
    """Both ends are included, and None leaves an end open."""

    low: float | None = None
    high: float | None = None


@dataclass(slots=True)
class Plan:
    """A document is found if one of its rows passes every filter, and has those rows' lowest price.

    Every count is of documents.
    """

    match: Match
    restrictions: Sequence[Restriction] = ()
    # Like restrictions, but a facet's counts ignore the selection on its own field.
    selections: Mapping[str, Collection[str]] = field(default_factory=dict)
    # A row's price is multiplied by the factor for its PRICE_BASIS and rounded, as
    # `rates.scaled` does. With no factor it counts as unpriced.
    price_factors: Mapping[str, float] = field(default_factory=dict)
    price: Range = field(default_factory=Range)
    # Relevance is by standing, then by score. Unpriced documents come last in both price orders.
    # Ties go to the lower key, but in `newest` to the higher.
    sort: Sort = "relevance"
    limit: int = 0
    # Each field to count, and how many of its values to return.
    facets: Mapping[str, int] = field(default_factory=dict)
    # Rising prices that divide the histogram's buckets. A price on an edge goes above it.
    price_edges: Sequence[float] = ()

    @property
    def prices_tiers(self) -> bool:
        return any(basis.startswith(TIER) for basis in self.price_factors)


@dataclass(frozen=True, slots=True)
class Bucket:
    """A bar of the histogram. Filtering from `low` to `high` finds exactly `count` records."""

    low: float
    high: float
    count: int


@dataclass(frozen=True, slots=True)
class PlanResult:
    """An engine may give the same one to several searches, so its lists must not be changed."""

    total: int
    # Parallel lists for the first `limit` documents.
    keys: list[int]
    scores: list[int]
    standings: list[int]
    # The commonest values, ties in code point order, and then any others that are selected.
    facets: dict[str, list[tuple[str, int]]]
    # The buckets that are not empty, counted without the price range. A document counts in each
    # that has one of its rows.
    histogram: list[Bucket]


class State(NamedTuple):
    """What an index holds: which catalog, analysed how, and up to which change."""

    identity: int
    fingerprint: str
    position: int


class ScannedField(NamedTuple):
    values: Sequence[str]  # In rising order.
    # A column for each row, with its values' places. One past the last place fills it up.
    places: NDArray[np.intp]


class Scan(NamedTuple):
    """Rows, as parallel arrays."""

    keys: NDArray[np.int64]
    prices: NDArray[np.float64]  # NaN where a row has none.
    fields: dict[str, ScannedField]


class Snapshot(Protocol):
    """The index as of one commit. Any number of threads may use it."""

    @property
    def state(self) -> State: ...

    @property
    def size(self) -> int:
        """The number of documents."""

    @property
    def has_variants(self) -> bool:
        """False only if every document has one row, apart from its tiers."""

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        """How many documents have each term or phrase."""

    def best_shares(self, match: Match, count: int) -> list[int]:
        """The highest `count` total shares among the matches, highest first."""

    def execute(self, plan: Plan) -> PlanResult: ...

    def scan(self, plan: Plan, fields: Sequence[str]) -> Scan:
        """The key, converted price and field values of every row that passes.

        Documents are in the plan's order, and each one's rows together, the cheapest first.
        """

    def values(self, field: str) -> Mapping[str, int]:
        """How many documents have each value of a field."""

    def vocabulary(self) -> dict[str, int]:
        """Each WORD term without its prefix, and roughly how many documents have it."""


class Writer(Protocol):
    """Only the process that holds the indexer's lock has one."""

    def apply(self, documents: Sequence[Document], removed: Sequence[int]) -> None:
        """Add or replace documents by key, and remove others. No key comes twice in one call."""

    def commit(self, state: State) -> None:
        """Make all that was applied durable and visible."""


class Engine(Protocol):
    def snapshot(self) -> Snapshot | None:
        """The latest commit, or None if the index is missing or damaged. Called on every search."""

    def writer(self, *, rebuild: bool) -> Writer:
        """To rebuild is to start from nothing, while the old index serves until the commit."""

    def close(self) -> None:
        """Let go of everything. The engine may be used again afterwards."""
