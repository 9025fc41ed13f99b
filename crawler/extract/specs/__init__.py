"""Reads a product's specs from tables, definition lists and `label：value` lines."""

from collections.abc import Callable
from functools import cache

from crawler.extract.layout import Layout
from crawler.extract.specs.boxed import boxed_pairs
from crawler.extract.specs.inline import line_pairs
from crawler.extract.specs.labels import (
    BULLET,
    MAX_SPECS,
    MAX_VALUE,
    clean_label,
    describes_goods,
    rank_of,
)
from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL, label_key

__all__ = ["read_specs"]


def read_specs(layout: Layout, is_field: Callable[[str], bool]) -> dict[str, str]:
    """Each label's value. `is_field` says whether the topic knows a label."""

    @cache
    def is_known(label: str) -> bool:
        key = label_key(label)
        coded = SKU_LABEL.fullmatch(key) or MODEL_LABEL.fullmatch(key)
        return bool(coded) or describes_goods(key) or is_field(label)

    ranked: dict[str, tuple[int, str]] = {}
    pairs = [*boxed_pairs(layout, is_known), *line_pairs(layout, is_known)]
    for raw, value, box in sorted(pairs, key=lambda pair: pair[2].start):
        label, value = clean_label(raw), value.strip(" :：；;。\u200e\u200f")
        if raw[:1].isdigit() and BULLET.match(raw) and not is_known(label or ""):
            continue  # A numbered step or selling point.
        if not label or not 0 < len(value) <= MAX_VALUE or value == label:
            continue
        rank = rank_of(box)
        # A list of specs says more than the menu of options above it.
        if rank >= 0 and (label not in ranked or rank > ranked[label][0]):
            ranked[label] = rank, value
    return {label: value for label, (_, value) in list(ranked.items())[:MAX_SPECS]}
