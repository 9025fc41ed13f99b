"""What a shop's page says of itself and of its links, beyond their words."""

from itertools import islice
from urllib.parse import unquote_plus
from zlib import crc32

from crawler.extract.extractor import Extraction
from crawler.focus.features import Role, ShopFacts
from crawler.focus.goods import GoodsReader
from crawler.focus.paging import paging_roles
from crawler.page import Block, Page
from crawler.page.model import HEADINGS
from index.record import Record
from tussah_core.text.words import normalize

_ENTRIES = {"li", "dt", "dd", "td", "tr", *HEADINGS}
_ENTRY_BLOCKS = 12


def shop_facts(page: Page, record: Record, goods: GoodsReader) -> ShopFacts:
    facts = ShopFacts(name=_hash(record.name), canonical=page.canonical or "")
    site_name = page.meta.get("og:site_name")
    trail = [level for level in record.categories if level != site_name]
    if record.kind == "product":
        facts.sku = _hash(record.sku or "")
        facts.category = goods.category(trail)
        facts.composition = goods.composition(record.specs, record.text)
        is_denied = goods.without_imitations(record.name) != record.name
        facts.imitation = is_denied and not goods.names_topic(record.name)
    elif record.kind == "listing" and record.name != site_name:
        # A search for silk also finds what is only like it, so it is no category.
        path, _, query = page.url.split("/", 3)[3].partition("?")
        is_search = any(
            goods.names_topic(value) and key.lower() not in ("route", "category")
            for key, _, value in (pair.partition("=") for pair in unquote_plus(query).split("&"))
        )
        if (path or query) and not is_search:
            facts.category = goods.category([*trail, record.name])
    return facts


def link_roles(
    page: Page, extraction: Extraction, catalogue: str | None, goods: GoodsReader, facts: ShopFacts
) -> dict[str, Role]:
    """For each link that is more than an entry of a menu."""
    roles: dict[str, Role] = {catalogue: Role.CATALOGUE} if catalogue else {}
    aside = set()
    # A category speaks for what it lists, and not for what a review or a banner on it links to.
    only_listed = extraction.kind == "listing" and facts.category
    for block in page.blocks:
        for link in block.links:
            if block.aside:
                aside.add(link.url)
            elif not link.nofollow and (not only_listed or _is_entry(block)):
                roles.setdefault(link.url, Role(0))
    if extraction.kind != "product":
        roles |= paging_roles(page)
    for card in extraction.cards:
        role = Role.CARD | (Role.MENU if card.url in aside and card.url not in roles else 0)
        category = goods.category(card.categories)
        roles[card.url] = role | (
            Role.SOLE_CATEGORY if category == 1 else Role.CATEGORY if category else 0
        )
    relatives = filter(None, [*extraction.variant_urls, extraction.variant_of])
    return roles | dict.fromkeys(relatives, Role.VARIANT)


def _is_entry(block: Block) -> bool:
    """Whether a block is a heading, beside a linked picture, or part of a list or a table."""
    if block.tag in _ENTRIES or not block.box:
        return True
    around = [box for box in islice(block.box.lineage(), 3) if box.end - box.start <= _ENTRY_BLOCKS]
    return any(box.tag in _ENTRIES or box.node.css_first("a img") for box in around)


def _hash(text: str) -> int:
    return crc32("".join(normalize(text).split()).encode(errors="replace"))
