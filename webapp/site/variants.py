"""A product's variants as the rows of a table."""

from typing import NamedTuple

from index.catalog.history import PricePoint
from index.choices import as_variant, every_choice, variant_keys
from index.record import Record, Variant
from webapp.site.context import SiteContext
from webapp.site.prices import Quote


class VariantRow(NamedTuple):
    variant: Variant
    href: str
    name: str
    quote: Quote
    # Its price before the last change, and the day of that change.
    was: tuple[str, str] | None
    chosen: bool


def option_words(site: SiteContext, variant: Variant) -> str:
    """A value says what it is, unless it is a bare number."""
    words = [
        f"{label} {value}" if value.replace(".", "", 1).isdecimal() else value
        for label, value in (site.spec(*option) for option in variant.options.items())
    ]
    return " / ".join(words) or variant.sku or ""


def variant_rows(
    site: SiteContext,
    record: Record,
    histories: dict[str | None, list[PricePoint]],
    chosen: str | None,
) -> list[VariantRow]:
    rows = []
    for key, choice in zip(variant_keys(record), every_choice(record), strict=True):
        one, was = choice.variant, None
        if len(points := histories.get(key, [])) > 1 and points[-1].price == one.price:
            before = points[-2]
            price = site.prices.shown(before.price, before.currency, before.unit)
            was = price, site.day(points[-1].seen)
        offer = as_variant(record, choice, {})
        rows.append(
            VariantRow(
                one,
                site.item_url(record, key),
                option_words(site, one),
                # A sample needs no minimum order, and its price by measure means nothing.
                Quote(site.prices.stated(offer)) if one.sample else site.prices.quote(offer),
                was,
                key == chosen,
            )
        )
    return rows
