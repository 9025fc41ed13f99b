"""What the class names of a page's template say that it is. Scripts and markup may be absent."""

import re

from crawler.extract.layout import Layout
from crawler.page.boilerplate import name_words

# Shop software names the template in a class or id of <body>.
_PRODUCT_BODY = re.compile(
    r"(?<!\S)(?:(?:template|page(?:-?type)?|single|view)[-_]*product(?:[-_]\S*)?|catalog-product-view|"
    r"product(?:[-_]?(?:page|template|details?|view|info)|-product\S*|-\d+)?|pdp)(?!\S)"
)
_LIST_BODY = re.compile(
    r"(?<!\S)(?:(?:template|page(?:-?type)?)[-_]*(?:collection|category|search|list)\S*|archive|"
    r"catalog-category-view|catalogsearch\S*|search-results|product-(?:category|search)\S*|"
    r"category|collection|plp)(?!\S)"
)
_PRODUCT_BOX = re.compile(
    r"\b(?:(?:product|goods|prod?) ?(?:single|details?|info\w*|main|page|template|view|essential|"
    r"summary|title|name|shop|meta)|single product|pdp)\b"
)


def product_template(layout: Layout) -> float:
    """From 0 to 1. Catalogues give their lists' boxes such names too, so <body> says more."""
    if _PRODUCT_BODY.search(_body_names(layout)):
        return 1
    named = (_PRODUCT_BOX.search(name_words(box.names)) for box in layout.around[:-1])
    return 0.7 * any(named)


def is_list_template(layout: Layout) -> bool:
    names = _body_names(layout)
    return bool(_LIST_BODY.search(names)) and not _PRODUCT_BODY.search(names)


def _body_names(layout: Layout) -> str:
    return layout.page.boxes[-1].names.lower() if layout.page.boxes else ""
