"""`tussah search`."""

import gc
import os
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import click

import tussah
from index.engines.sorts import SORTS
from tussah.terminal import plain
from tussah_core.messages import Message

if TYPE_CHECKING:
    from index.search.result import Hit, Marked, SearchResult

_FACET_VALUES = 6
_EXCLUSION = re.compile(r"-(?![fh]$)[^-]")


class _WithExclusions(click.Command):
    """Reads `-word` as part of the query, where click would take it for short options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spaced = [
            f" {arg}" if _EXCLUSION.match(arg) and before != "--sort" else arg
            for before, arg in pairwise(["", *args])
        ]
        return super().parse_args(ctx, spaced)


@click.command(cls=_WithExclusions)
@click.argument("topic")
@click.argument("query", nargs=-1)
@click.option("-f", "--filter", "chosen", multiple=True, metavar="FIELD=VALUE", help="Repeatable.")
@click.option("--price-min", type=float, help="The lowest price.")
@click.option("--price-max", type=float, help="The highest price.")
@click.option("--basis", metavar="CURRENCY/UNIT", help="What to compare prices in, such as CNY/m.")
@click.option("--currency", metavar="CODE", help="The currency to compare prices in.")
@click.option("--unit", help="The unit to compare prices by, such as yd.")
@click.option("--quantity", type=float, help="Compare the prices for an order of this many units.")
@click.option("--sort", type=click.Choice(SORTS), default="relevance", help="The order.")
@click.option("--page", default=1, help="The page to show.")
@click.option("--size", default=10, show_default=True, help="Results on a page.")
@click.option("--exact", is_flag=True, help="Every word as typed: no corrections, no relaxing.")
@click.option("--explain", is_flag=True, help="Show the parts of each score.")
@click.option("--json", "as_json", is_flag=True, help="Print what the API would answer.")
def search(
    topic: str, query: tuple[str, ...], chosen: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Search a topic. With no QUERY, browse it.

    Quote a query that has operators: tussah search silk '"mulberry silk" -scarf'
    """
    filters: dict[str, list[str]] = {}
    for choice in chosen:
        name, equals, value = choice.partition("=")
        if not equals:
            problem = Message("search.bad_filter", choice=choice)
            raise click.BadParameter(str(problem), param_hint="--filter")
        filters.setdefault(name, []).append(value)
    os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")  # Slow to load, and search never uses them.
    gc.disable()  # This process is over in a second, much of it spent collecting among imports.
    click.get_current_context().call_on_close(_resume_collecting)
    with tussah.open(topic) as library:
        result = library.search(" ".join(query).strip(), filters=filters, **options)
    if as_json:
        import orjson

        click.echo(orjson.dumps(result.to_json()).decode())
    else:
        by_price = "price" in options["sort"] or options["price_min"] or options["price_max"]
        first = (options["page"] - 1) * options["size"] + 1
        click.echo("\n".join(_lines(result, first, bool(by_price or result.typed_price))))


def _resume_collecting() -> None:
    gc.freeze()
    gc.enable()


def _styled(marked: "Marked") -> str:
    return "".join(
        click.style(plain(text), bold=True) if matches else plain(text)
        for text, matches in marked.pieces()
    )


def _lines(result: "SearchResult", first: int, by_price: bool) -> Iterator[str]:
    yield f"{result.total:,} result{'' if result.total == 1 else 's'}"
    if result.corrected:
        yield f"Showing results for: {plain(result.corrected)}"
    if price := result.typed_price:
        ends = (
            f"{word} {n:,.10g}"
            for word, n in (("from", price.low), ("up to", price.high))
            if n is not None
        )
        yield f"Price from the query: {' '.join(ends)}"
    if result.missing:
        yield f"No record has every word. Missing: {plain(', '.join(result.missing))}"
    elif result.relaxed:
        yield "Too few have every word, so some have only part of the query."
    if result.did_you_mean:
        yield f"Did you mean: {plain(result.did_you_mean)}"
    if by_price and result.prices:
        currency = f" in {result.prices.currency}" if result.prices.currency else ""
        others = " Others count as unpriced." if result.prices.partial else ""
        yield plain(f"Prices are compared{currency} per {result.prices.unit}.{others}")
    for number, hit in enumerate(result.hits, first):
        yield ""
        yield from _hit_lines(number, hit)
    if result.total:
        yield ""
    for name, values in result.facets.items():
        if len(values) > 1:
            counts = (f"{value} ({count})" for value, count, _ in values[:_FACET_VALUES])
            yield plain(f"{name}: {', '.join(counts)}")


def _hit_lines(number: int, hit: "Hit") -> Iterator[str]:
    from index.choices import variant_name

    record = hit.record
    yield f"{number}. {_styled(hit.name)}"
    if record.price is not None:
        amount = f"{record.price:f}" + (f"–{record.price_max:f}" if record.price_max else "")
        unit = f"/{record.unit}" if record.unit else ""
        tax = {"included": " incl. tax", "excluded": " excl. tax", None: ""}[record.tax]
        yield plain(f"   {amount} {record.currency or ''}".rstrip() + unit + tax)
    if record.unconfirmed:
        yield "   Unconfirmed: it may have changed or gone."
    if variant := hit.variant:
        sold_out = ", out of stock" if variant.availability == "OutOfStock" else ""
        yield plain(f"   {variant_name(variant)} (1 of {len(record.variants)} variants{sold_out})")
    if hit.snippet.text:
        yield f"   {_styled(hit.snippet)}"
    yield click.style(plain(f"   {record.url or record.id}"), dim=True)
    if hit.explanation is not None:
        yield f"   score {hit.score:.3f}" + (", pinned" if record.pinned else "")
        for name, part in hit.explanation.items():
            yield plain(f"   {part:+11.3f}  {name}")
