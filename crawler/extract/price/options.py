"""The prices that an order form's drop-down lists name."""

import re

from crawler.extract.layout import Layout
from crawler.extract.price.wording import is_for_something_else, label_signs
from tussah_core.trade.prices import Money, find_money, tidy

REACH = 40  # Lines from the headline.
MAX_OPTIONS = 60


def option_prices(layout: Layout, local: str | None) -> list[Money]:
    """The prices in the first list near the name whose every choice has one price."""
    for select in layout.page.tree.css("form select")[:10] if layout.page.tree else ():
        place = layout.place_of(select)
        if place >= len(layout.blocks) or place in layout.in_card or layout.distance(place) > REACH:
            continue
        texts = [tidy(option.text()) for option in select.css("option")[:MAX_OPTIONS]]
        # The first may only ask for a choice. Extras have a "None", and filters have ranges.
        texts = texts if texts and re.search(r"\d", texts[0]) else texts[1:]
        prices = []
        for text in texts:
            if not (money := _price(text, local)):
                break
            prices.append(money)
        else:
            if prices:
                return prices
    return []


def _price(text: str, local: str | None) -> Money | None:
    amounts = [money for money in find_money(text[:200], local) if money.currency]
    if len(amounts) != 1 or amounts[0].high or not amounts[0].low:
        return None
    label, after = text[: amounts[0].start].lower(), text[amounts[0].end :].lower()
    is_other = label_signs(label, False, "")["other_label"] or is_for_something_else(after)
    return None if is_other else amounts[0]
