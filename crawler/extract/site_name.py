"""What a page says that its site is called."""

from crawler.extract.markup.items import json_items, text_of, types_of
from crawler.page import Page

# The surest first. An organisation inside another item is a brand or a seller, and is not read.
_OWNERS = ({"website"}, {"onlinestore", "store", "organization", "corporation", "localbusiness"})


def stated_site_name(page: Page) -> str | None:
    name = text_of(page.meta.get("og:site_name"))
    if not name and page.tree:
        items = json_items([node.text() for node in page.tree.css('script[type*="ld+json" i]')])
        owners = (item for types in _OWNERS for item in items if types_of(item) & types)
        name = text_of([item["name"] for item in owners if item.get("name")])
    return name[:300] or None
