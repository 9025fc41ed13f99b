"""Finds the variants of a page's own product, from the best source that has them."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.layout import Layout
from crawler.extract.markup import Markup
from crawler.extract.variants import platforms, shapes
from crawler.extract.variants.combinations import combine
from crawler.extract.variants.lists import OptionList, option_lists
from crawler.extract.variants.tables import table_variants
from index.record import Record, Variant
from index.variants import set_variants
from tussah_core.messages import Message


def add_variants(
    record: Record, layout: Layout, markup: Markup, tree: LexborHTMLParser
) -> Message | None:
    """Sets a priced or unpriced record's variants, if it has any, and says where they were."""
    lists = option_lists(layout, tree, record.currency, record.price)
    for variants, source in _sources(record, layout, markup, tree, lists):
        if variants:
            lowest_tier = record.price if record.tiers else None
            set_variants(record, _with_stock(_labelled(variants, lists), markup.variants))
            if lowest_tier and record.price == record.tiers[0].price:
                record.price, record.price_max = lowest_tier, record.price_max or record.price
            return source
    return None


def _sources(
    record: Record, layout: Layout, markup: Markup, tree: LexborHTMLParser, lists: list[OptionList]
) -> Iterator[tuple[list[Variant], Message]]:
    scripts = [node.text() for node in tree.css('script:not([src], [type*="ld+json"])')]
    base = record.tiers[0].price if record.tiers else record.price
    in_data = Message("variants.data")
    yield platforms.woocommerce(layout, tree), in_data
    yield platforms.shopify(scripts, record.name, layout, tree), in_data
    yield platforms.magento(scripts, tree), in_data
    yield platforms.prestashop(scripts, base), in_data
    # Markup that lacks the page's price is out of date, and some names no option at all.
    stated = markup.variants if _agrees(markup.variants, base) else []
    if all(one.options for one in stated):
        yield stated, Message("variants.markup")
    yield shapes.scripted_variants(scripts, base, layout, lists), in_data
    listed = combine(lists, base, None if record.tiers else record.price_max)
    if len({one.price for one in listed}) > 1 or len({one.price for one in stated}) < 2:
        rows = table_variants(layout, tree, record)
        yield rows or listed, Message("variants.options")
    differ = len({one.price for one in stated}) > 1 and all(one.sku for one in stated)
    yield stated if differ else [], Message("variants.markup")


def _agrees(variants: list[Variant], price: Decimal | None) -> bool:
    return price is None or any(one.price == price for one in variants)


def _labelled(variants: list[Variant], lists: list[OptionList]) -> list[Variant]:
    """Names the options that data only numbers, after the page's lists that hold their values."""
    labels = {choice.value: one.label for one in lists for choice in one.choices}
    for variant in variants:
        named = {}
        for label, value in variant.options.items():
            if not label.startswith("Option"):
                named[label] = value
                continue
            parts = [value] if value in labels else value.split(" / ")
            own = {labels[part]: part for part in parts if part in labels}
            named |= own if len(own) == len(parts) and not own.keys() & named else {label: value}
        variant.options = named
    return variants


def _with_stock(variants: list[Variant], stated: list[Variant]) -> list[Variant]:
    stock = {one.sku: one.availability for one in stated if one.sku}
    return [replace(v, availability=v.availability or stock.get(v.sku or "")) for v in variants]
