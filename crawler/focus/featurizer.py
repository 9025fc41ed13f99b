"""Turns a parsed page into features, segmenting its text once."""

from collections import Counter
from itertools import chain, islice
from zlib import crc32

import numpy as np

from crawler.extract.cards import Card
from crawler.extract.extractor import Extraction
from crawler.focus.features import (
    ANCHOR_TERMS,
    CONTEXT_TERMS,
    LINK,
    MENTION,
    PAGE_TERMS,
    Features,
    Role,
    Zone,
)
from crawler.focus.goods import GoodsReader
from crawler.focus.roles import link_roles, shop_facts
from crawler.focus.terms import TermCutter
from crawler.focus.zones import seller_lines, split_title, zone_of
from crawler.page import Block, Page
from tussah_core.topic.schema import Topic

MAX_LINKS = 3000
_LEAD_LENGTH = _LONGEST_ANCHOR = 40
# The first terms settle a page's subject. After them, paragraphs are read only around their links.
_ENOUGH_TERMS = 700
_PARAGRAPH, _AROUND_LINK = 120, 60  # In characters.
# Only so many lines are told apart. A template's lines are at the start or the end.
_EDGE_LINES = 10
_PADDING = [""] * CONTEXT_TERMS
_SHOP_KINDS = ("product", "listing")
_EXTRA_WEIGHT = {Zone.NAME: 4, Zone.LEAD: 1}

_Line = tuple[Zone, list[str]]
# A link's target, where its anchor lies in the page's terms, and whether it stands in a menu.
_Span = tuple[str, int, int, bool]
_Sighting = tuple[list[str], list[str]]  # A link's anchor terms and context terms.


