"""The market for a search: how its prices spread, what moves them, and where they are going."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from datetime import date

from flask import Response, render_template

from index.exchange.cells import Cell
from index.exchange.exporting import write_csv
from index.market.summary import TREND_RECORDS, Spread, distribution, spread, spread_by, trend
from webapp.charts import Bar, line_chart
from webapp.language import gettext
from webapp.site import filters
from webapp.site.context import SiteContext
from webapp.site.downloads import download, for_reading
from webapp.site.links import Links
from webapp.site.searching import links_for, read_search
from webapp.site.sheet import figure

CHARTED_VALUES = 10
EXPORTED_VALUES = 1000
_COLUMNS = (
    "table field value count low lower_quartile median upper_quartile high currency unit quantity"
)


class _Market:
    def __init__(self, topic: str, values: int) -> None:
        self.site = site = SiteContext(topic)
        self.search = replace(read_search(site), page=1)
        names = [name for name, field in site.topic.fields.items() if field.facet]
        matches = site.collection.matches(
            self.search, list(dict.fromkeys([*names, "site"])), whole=True
        )
        self.matches = matches
        self.basis = matches.basis
        site.prices.compare_on(matches.basis)
        self.spread = spread(matches.prices)
        self.by_field = {name: spread_by(matches, name, values) for name in matches.rows.fields}
        self.trend = trend(matches, site.collection.records, site.prices.rates)
        self.distribution = distribution(matches.prices)
        self.total = len(matches.keys)


def market(topic: str) -> str:
    found = _Market(topic, CHARTED_VALUES)
    site = found.site
    links = links_for(site, found.search, found.basis)
    here = links_for(site, found.search, found.basis, "market")
    typed = found.matches.typed_price
    points = [(point.time, point.median) for point in found.trend]
    return render_template(
        "site/market.html",
        site=site,
        search=found.search,
        total=found.total,
        links=links,
        matches=found.matches,
        chips=filters.chips(site, found.search, here, typed),
        clear=links_for(site, filters.words_of(found.search, typed), None, "market").only("q"),
        others=filters.other_prices(site, found.matches, here),
        spread=found.spread,
        bars=filters.price_bars(site, found.distribution),
        medians=[
            (site.field_title(name), _median_bars(site, links, name, groups))
            for name, groups in found.by_field.items()
            if len(groups) > 1
        ],
        trend=line_chart(points, site.day, site.prices.money) if len(points) > 1 else None,
        trend_records=TREND_RECORDS,
    )


def _median_bars(
    site: SiteContext, links: Links, name: str, groups: dict[str, Spread]
) -> list[tuple[Bar, int]]:
    measure = name in site.topic.fields and site.field_unit(name)
    # The results that a row leads to must be compared as the row is.
    basis = filters.basis_name(site.prices.terms) if site.prices.partial else None
    order = sorted(groups, key=filters.in_order if measure else lambda v: -groups[v].median)
    return [
        (
            Bar(
                site.value_title(name, value),
                groups[value].median,
                site.prices.money(groups[value].median),
                links.change(**{f"f.{name}": value}, basis=basis),
            ),
            groups[value].count,
        )
        for value in order
    ]


def market_csv(topic: str) -> Response:
    found = _Market(topic, EXPORTED_VALUES)
    site, worded = found.site, for_reading()
    currency, unit, quantity = site.prices.terms
    terms = [currency, site.prices.unit(unit) if worded else unit, figure(quantity)]
    rows = ([*row, *terms] for row in _rows(found, worded))
    file = io.BytesIO()
    write_csv([_titles() if worded else _COLUMNS.split(), *rows], file)
    return download(file, f"{topic}-market", "csv")


def _titles() -> list[str]:
    return [
        gettext("Table"),
        gettext("Field"),
        gettext("Value"),
        gettext("Products"),
        gettext("Lowest price"),
        gettext("Lower quartile"),
        gettext("Median price"),
        gettext("Upper quartile"),
        gettext("Highest price"),
        gettext("Currency"),
        gettext("Unit"),
        gettext("Quantity"),
    ]


def _rows(found: _Market, worded: bool) -> Iterator[list[Cell]]:
    site = found.site

    def row(plain: Sequence[Cell], words: Sequence[Cell], *figures: float | None) -> list[Cell]:
        return [*(words if worded else plain), *map(figure, figures)]

    if found.spread:
        yield row(["all", None, None], [gettext("Everything"), None, None], *astuple(found.spread))
    for bar in found.distribution:
        figures = bar.count, bar.low, None, None, None, bar.high
        yield row(["distribution", None, None], [gettext("Results by price"), None, None], *figures)
    for name, groups in found.by_field.items():
        for value, group in groups.items():
            words = [gettext("Median price"), site.field_title(name), site.value_title(name, value)]
            yield row(["by field", name, value], words, *astuple(group))
    for time, median, products in found.trend:
        day = date.fromtimestamp(time).isoformat()
        words = [gettext("Median price over time"), gettext("Date"), day]
        yield row(["trend", "date", day], words, products, None, None, median, None, None)
