"""A record's keys in the index of candidates. Sharing keys only earns two records a comparison."""

from collections.abc import Iterable
from dataclasses import dataclass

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
    if record.kind != "product" or not record.url:
        return ()
    name = HashedText.of(record.name)
    marks = repr(sorted(set(name.marks))).encode()
    keys = [_key([marks, b"%d" % pair]) for pair in sorted(name.pairs)[:_NAME_KEYS]]
    skus = filter(None, [record.sku, *variant_skus(record)[:_SKU_KEYS]])
    return tuple(dict.fromkeys([*keys, *(_key([plain(sku)]) for sku in skus)]))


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
