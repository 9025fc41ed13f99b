"""The market for a search: how its prices spread, what moves them, and where they are going."""

import io
from collections.abc import Iterator
from dataclasses import astuple, replace
from datetime import date
from decimal import Decimal

from flask import Response, render_template, request

from index.exchange.exporting import Cell, write_csv
from index.market.summary import TREND_RECORDS, Spread, distribution, spread, spread_by, trend
from webapp.charts import Bar, line_chart
from webapp.params import parse_request
from webapp.site import filters
from webapp.site.context import SiteContext
from webapp.site.downloads import download
from webapp.site.links import Links

CHARTED_VALUES = 10
EXPORTED_VALUES = 1000
_COLUMNS = "table field value count low lower_quartile median upper_quartile high currency unit"


class _Market:
    def __init__(self, topic: str, values: int) -> None:
        self.site = site = SiteContext(topic)
        self.search = replace(parse_request(request.args), page=1)
        names = [name for name, field in site.topic.fields.items() if field.facet]
        matches = site.collection.matches(self.search, list(dict.fromkeys([*names, "site"])))
        site.basis = matches.basis or site.basis
        self.spread = spread(matches.prices)
        self.by_field = {name: spread_by(matches, name, values) for name in matches.fields}
        self.trend = trend(matches, site.collection.records, site.collection.rates())
        self.distribution = distribution(matches.prices)
        self.total = len(matches.keys)


def market(topic: str) -> str:
    found = _Market(topic, CHARTED_VALUES)
    site = found.site
    links = Links(site.url, found.search)
    here = Links(f"{site.url}market", found.search)
    points = [(point.time, point.median) for point in found.trend]
    return render_template(
        "site/market.html",
        site=site,
        search=found.search,
        total=found.total,
        links=links,
        chips=filters.chips(site, found.search, here),
        clear=here.only("q"),
        spread=found.spread,
        bars=filters.price_bars(site, found.distribution),
        medians=[
            (site.field_title(name), _median_bars(site, links, name, groups))
            for name, groups in found.by_field.items()
            if len(groups) > 1
        ],
        trend=line_chart(points, site.day, site.money) if len(points) > 1 else None,
        trend_records=TREND_RECORDS,
    )


def _median_bars(
    site: SiteContext, links: Links, name: str, groups: dict[str, Spread]
) -> list[tuple[Bar, int]]:
    measure = name in site.topic.fields and site.field_unit(name)
    order = sorted(groups, key=filters.in_order if measure else lambda v: -groups[v].median)
    return [
        (
            Bar(
                site.value_title(name, value),
                groups[value].median,
                site.money(groups[value].median),
                links.change(**{f"f.{name}": value}),
            ),
            groups[value].count,
        )
        for value in order
    ]


def market_csv(topic: str) -> Response:
    found = _Market(topic, EXPORTED_VALUES)
    basis = found.site.basis
    file = io.BytesIO()
    rows = ([*row, basis.currency, basis.unit] for row in _rows(found))
    write_csv([_COLUMNS.split(), *rows], file)
    return download(file, f"{topic}-market", "csv")


def _rows(found: _Market) -> Iterator[list[Cell]]:
    def cells(*figures: float | None) -> list[Cell]:
        return [None if figure is None else round(Decimal(figure), 4) for figure in figures]

    if found.spread:
        yield ["all", None, None, *cells(*astuple(found.spread))]
    for bar in found.distribution:
        yield ["distribution", None, None, *cells(bar.count, bar.low, None, None, None, bar.high)]
    for name, groups in found.by_field.items():
        for value, group in groups.items():
            yield ["by field", name, value, *cells(*astuple(group))]
    for time, median, products in found.trend:
        day = date.fromtimestamp(time).isoformat()
        yield ["trend", "date", day, *cells(products, None, None, median, None, None)]
