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
from webapp.shop import filters
from webapp.shop.downloads import download
from webapp.shop.front import Front
from webapp.shop.links import Links

CHARTED_VALUES = 10
EXPORTED_VALUES = 1000
_COLUMNS = "table field value count low lower_quartile median upper_quartile high currency unit"


class _Market:
    def __init__(self, topic: str, values: int) -> None:
        self.front = front = Front(topic)
        self.search = replace(parse_request(request.args), page=1)
        names = [name for name, field in front.topic.fields.items() if field.facet]
        matches = front.collection.matches(self.search, list(dict.fromkeys([*names, "site"])))
        front.basis = matches.basis or front.basis
        self.spread = spread(matches.prices)
        self.by_field = {name: spread_by(matches, name, values) for name in matches.fields}
        self.trend = trend(matches, front.collection.records, front.topic)
        self.distribution = distribution(matches.prices)
        self.total = len(matches.keys)


def market(topic: str) -> str:
    found = _Market(topic, CHARTED_VALUES)
    front = found.front
    links = Links(front.url, found.search)
    here = Links(f"{front.url}market", found.search)
    points = [(point.time, point.median) for point in found.trend]
    return render_template(
        "shop/market.html",
        front=front,
        search=found.search,
        total=found.total,
        links=links,
        chips=filters.chips(front, found.search, here),
        clear=here.only("q"),
        spread=found.spread,
        bars=filters.price_bars(front, found.distribution),
        medians=[
            (front.field_title(name), _median_bars(front, links, name, groups))
            for name, groups in found.by_field.items()
            if len(groups) > 1
        ],
        trend=line_chart(points, front.day, front.money) if len(points) > 1 else None,
        trend_records=TREND_RECORDS,
    )


def _median_bars(
    front: Front, links: Links, name: str, groups: dict[str, Spread]
) -> list[tuple[Bar, int]]:
    measure = name in front.topic.fields and front.field_unit(name)
    order = sorted(groups, key=filters.in_order if measure else lambda v: -groups[v].median)
    return [
        (
            Bar(
                front.value_title(name, value),
                groups[value].median,
                front.money(groups[value].median),
                links.change(**{f"f.{name}": value}),
            ),
            groups[value].count,
        )
        for value in order
    ]


def market_csv(topic: str) -> Response:
    found = _Market(topic, EXPORTED_VALUES)
    basis = found.front.basis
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