class Featurizer:
    def __init__(self, topic: Topic) -> None:
        self._terms = TermCutter(topic)
        self._goods = GoodsReader(self._terms)

    def features(
        self, page: Page, extraction: Extraction | None = None, catalogue: str | None = None
    ) -> Features:
        """`catalogue` is the next page of the shop's own list of products, if there is one."""
        name, rest = split_title(page)
        title, is_product = name, False
        if extraction and (is_product := extraction.kind == "product"):
            title = extraction.records[0].name or name
            rest = [part for part in (name, *rest) if part not in title and title not in part]
            name = self._goods.without_imitations(title)
        sellers = seller_lines(page)
        lines: list[_Line] = [(Zone.NAME, self._name(name, [*sellers.values(), *rest[-1:]]))]
        lines += [(Zone.LINKS, self._terms.of(part)) for part in rest]
        stream: list[str] = []
        spans: list[_Span] = []
        prose = length = 0
        for place, block in enumerate(page.blocks):
            skim = block.aside or (length > _ENOUGH_TERMS and len(block.text) > _PARAGRAPH)
            if skim and not block.links:
                continue
            start = len(stream)
            self._read(block, stream, spans, skim)
            if skim or block.text == title or not (words := stream[start:]):
                continue
            if is_product and not self._terms.listed.isdisjoint(words):
                words = self._terms.of(self._goods.without_imitations(block.text))
            zone = Zone.LINKS if place in sellers else zone_of(block, len(words))
            length += 0 if zone is Zone.LINKS else len(words)
            if zone is Zone.BODY and prose < _LEAD_LENGTH:
                lines.append((Zone.LEAD, words[: _LEAD_LENGTH - prose]))
                prose, words = prose + len(words), words[_LEAD_LENGTH - prose :]
            lines.append((zone, words))
        links = self._sightings(stream, spans)
        shop = None
        if extraction and (extraction.cards or catalogue or extraction.kind in _SHOP_KINDS):
            shop = shop_facts(page, extraction.records[0], self._goods)
            roles = link_roles(page, extraction, catalogue, self._goods, shop)
            links = {url: ([], []) for url in roles} | links
            links |= {card.url: self._of_card(card) for card in extraction.cards}
        links.pop(page.url, None)
        links = {} if page.nofollow else dict(islice(links.items(), MAX_LINKS))
        features = self._pack(lines, links)
        if shop:
            shop.roles = [int(roles.get(url, Role.MENU)) for url in links]
            features.shop = shop
        return features

    def _of_card(self, card: Card) -> _Sighting:
        """Its own words alone, since its neighbours are other products."""
        name, text = (self._goods.without_imitations(each) for each in (card.name, card.text))
        return self._terms.of(name), self._terms.listed_first(self._terms.of(text))

    def _name(self, name: str, brands: list[str]) -> list[str]:
        """A cotton towel from the Silk House is not silk."""
        for brand in brands:
            if brand in name and brand != name and set(self._terms.of(brand)) - self._terms.listed:
                name = name.replace(brand, " ")
        return self._terms.of(name)

    def _read(self, block: Block, stream: list[str], spans: list[_Span], skim: bool) -> None:
        """Add a block's terms to the stream, noting where its links are."""
        text, place = block.text, 0
        for link in block.links:
            if link.start > place:
                stream += self._unlinked(text[place : link.start], skim)
                place = link.start
            anchor = self._terms.of(link.anchor)
            if not link.nofollow:
                spans.append((link.url, len(stream), len(stream) + len(anchor), block.aside))
            stream += anchor
            if text.startswith(link.anchor, place):  # A picture's alt text is not in the block.
                place += len(link.anchor)
        stream += self._unlinked(text[place:], skim)

    def _unlinked(self, text: str, skim: bool) -> list[str]:
        if skim and len(text) > 2 * _AROUND_LINK:
            text = f"{text[:_AROUND_LINK]} {text[-_AROUND_LINK:]}"
        return self._terms.of(text) if text and not text.isspace() else []

    def _sightings(self, stream: list[str], spans: list[_Span]) -> dict[str, _Sighting]:
        """One for each target. A picture and a name that link to one product share it."""
        links: dict[str, _Sighting] = {}
        reach = CONTEXT_TERMS // 2
        for url, start, end, in_menu in spans:
            anchor = stream[start:end]
            if url in links:
                earlier, context = links[url]
                if len(earlier) > _LONGEST_ANCHOR:
                    continue
                links[url] = earlier + [term for term in anchor if term not in earlier], context
            elif len(links) < MAX_LINKS:
                around = stream[max(start - reach, 0) : start] + stream[end : end + reach]
                links[url] = anchor, [] if in_menu else around
        return links

    def _pack(self, lines: list[_Line], links: dict[str, _Sighting]) -> Features:
        listed = self._terms.listed
        counts = Counter(chain.from_iterable(words for _, words in lines))
        length = counts.total()
        for zone, words in lines:
            if zone in _EXTRA_WEIGHT:
                counts.update(words * _EXTRA_WEIGHT[zone])
        ranked = sorted(counts, key=counts.__getitem__, reverse=True)
        own = [term for term in ranked[: 2 * PAGE_TERMS] if not term.isdigit()][: PAGE_TERMS - 1]
        places = {term: place for place, term in enumerate(["", *own])}

        telling = [line for line in lines if not listed.isdisjoint(line[1])]
        mentions: Counter[tuple[int, int, int]] = Counter()
        for number, (zone, words) in enumerate(telling):
            at_edge = min(number, len(telling) - 1 - number) < _EDGE_LINES
            line = crc32(" ".join(words).encode()) if at_edge else 0
            for term in filter(listed.__contains__, words):
                mentions[places.setdefault(term, len(places)), zone, line] += 1

        rows: list[str] = []
        for anchor, context in links.values():
            if len(anchor) > ANCHOR_TERMS:
                anchor = self._terms.listed_first(anchor)
            rows += (anchor + _PADDING)[:ANCHOR_TERMS] + (context + _PADDING)[:CONTEXT_TERMS]
        for term in dict.fromkeys(rows):
            places.setdefault(term, len(places))
        return Features(
            list(places),
            np.minimum([0, *map(counts.__getitem__, own)], 0xFFFF).astype("<u2"),
            length,
            np.array(
                [(t, zone, min(n, 0xFFFF), line) for (t, zone, line), n in mentions.items()],
                MENTION,
            ),
            list(links),
            np.fromiter(map(places.__getitem__, rows), "<u2", len(rows)).view(LINK),
        )
