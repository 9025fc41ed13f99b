"""What each sign of a page's kind weighs. A sign is named by the code of its message."""

from collections.abc import Mapping

ENOUGH = 3.0
MANY = 4  # Cards or teasers that make a list.

PRODUCT_SIGNS = {
    "kind.product_markup": 3.5,
    "kind.open_graph": 2.0,
    "kind.product_template": 2.0,
    "kind.product_address": 1.0,
    "kind.named_address": 0.7,
    "kind.selling_title": 0.8,
    "kind.price": 2.0,
    "kind.price_by_name": 1.0,
    "kind.price_withheld": 1.5,
    "kind.terms": 1.5,
    "kind.buy_button": 1.8,
    "kind.not_on_sale": 1.5,
    "kind.order_form": 1.0,
    "kind.enquiry_button": 1.0,
    "kind.in_stock": 0.7,
    "kind.goods_specs": 2.0,
    "kind.product_code": 1.3,
    "kind.spec_sheet": 1.0,
    "kind.details": 1.0,
    "kind.catalogue_labels": 1.0,
    "kind.side_page": -9.0,
    "kind.featured": -5.0,
    "kind.home_page": -3.0,
    "kind.others_first": -3.0,
    "kind.list_template": -3.0,
    "kind.list_markup": -2.0,
    "kind.product_links": -2.0,
    "kind.article_marks": -2.0,
    "kind.list_address": -1.5,
    "kind.list_controls": -1.5,
    "kind.dated": -1.5,
    "kind.buttons_for_many": -1.0,
    "kind.no_name": -1.0,
}

# For a page that is no product.
LISTING_SIGNS = {
    "kind.priced_links": 6.0,
    "kind.list_markup": 5.0,
    "kind.many_buttons": 4.0,
    "kind.linked_headings": 4.0,
    "kind.mostly_links": 4.0,
    "kind.home_page": 3.5,
    "kind.list_controls": 2.5,
    "kind.list_template": 2.0,
    "kind.list_address": 2.0,
    "kind.some_links": 1.0,
    "kind.own_text": -1.5,
    "kind.article_marks": -0.5,
}


def weighed(weights: Mapping[str, float], signs: Mapping[str, float]) -> dict[str, float]:
    """What each sign that is present adds, given how strong it is."""
    return {sign: weights[sign] * strength for sign, strength in signs.items() if strength}
