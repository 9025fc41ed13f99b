"""Variants in the scripts of any shop, found by their shape and checked against the page."""

import re
from decimal import Decimal
from itertools import islice

from crawler.extract.layout import Layout
from crawler.extract.literals import literal_at
from crawler.extract.variants.lists import OptionList
from index.exchange.platforms.values import Data, amount, listed, mapping, stock, text
from index.record import Availability, Variant

MAX_LITERALS = 8

# Each begins with plain letters, which a search of long scripts can skip to.
_KEYS = [
    re.compile(rf"""{stem}\\?["']?\s?[:=]\s?(?=[\[{{])""")
    for stem in (
        r"aria(?:nt|tion)s?(?:_?[lL]ist|_?[dD]ata)?",
        r"ku(?:s|_?(?:[iI]nfo)?_?(?:[lL]ist|[mM]ap|[dD]ata|[aA]rr))",
        r"pec(?:s|_?[lL]ist|_goods_price)",
    )
]
# Keys in lower case without underscores, from most to least telling.
_PRICE = """discountprice saleprice sellprice sellingprice finalprice currentprice shopprice price
    skuprice goodsprice""".split()
_OPTIONS = """selectedoptions options optionvalues attributes attrs specs specattrs spec properties
    keyname specname skuname title name label""".split()
_STOCK = """available availableforsale isavailable instock isinstock canbookcount stock stocknum
    storecount inventory quantity""".split()
_SKU = "sku skucode skuno productsn reference".split()


def scripted_variants(
    scripts: list[str], price: Decimal | None, layout: Layout, lists: list[OptionList]
) -> list[Variant]:
    """A list is the product's own if it has the page's price, and the page shows its options."""
    matches = (match for script in scripts for key in _KEYS for match in key.finditer(script))
    for match in islice(matches, MAX_LITERALS if price else 0):
        data = literal_at(match.string, match.end())
        entries = list(mapping(data).items()) or [("", one) for one in listed(data)]
        variants = [_variant(key, mapping(one)) for key, one in entries]
        if len(variants) < 2 or not all(one.price and one.options for one in variants):
            continue
        prices = {one.price for one in variants}
        scale = next((n for n in (1, 100) if price and price * n in prices), None)
        if scale and _are_shown(variants, layout, lists):
            for one in variants:
                one.price = one.price and one.price / scale
            return variants
    return []


def _variant(key: str, entry: Data) -> Variant:
    entry = {name.lower().replace("_", ""): value for name, value in entry.items()}
    prices = (entry.get(name) for name in _PRICE)
    amounts = (amount(mapping(p).get("amount") or mapping(p).get("value") or p) for p in prices)
    options = (_options(value) for value in [*map(entry.get, _OPTIONS), key])
    return Variant(
        next(filter(None, options), {}),
        next(filter(None, amounts), None),
        next(filter(None, (_stock(entry.get(name)) for name in _STOCK)), None),
        next(filter(None, (text(entry.get(name)) for name in _SKU)), None),
    )


def _options(value: object) -> dict[str, str]:
    """From {label: value}, a list of named values, or a text such as "Colour:Red;Size:M"."""
    if isinstance(value, dict):
        pairs = [(text(label), text(one)) for label, one in value.items()]
    elif isinstance(value, list):
        named = [(mapping(one), one) for one in value]
        pairs = [(text(n.get("name") or n.get("type")), text(n.get("value", v))) for n, v in named]
    else:
        parts = (part.rpartition(":") for part in re.split("[;>|]", text(value)))
        pairs = [(label.strip(), one.strip()) for label, _, one in parts]
    return {label or f"Option {at}": one for at, (label, one) in enumerate(pairs, 1) if one}


def _stock(value: object) -> Availability | None:
    if text(value).lstrip("-").isdecimal():
        return stock(bool(amount(value)))
    return stock(value)


def _are_shown(variants: list[Variant], layout: Layout, lists: list[OptionList]) -> bool:
    shown = [block.text for _, block in layout.near(60) if len(block.text) < 200]
    shown += [choice.value for one in lists for choice in one.choices]
    page = "\n".join(shown).lower()
    values = {part for one in variants for v in one.options.values() for part in v.split(" / ")}
    return len(values) > 1 and 3 * sum(value.lower() in page for value in values) > 2 * len(values)
