"""Variants that have pages of their own, and their joining into one record."""

from dataclasses import replace
from itertools import takewhile

from crawler.extract.evidence import share_in, squeeze
from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.extract.markup import Markup
from index.record import Record, Variant
from index.variants import MAX_VARIANTS, option_in, set_variants
from tussah_core.trade.sale_units import is_sample
from tussah_core.urls import host_of


def variant_pages(record: Record, layout: Layout, markup: Markup) -> tuple[str | None, list[str]]:
    """The page that stands for the product, if that is another, and the variants' pages.

    Where each variant's page lists the others as equals, the first address stands for them all.
    """
    url = layout.page.url

    def on_site(links: list[str]) -> list[str]:
        others = (link for link in links if link != url and "://" in url)
        return [link for link in dict.fromkeys(others) if host_of(link) == host_of(url)][
            :MAX_VARIANTS
        ]

    if others := on_site(markup.variant_urls):
        if not (markup.variants or markup.describes_variant):
            return None, others
        first = min(url, *others)
        return (None, [url, *others]) if first == url else (first, others)
    if group := on_site([markup.group_url] if markup.group_url else []):
        return group[0], []
    return None, [] if record.variants or layout.buy_buttons else on_site(_listed(record, layout))


def _listed(record: Record, layout: Layout) -> list[str]:
    """The links under a heading such as "Variants", which are named much like the product."""
    for place, block in layout.near(30):
        if words("variants.heading").fullmatch(block.text.lower().strip(" :：")):
            lines = takewhile(lambda line: line.links, layout.blocks[place + 1 :])
            links = [link for line in lines for link in line.links]
            start = squeeze(record.name)[:12]
            return [link.url for link in links if share_in(start, squeeze(link.anchor)) > 0.6]
    return []


def joined(product: Record, members: list[Record]) -> Record:
    """A product with the variants that its members' pages give. It may be a member itself."""
    members = [
        one
        for one in members
        if one.kind == "product" and one.currency in (product.currency or one.currency, None)
    ]
    if members == [product] or (product.variants and product not in members):
        return product
    labels = dict.fromkeys(label for one in members for label in one.specs)
    varying = [label for label in labels if len({one.specs.get(label) for one in members}) > 1]
    variants = [v for one in members for v in _variants_of(one, varying, product.name)]
    if all(one.sample for one in variants):
        return product
    record = replace(product, fields=dict(product.fields))
    set_variants(record, variants)
    record.currency = record.currency or next((m.currency for m in members if m.currency), None)
    for member in members:
        for name, values in member.fields.items():
            record.fields[name] = list(dict.fromkeys([*record.fields.get(name, []), *values]))
    return record


def _variants_of(member: Record, varying: list[str], name: str) -> list[Variant]:
    """Its options are the specs that set it apart, or else what its name adds."""
    added = option_in(member.name, name)
    options = {
        label: value
        for label in varying
        if (value := member.specs.get(label)) and value != member.sku
        if value.lower() in member.name.lower() or words("variants.option").search(label.lower())
    }
    sample = any(map(is_sample, added.values()))
    own = Variant(
        options or added, member.price, member.availability, member.sku, member.unit, sample
    )
    return [
        replace(one, options=own.options | one.options, unit=one.unit or member.unit)
        for one in member.variants
    ] or [own]
