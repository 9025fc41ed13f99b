"""What each feature adds to an amount's score. docs/methods/extraction.md has an example."""

ENOUGH = 3.5  # With less, no price is better than a guess.

WEIGHTS = {
    # What the page states for machines.
    "JSON-LD": 5.0,
    "microdata": 4.5,
    "OpenGraph": 4.0,
    "more_markup": 0.5,
    "stale_markup": -5.0,  # The page shows it as a former price, and shows a current one.
    "option": 3.5,  # An option of the order form names it.
    # Where it stands.
    "near_name": 3.5,  # Halved at 20 lines.
    "first": 1.0,
    "by_button": 1.0,
    "repeated": 0.5,
    "alone": 0.5,  # Its line has nothing else.
    "aside": -2.5,
    "linked": -2.0,
    "look_alikes": -2.0,
    "hidden": -3.5,
    "ticked": -6.0,  # It belongs to a checkbox, so it costs extra.
    # What the words beside it say.
    "labelled": 2.0,
    "selling_label": 1.5,
    "no_currency": -1.5,
    "long_line": -1.5,
    "other_words": -2.0,
    "per_measure": -2.0,  # In brackets, after the price of the pack.
    "sentence": -3.0,
    "former_label": -3.5,
    "other_label": -6.0,
    # How it is styled.
    "price_style": 2.0,
    "current_style": 1.0,
    "prominent": 0.5,
    "former_style": -2.0,
    "other_style": -2.5,
    "struck": -9.0,
    # By words or by style.
    "lesser": -2.5,
    # Beside the other amounts.
    "undercut": -5.0,  # It looks like a list price, and a lower one is next to it.
    "tiers": 2.5,
    # What else the page says.
    "on_request": -3.5,
    "far_and_sold_out": -1.5,  # Such a page often shows only other products' prices.
}
