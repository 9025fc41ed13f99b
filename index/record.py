"""A record: one product, article or document, as it is stored, searched and exported."""

from dataclasses import dataclass, field
from decimal import Decimal
from operator import attrgetter
from typing import Any, Literal, Self

from xxhash import xxh3_64_hexdigest

Kind = Literal["product", "listing", "article", "other"]
Availability = Literal["InStock", "OutOfStock"]
Source = Literal["crawled", "imported"]


def id_for(address: str) -> str:
    """The id of a crawled record, from its URL (with a fragment for a price list's row)."""
    return xxh3_64_hexdigest(address.encode())


def decimal_text(value: Decimal | None) -> str | None:
    """One spelling for each amount, so that 88.2 and 88.20 are one price."""
    return None if value is None else f"{value.normalize():f}"


def _decimal(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


@dataclass(frozen=True, slots=True)
class Tier:
    """The price for an order of a certain size."""

    price: Decimal
    min_quantity: Decimal | None = None
    max_quantity: Decimal | None = None

    def to_json(self) -> dict[str, str | None]:
        return {name: decimal_text(getattr(self, name)) for name in self.__slots__}

    @classmethod
    def from_json(cls, data: dict[str, str]) -> Self:
        low, high = data.get("min_quantity"), data.get("max_quantity")
        return cls(Decimal(data["price"]), _decimal(low), _decimal(high))


@dataclass(slots=True)
class Variant:
    """One of the things that a buyer can choose between on a product's page."""

    options: dict[str, str] = field(default_factory=dict)  # Such as Colour: Ivory.
    price: Decimal | None = None
    availability: Availability | None = None
    sku: str | None = None
    unit: str | None = None  # What its price buys, where that is not the record's `unit`.
    sample: bool = False  # A swatch or sample, which never sets the product's price.

    def to_json(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in self.__slots__}
        return data | {"price": decimal_text(self.price)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        variant = cls(**data)
        variant.price = _decimal(data.get("price"))
        return variant


# The parts of a record that the catalog keeps in columns, and that no page or file can set.
BOOKKEEPING = frozenset(
    {"site", "source", "first_seen", "last_seen", "similar", "pinned", "unconfirmed"}
)
_AMOUNTS = ("price", "price_max", "min_order")


@dataclass(slots=True)
class Record:
    id: str
    url: str | None = None
    kind: Kind = "product"
    name: str = ""
    text: str = ""
    price: Decimal | None = None
    price_max: Decimal | None = None
    currency: str | None = None
    unit: str | None = None
    tiers: list[Tier] = field(default_factory=list)
    min_order: Decimal | None = None
    tax: Literal["included", "excluded"] | None = None  # In the price, where the page says.
    variants: list[Variant] = field(default_factory=list)  # Empty for a simple product.
    categories: list[str] = field(default_factory=list)  # The shop's own, widest first.
    brand: str | None = None
    sku: str | None = None
    availability: Availability | None = None
    image: str | None = None
    specs: dict[str, str] = field(default_factory=dict)
    # The topic's fields. One with a unit holds bare numbers in that unit.
    fields: dict[str, list[str]] = field(default_factory=dict)
    # Those that an imported file stated outright, which reprocessing must keep. Never published.
    stated_fields: list[str] = field(default_factory=list, compare=False)
    # The text as an editor's corrections would have it, for search and snippets. Never published.
    restated_text: str | None = field(default=None, compare=False)
    filetype: str | None = None
    # The catalog fills in the rest when the record is read. Times are Unix seconds.
    site: str | None = None
    source: Source = "crawled"
    first_seen: int | None = None
    last_seen: int | None = None
    similar: int = 0
    pinned: bool = False
    unconfirmed: bool = False  # Its site has lately failed to bear it out.

    def to_json(self) -> dict[str, Any]:
        data = dict(zip(_PUBLISHED, _published(self), strict=True))
        for name in _AMOUNTS:
            if data[name] is not None:
                data[name] = decimal_text(data[name])
        data["tiers"] = list(map(Tier.to_json, self.tiers)) if self.tiers else []
        data["variants"] = list(map(Variant.to_json, self.variants)) if self.variants else []
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        record = cls(**data)
        for name in _AMOUNTS:
            if name in data:
                setattr(record, name, _decimal(data[name]))
        if "tiers" in data:
            record.tiers = list(map(Tier.from_json, data["tiers"]))
        if "variants" in data:
            record.variants = list(map(Variant.from_json, data["variants"]))
        return record


_PUBLISHED = [name for name in Record.__slots__ if name not in ("stated_fields", "restated_text")]
_published = attrgetter(*_PUBLISHED)
