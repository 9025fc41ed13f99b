"""Decides what a page is, and gathers its records."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from selectolax.lexbor import LexborHTMLParser

from crawler.extract import identity, sku, stock
from crawler.extract.breadcrumbs import find_categories
from crawler.extract.buttons import has_buy_button
from crawler.extract.cards import Card, read_cards
from crawler.extract.evidence import Candidate, Chooser, Clue, Value
from crawler.extract.layout import Layout
from crawler.extract.markup import Markup, read_markup
from crawler.extract.names import MAX_NAME, find_name
from crawler.extract.page_kind import other, product
from crawler.extract.price.choice import Chosen, choose_price
from crawler.extract.price.currency import local_currency
from crawler.extract.price.scripts import scripted_price
from crawler.extract.pricelist import ListedProduct, html_tables, listed_products
from crawler.extract.rules import Ruled, is_one_price, ruled_price, ruled_unit, run_rules
from crawler.extract.sale import add_terms
from crawler.extract.specs import read_specs
from crawler.extract.variants import add_variants
from crawler.extract.variants.pages import variant_pages
from crawler.page import Page
from index.record import Kind, Record, Tier, id_for
from tussah_core.messages import Message
from tussah_core.text.han import has_han
from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.schema import Topic
from tussah_core.trade.currencies import currency_code
from tussah_core.trade.prices import Price
from tussah_core.urls import clean_url, host_of

MAX_TEXT = 200_000  # Characters of a record's text.
_OFFERED = ("price", "availability", "variants")
PRICE_RULE = 4.0  # A match makes a product, unless the page has strong signs of a list.


@dataclass(slots=True)
class Extraction:
    records: list[Record]  # The page's own, then the rows of its price lists.
    sources: dict[str, list[Message]]  # Where each value of the page's own record came from.
    variant_of: str | None = None  # The page of the product that this one is a variant of.
    variant_urls: list[str] = field(default_factory=list)  # The pages of the product's variants.
    chooser: Chooser = field(default_factory=Chooser)
    cards: list[Card] = field(default_factory=list)  # The other products that it shows.
    is_discontinued: bool = False

    @property
    def kind(self) -> Kind:
        return self.records[0].kind

    def choose(self, name: str, candidates: list[Candidate[Value]], enough: float) -> None:
        if best := self.chooser.choose(name, candidates, enough):
            setattr(self.records[0], name, best.value)
            self.sources[name] = [best.source]

    def take(self, name: str, clue: Clue | None) -> None:
        if clue:
            setattr(self.records[0], name, clue.value)
            self.sources[name] = [clue.source, *clue.agreeing]


class Extractor:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self.filler = FieldFiller(topic)

    def extract(self, page: Page, chooser: Chooser | None = None) -> Extraction:
        """A record's `fields` has only what the site's rules found. `fill_fields` adds the rest."""
        record = Record(id_for(page.url), page.url, "article", page.title, page.text[:MAX_TEXT])
        record.filetype = page.filetype
        sources = {"kind": [Message("kind.document")], "name": [Message("source.title")]}
        result = Extraction([record], sources, chooser=chooser or Chooser())
        if page.tree:
            rows = self._read_html(page, page.tree, result)
        else:
            rows = listed_products(page.tables, None)
        result.records += [self._row_record(page, row) for row in rows]
        return result

    def _read_html(
        self, page: Page, tree: LexborHTMLParser, result: Extraction
    ) -> list[ListedProduct]:
        record = result.records[0]
        markup = read_markup(page, tree)
        name, headline = find_name(page, markup, result.chooser)
        result.take("name", name._replace(value=name.value[:MAX_NAME]))
        result.take("image", identity.stated_image(markup, page.base))
        layout = Layout(page, headline)
        ruled = run_rules(self._topic.site(host_of(page.url)).rules, layout, tree)
        rows: list[ListedProduct] = []
        local = None
        if "price" in ruled or product.may_be_product(layout, markup):
            local = local_currency(layout, markup)
            rows = listed_products(html_tables(layout), local)
            # The prices in a list belong to its rows, unless the page sells them as one product.
            vouched = "price" in ruled and is_one_price(ruled["price"], local)
            self._read_product(layout, tree, markup, local, result, vouched, len(rows) > 1)
        if record.kind != "product":
            record.kind, reason = other.other_kind(layout, markup)
            result.sources["kind"] = [reason]
        if record.kind != "other":
            record.categories = find_categories(record, layout, markup, tree)
        self._apply_rules(ruled, page, local, result)
        if record.kind == "product":
            _read_offer(result, layout, tree, markup, local, ruled.keys())
        result.cards = read_cards(layout, local)
        return rows if record.kind != "product" and len(rows) > 1 else []

    def _read_product(
        self,
        layout: Layout,
        tree: LexborHTMLParser,
        markup: Markup,
        local: str | None,
        result: Extraction,
        ruled: bool,
        has_list: bool,
    ) -> None:
        """Fills in the record if the page is a product."""
        record = result.records[0]
        can_buy = has_buy_button(layout, tree)
        if has_list and not (ruled or can_buy or markup.product):
            return
        chosen = choose_price(layout, markup, local, result.chooser)
        specs = read_specs(layout, self.filler.knows)

        weights = product.product_evidence(
            layout, markup, chosen, can_buy, specs, self.filler.knows
        )
        if ruled:
            weights["kind.price_rule"] = PRICE_RULE
        unpriced = chosen.price.amount is None and not chosen.price.negotiable
        scripted = None
        if unpriced and (can_buy or sum(weights.values()) >= product.PRODUCT):
            scripted = _from_scripts(tree, record, chosen)
            weights["kind.scripted_price"] = 1.0 * bool(
                scripted and min(weights.values(), default=0) >= 0
            )
        if sum(weights.values()) < product.PRODUCT:
            return
        record.kind = "product"
        result.sources["kind"] = [Message(sign) for sign, weight in weights.items() if weight > 0]
        record.specs = specs | {k: v for k, v in markup.specs.items() if v not in specs.values()}
        states = stock.stock_candidates(layout, markup, tree, can_buy, bool(chosen.price.amount))
        result.choose("availability", states, stock.ENOUGH)
        result.is_discontinued = not can_buy and stock.says_discontinued(states)
        if scripted and record.availability != "OutOfStock":
            chosen = scripted
        self._set_price(record, chosen.price, layout.page, local)
        if record.price is not None:
            result.sources["price"] = list(chosen.sources)
        result.choose("sku", sku.sku_candidates(layout, markup, specs, tree), sku.ENOUGH)
        result.take("brand", identity.find_brand(markup, specs))
        if not record.image:
            result.take("image", identity.shown_image(layout, record.name, tree))

    def _apply_rules(self, ruled: Ruled, page: Page, local: str | None, result: Extraction) -> None:
        record = result.records[0]
        source = Message("source.rule")
        if "price" in ruled and record.kind == "product":
            price = ruled_price(ruled["price"], local)
            least, unit = price.min_order or record.min_order, price.unit or record.unit
            price = replace(price, min_order=least, unit=unit)
            self._set_price(record, price, page, record.currency or local)
            result.sources["price"] = [source]
        readers: dict[str, Callable[[str], str | None]] = {
            "name": str,
            "brand": str,
            "sku": str,
            "currency": lambda text: currency_code(text, local),
            "unit": ruled_unit,
            "availability": stock.read_availability,
            "image": lambda text: clean_url(text, page.base),
        }
        for name, read in readers.items():
            if name in ruled and (value := read(ruled[name][0])):
                result.take(name, Clue(value, source))
        if "text" in ruled:
            result.take("text", Clue("\n".join(ruled["text"])[:MAX_TEXT], source))
        for name in self._topic.fields:
            if name in ruled and (values := self.filler.read(name, "; ".join(ruled[name]))):
                record.fields[name] = values
                result.sources[f"fields.{name}"] = [source]

    def _set_price(self, record: Record, price: Price, page: Page, local: str | None) -> None:
        record.price, record.price_max = price.amount or None, price.amount_max
        record.unit, record.min_order = price.unit, price.min_order
        record.tiers = [Tier(*tier) for tier in price.tiers]
        chinese = "CNY" if has_han(page.title + record.name) else None
        record.currency = (price.currency or local or chinese) if record.price else None

    def _row_record(self, page: Page, row: ListedProduct) -> Record:
        lines = [f"{label}: {value}" for label, value in row.specs.items()]
        record = Record(id_for(f"{page.url}#{row.key}"), page.url, "product", row.name[:MAX_NAME])
        record.text, record.specs, record.filetype = "\n".join(lines), row.specs, page.filetype
        self._set_price(record, row.price, page, None)
        code, brand = identity.labelled_sku(row.specs), identity.find_brand(Markup(), row.specs)
        record.sku, record.brand = code, brand.value if brand else None
        return record


def _read_offer(
    result: Extraction,
    layout: Layout,
    tree: LexborHTMLParser,
    markup: Markup,
    local: str | None,
    ruled: Collection[str],
) -> None:
    """Adds the terms of sale and the variants. A site's rules keep the last word."""
    record = result.records[0]
    unit = record.unit
    add_terms(record, layout, markup, tree)
    record.unit = unit if "unit" in ruled else record.unit
    offered = replace(record)
    source = add_variants(offered, layout, markup, tree)
    if "availability" in ruled:
        offered.availability = record.availability
    prices = (offered.price, *(one.price for one in offered.variants))
    if source and ("price" not in ruled or record.price in prices):
        offered.currency = offered.currency or (local if offered.price else None)
        changed = [n for n in _OFFERED if getattr(record, n) != getattr(offered, n)]
        result.sources |= {name: [source] for name in changed}
        result.records[0] = offered
    result.variant_of, result.variant_urls = variant_pages(result.records[0], layout, markup)


def _from_scripts(tree: LexborHTMLParser, record: Record, chosen: Chosen) -> Chosen | None:
    offer = scripted_price(tree, record.name, identity.ids_in_url(record.url or "")[:1])
    if not offer:
        return None
    price = replace(chosen.price, amount=offer.low, amount_max=offer.high, currency=offer.currency)
    return Chosen(price, (Message("source.script", key=offer.source),))
