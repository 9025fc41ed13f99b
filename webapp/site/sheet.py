"""A search's results as a table to read: in the reader's language, and on their terms."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from flask import request

from index.choices import variant_key, variant_of
from index.exchange.cells import Cell
from index.record import Record
from index.search.prices import compared_price
from webapp.language import gettext
from webapp.site.cards import name_of, web_link
from webapp.site.context import SiteContext
from webapp.site.specs import specs_of
from webapp.site.variants import option_words


def figure(number: float | None) -> Decimal | None:
    return None if number is None else Decimal(str(number))


def _field_title(site: SiteContext, name: str) -> str:
    title, unit = site.field_title(name), site.field_unit(name)
    return f"{title} ({unit})" if unit and unit.lower() not in title.lower() else title


def _field(site: SiteContext, name: str, values: list[str]) -> Cell:
    if not site.topic.fields[name].unit:
        return ", ".join(site.value_title(name, value) for value in values)
    is_number = len(values) == 1 and values[0].replace(".", "", 1).isdecimal()
    return Decimal(values[0]) if is_number else ", ".join(values)


def sheet(site: SiteContext, records: Iterable[Record]) -> Iterator[list[Cell]]:
    found = site.collection.field_values.found
    # The brand has its column in any case.
    names = [n for n in site.topic.fields if n not in found or (found[n].facet and n != "brand")]
    yield [
        "#",
        gettext("Name"),
        gettext("Option"),
        gettext("Price"),
        gettext("Currency"),
        gettext("Unit"),
        gettext("Quantity"),
        gettext("Note"),
        gettext("Seller’s price"),
        gettext("Prices by quantity"),
        gettext("Minimum order"),
        gettext("Availability"),
        *(_field_title(site, name) for name in names),
        gettext("Brand"),
        gettext("Item number"),
        gettext("Seller"),
        gettext("Last seen"),
        gettext("Link"),
        gettext("Specifications"),
    ]
    prices, origin = site.prices, request.host_url.rstrip("/")
    for number, record in enumerate(records, 1):
        variant, terms = variant_of(record), prices.terms_for(record.currency, record.unit)
        priced: list[Cell] = [None] * 4
        fields = site.fields(record)
        if record.price is not None:
            price = figure(compared_price(prices.rates, record, terms))
            priced = [price, terms.currency, prices.unit(terms.unit), figure(terms.quantity)]
        yield [
            number,
            name_of(record),
            option_words(site, variant) if variant else None,
            *priced,
            "; ".join(filter(None, [site.tax(record), prices.quote(record).note])),
            prices.stated(record),
            "; ".join(f"{order}: {price}" for price, order, _ in prices.tiers(record)),
            prices.min_order(record),
            gettext("Unconfirmed") if record.unconfirmed else site.stock(record.availability),
            *(_field(site, name, fields.get(name, [])) for name in names),
            record.brand,
            (variant and variant.sku) or record.sku,
            site.seller(record),
            record.last_seen and date.fromtimestamp(record.last_seen).isoformat(),
            web_link(record.url) or origin + site.item_url(record, variant_key(record)),
            "; ".join(f"{title}: {cell.text}" for title, cell in specs_of(site, record).items()),
        ]
