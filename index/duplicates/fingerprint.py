"""A record's keys in the index of candidates. Sharing keys only earns two records a comparison."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, compress, islice

import numpy as np
from xxhash import xxh3_64_intdigest

from index.duplicates.methods import MinHash, ReverseSignature
from index.duplicates.text import HashedText, mix
from index.record import Record, decimal_text
from tussah_core.topic.categories import CATEGORY_NAMES
from tussah_core.urls import host_of

# Text shorter than this many tokens says too little to be the copy of anything but its equal.
SHORT = 30
_FINGERPRINTED = 50_000  # Characters.
_NAME_KEYS = 3
_SKU_KEYS = 50


@dataclass(frozen=True, slots=True)
class Fingerprint:
    codes: tuple[int, ...]  # One in common makes a candidate,
    bands: tuple[int, ...]  # and so do two of these.
    offer_keys: tuple[int, ...]


def seller(record: Record) -> str:
    """The record's site, whether it was reached by its desktop or its mobile name."""
    host = record.site or (host_of(record.url) if record.url else "")
    return host.removeprefix("www.").removeprefix("m.")


def plain(text: str | None) -> bytes:
    """Equal for two spellings of the same words."""
    return HashedText.of(text).tokens.tobytes() if text else b""


def described_fields(record: Record) -> dict[str, list[str]]:
    """Its fields but for the category, which depends on the seller and on the way to the page."""
    return {
        name: values
        for name, values in record.fields.items()
        if name.lower() not in CATEGORY_NAMES and not set(values) <= set(record.categories)
    }


def variant_skus(record: Record) -> list[str]:
    return [one.sku for one in record.variants if one.sku and not one.sample]


def identity(product: Record) -> int:
    """Everything that two pages of one seller's product must agree on."""
    stated = [product.name, product.sku, product.brand]
    stated += [f"{label} {value}" for label, value in sorted(product.specs.items())]
    stated += [
        " ".join([name, *values]) for name, values in sorted(described_fields(product).items())
    ]
    exact = [seller(product), decimal_text(product.price), product.currency, product.unit]
    # Without a SKU, the picture may be all that differs between two patterns.
    exact.append(None if product.sku else (product.image or "").split("/", 3)[-1])
    # A variant's stock may change between two fetches, and the order of variants means nothing.
    exact += sorted(
        repr((sorted(one.options.values()), decimal_text(one.price), one.unit))
        for one in product.variants
    )
    return _key([plain(" + ".join(part or "" for part in stated)), repr(exact).encode()])


def offer_keys(record: Record) -> tuple[int, ...]:
    """Keys that other sellers' records of this product are likely to share."""
    return offer_keys_by_id([record]).get(record.id, ())


def offer_keys_by_id(batch: Iterable[Record]) -> dict[str, tuple[int, ...]]:
    """For those of the records that have any."""
    if not (products := [record for record in batch if record.kind == "product" and record.url]):
        return {}
    skus = [list(filter(None, [p.sku, *variant_skus(p)[:_SKU_KEYS]])) for p in products]
    text, places = HashedText.joined([*(p.name for p in products), *chain.from_iterable(skus)])
    tokens, pairs, marked = text.tokens.tolist(), text.runs(2).tolist(), text.marked.tolist()
    of_skus = (_key([text.tokens[place].tobytes()]) for place in places[len(products) :])
    found = {}
    for product, own, name in zip(products, skus, places, strict=False):
        marks = repr(sorted(set(compress(tokens[name], marked[name])))).encode()
        parts = pairs[name][:-1] or tokens[name]
        keys = [_key([marks, b"%d" % part]) for part in sorted(set(parts))[:_NAME_KEYS]]
        if keys := [*keys, *islice(of_skus, len(own))]:
            found[product.id] = tuple(dict.fromkeys(keys))
    return found


def fingerprint(record: Record) -> Fingerprint:
    text = HashedText.of(record.text[:_FINGERPRINTED])
    if record.kind == "product":
        code = identity(record)
        exact = _key([b"%d" % code, text.tokens.tobytes()])
        return Fingerprint((exact, code), (), offer_keys(record))
    if not len(text):
        return Fingerprint((), (), ())
    exact = _key([plain(record.name), text.tokens.tobytes()])
    if len(text) < SHORT:
        return Fingerprint((exact,), (), ())
    sketch = MinHash().encode(text).astype(np.uint64)
    bands = mix(sketch[0::2], sketch[1::2]).view(np.int64)
    return Fingerprint((exact, _key([ReverseSignature().encode(text)])), tuple(bands.tolist()), ())


def _key(parts: Iterable[bytes]) -> int:
    """A hash that fits a signed 64-bit column."""
    return xxh3_64_intdigest(b"|".join(parts)) >> 1
