"""A product's variants as the rows of a table."""

from typing import NamedTuple

from index.catalog.records import PricePoint
from index.choices import every_choice, variant_keys
from index.record import Record, Variant
from webapp.site.context import SiteContext


class VariantRow(NamedTuple):
    variant: Variant
    href: str
    name: str
    price: str
    per: str
    converted: str
    # Its price before the last change, and the day of that change.
    was: tuple[str, str] | None
    chosen: bool


def option_words(variant: Variant) -> str:
    """A value says what it is, unless it is a bare number."""
    words = [
        f"{label} {value}" if value.replace(".", "", 1).isdecimal() else value
        for label, value in variant.options.items()
    ]
    return " / ".join(words) or variant.sku or ""


def variant_rows(
    site: SiteContext,
    record: Record,
    histories: dict[str | None, list[PricePoint]],
    chosen: str | None,
) -> list[VariantRow]:
    rows = []
    for key, (_, one, _) in zip(variant_keys(record), every_choice(record), strict=True):
        was = None
        if len(points := histories.get(key, [])) > 1 and points[-1].price == one.price:
            before = points[-2]
            price = site.money(before.price, before.currency) + site.per(before.unit)
            was = price, site.day(points[-1].seen)
        rows.append(
            VariantRow(
                one,
                site.item_url(record, key),
                option_words(one),
                "" if one.price is None else site.money(one.price, record.currency),
                site.per(one.unit),
                "" if one.sample else site.converted(record, one),
                was,
                key == chosen,
            )
        )
    return rows
