"""The variants that well-known shop platforms write into a product's page."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.evidence import squeeze
from crawler.extract.layout import Layout
from crawler.extract.literals import literal_at
from crawler.extract.variants.lists import is_own, label_for
from index.exchange.platforms.shopify import read_variants
from index.exchange.platforms.values import Data, amount, listed, mapping, objects, stock, text
from index.record import Variant

MAX_LITERALS = 12  # Of one kind in one page.

_SHOPIFY_LIST = re.compile(r"""variants["']?\s*[:=]\s*(?=\[\s*\{)""")
_SHOPIFY_PAGE = re.compile(r'var meta = (?=\{"product")')
_SHOPIFY_LABELS = re.compile(r'"options":\s*(?=\[)')
_MAGENTO = re.compile(r'(?:Config"\s*:|\.Config\()\s*(?=\{\s*"attributes")')
_PRESTASHOP = re.compile(r"var combinations\s*=\s*(?=\{)")


def _literals(before: re.Pattern[str], scripts: list[str]) -> Iterator[tuple[Any, re.Match[str]]]:
    matches = (match for script in scripts for match in before.finditer(script))
    for match in islice(matches, MAX_LITERALS):
        yield literal_at(match.string, match.end()), match


def woocommerce(layout: Layout, tree: LexborHTMLParser) -> list[Variant]:
    forms = (form for form in tree.css("[data-product_variations]") if is_own(form, layout))
    if not (form := next(forms, None)):
        return []
    labels: dict[str | None, str] = {}
    names: dict[tuple[str | None, str | None], str] = {}
    for select in form.css("select[name]"):
        key = select.attrs.get("name")
        labels[key] = label_for(select, form)
        names |= {
            (key, one.attrs.get("value")): _unpriced(one.text()) for one in select.css("option")
        }
    variants = []
    for one in objects(literal_at(form.attrs.get("data-product_variations") or "", 0)):
        chosen = {key: text(slug) for key, slug in mapping(one.get("attributes")).items()}
        options = {
            labels.get(key) or text(re.sub("^attribute_(pa_)?", "", key)): names.get(
                (key, slug), slug
            )
            for key, slug in chosen.items()
            if slug  # An empty one stands for any value.
        }
        price, sku = amount(one.get("display_price")), text(one.get("sku")) or None
        variants.append(Variant(options, price, stock(one.get("is_in_stock")), sku))
    return variants


def _unpriced(option: str) -> str:
    return re.split(r" [-–] (?=[$£€¥])", text(option))[0]


def shopify(scripts: list[str], name: str, layout: Layout, tree: LexborHTMLParser) -> list[Variant]:
    """The fullest of the lists of variants that share an id with the page's own product."""
    products = [mapping(data).get("product") for data, _ in _literals(_SHOPIFY_PAGE, scripts)]
    own = [one for product in products[:1] for one in objects(mapping(product).get("variants"))]
    ids = {text(one.get("id")) for one in own}
    if not ids:
        fields = tree.css('form[action*="/cart/add"] :is(input[name=id], select[name=id] option)')
        ids = {node.attrs.get("value") or "" for node in fields[:1] if is_own(node, layout)}
    ids.discard("")
    bare = (s for s in scripts if '"option1"' in s and s[:200].lstrip().startswith("["))
    found: list[tuple[Any, re.Match[str] | None]] = [*_literals(_SHOPIFY_LIST, scripts)]
    found += [(literal_at(script, script.index("[")), None) for script in islice(bare, 3)]
    best: list[Variant] = []
    for data, match in found:
        entries = objects(data)
        if not (entries and {"public_title", "option1"} & entries[0].keys()):
            continue
        if ids & {text(one.get("id")) for one in entries} if ids else _is_named(entries[0], name):
            labels = _shopify_labels(match, entries) if match else []
            variants = read_variants({"variants": entries, "options": labels})
            best = max(best, variants, key=_fullness)
    return best


def _is_named(variant: Data, name: str) -> bool:
    title = text(variant.get("name")).removesuffix(f" - {text(variant.get('public_title'))}")
    return squeeze(title) == squeeze(name)


def _shopify_labels(match: re.Match[str], entries: list[Data]) -> list[Any]:
    """The product's `options` follow those of each of its variants, before another product."""
    if not (values := listed(entries[0].get("options"))):
        return []
    after = _SHOPIFY_LIST.search(match.string, match.end())
    keys = _SHOPIFY_LABELS.finditer(match.string, match.end(), after.start() if after else 2**30)
    key = next(islice(keys, len(entries), None), None)
    labels = listed(literal_at(match.string, key.end())) if key else []
    return labels if len(labels) == len(values) and labels != values else []


def _fullness(variants: list[Variant]) -> tuple[int, bool, bool]:
    labels = [label for one in variants[:1] for label in one.options]
    named = any(not label.startswith("Option ") for label in labels)
    return len(variants), any(one.availability for one in variants), named


def magento(scripts: list[str], tree: LexborHTMLParser) -> list[Variant]:
    """Magento 2 prices each child product, and Magento 1 gives each option a surcharge."""
    field = tree.css_first("#product_addtocart_form input[name=product]")
    configs = [mapping(data) for data, _ in _literals(_MAGENTO, scripts)]
    if field:
        configs = [c for c in configs if text(c.get("productId")) == field.attrs.get("value")]
    if len({text(config.get("productId")) for config in configs}) != 1:
        return []
    config = configs[0]
    children: dict[str, Variant] = {}
    for attribute in map(mapping, mapping(config.get("attributes")).values()):
        for option in objects(attribute.get("options")):
            for child in map(text, listed(option.get("products"))):
                one = children.setdefault(child, Variant(price=amount(config.get("basePrice"))))
                one.options[text(attribute.get("label"))] = text(option.get("label"))
                one.price = one.price and one.price + _signed(option.get("price"))
    salable = {
        text(child)
        for options in mapping(config.get("salable")).values()
        for listing in mapping(options).values()
        for child in listed(listing)
    }
    for child, one in children.items():
        prices = mapping(mapping(config.get("optionPrices")).get(child))
        one.price = amount(mapping(prices.get("finalPrice")).get("amount")) or one.price
        one.sku = text(mapping(config.get("sku")).get(child)) or None
        one.availability = stock(child in salable) if salable else None
    return list(children.values())


def prestashop(scripts: list[str], price: Decimal | None) -> list[Variant]:
    """Each combination has a surcharge before tax, and the page shows the default one's price."""
    for data, match in _literals(_PRESTASHOP, scripts):
        entries = {key: mapping(one) for key, one in mapping(data).items()}
        rate, default, backorders = (
            found[1] if (found := re.search(rf"var {name} ?= ?'?(\w[\w.]*)", match.string)) else ""
            for name in ("taxRate", "idDefaultCombination", "allowBuyWhenOutOfStock")
        )
        factor = 1 + (amount(rate) or Decimal(0)) / 100
        shown = entries.get(default) or next(iter(entries.values()), {})
        variants = []
        for one in entries.values():
            values = mapping(one.get("attributes_values")).values()
            extra = round((_signed(one.get("price")) - _signed(shown.get("price"))) * factor, 2)
            variants.append(
                Variant(
                    {f"Option {at}": text(value) for at, value in enumerate(values, 1)},
                    price + extra if price else None,
                    stock(backorders == "true" or _signed(one.get("quantity")) > 0),
                    text(one.get("reference")) or None,
                )
            )
        return [one for one in variants if one.options]
    return []


def _signed(value: object) -> Decimal:
    size = amount(text(value).lstrip("+-")) or Decimal(0)
    return -size if text(value).startswith("-") else size
