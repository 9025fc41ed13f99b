"""Turns lists of options into variants, with the prices that the page gives grounds for."""

import re
from decimal import Decimal
from itertools import islice, product

from crawler.extract.variants.lists import ListedOption, OptionList
from index.record import Variant
from tussah_core.trade.sale_units import is_sample

MAX_COMBINATIONS = 2000

_AMOUNT = re.compile(r"\d ?[^\W\d]")  # As in 250 g or 30 momme, which seldom cost the same.


def combine(lists: list[OptionList], low: Decimal | None, high: Decimal | None) -> list[Variant]:
    """`low` and `high` are the price or the range that the page shows."""
    lists = [_with_surcharges(one, low) for one in lists]
    whole = next((one for one in lists if any(map(_is_full_price, one.choices))), None)
    if whole:  # It may list the combinations of the others.
        parts = {part for choice in whole.choices for part in choice.value.split(" / ")}
        lists = [o for o in lists if o is whole or not {c.value for c in o.choices} <= parts]
    # Lists that change the price vary fastest, so that a cut-off loses no price.
    lists.sort(key=lambda one: one.is_priced)
    priced = any(one.is_priced for one in lists)
    defaults = [next((c for c in one.choices if c.selected), one.choices[0]) for one in lists]
    # A range starts at the sample's price, and a page shows the price of what is selected.
    shows_sample = any(
        is_sample(c.value) and bool(high or c.selected) for one in lists for c in one.choices
    )
    variants = []
    for choices in islice(
        product(*(one.choices for one in lists)), MAX_COMBINATIONS if lists else 0
    ):
        changed = [c.value for c, usual in zip(choices, defaults, strict=True) if c is not usual]
        if priced:
            base = next((c.price for c in choices if _is_full_price(c)), None if whole else low)
            price = base and base + sum(c.price or 0 for c in choices if c.is_surcharge)
        else:
            sample = any(is_sample(choice.value) for choice in choices)
            unknown = high or any(map(_AMOUNT.search, changed))
            price = low if sample == shows_sample and (sample or not unknown) else None
        variants.append(
            Variant(
                {one.label: choice.value for one, choice in zip(lists, choices, strict=True)},
                price if price and price > 0 else None,
                "OutOfStock" if any(choice.sold_out for choice in choices) else None,
                unit=next((c.unit for c in choices if _is_full_price(c)), None),
            )
        )
    if high and shows_sample and not priced and len(variants) == 2:
        for one in variants:
            one.price = one.price or high  # The range ends at the price of the goods.
    return variants


def _is_full_price(choice: ListedOption) -> bool:
    return choice.price is not None and not choice.is_surcharge


def _with_surcharges(options: OptionList, shown: Decimal | None) -> OptionList:
    """Amounts without a sign are surcharges if some choices on sale have none, or zero."""
    amounts = [one.price for one in options.choices if _is_full_price(one)]
    if shown and len(amounts) == len(options.choices) and all(a and a < shown for a in amounts):
        # The page would show one of them, if they were the product's prices.
        return options._replace(choices=[c._replace(price=None) for c in options.choices])
    on_sale = (one for one in options.choices if not (one.sold_out or is_sample(one.value)))
    if all(one.price for one in on_sale) or any(
        one.price == shown and not one.is_surcharge for one in options.choices
    ):
        return options
    return options._replace(choices=[c._replace(is_surcharge=True) for c in options.choices])
