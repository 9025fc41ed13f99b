"""Turns a parsed page into features, segmenting its text once."""

import re
from collections import Counter
from itertools import chain
from zlib import crc32

import numpy as np

from crawler.focus.features import (
    ANCHOR_TERMS,
    CONTEXT_TERMS,
    LINK,
    MENTION,
    PAGE_TERMS,
    Features,
    Zone,
)
from crawler.focus.terms import Terms
from crawler.page import Block, Page
from topics.schema import Topic

MAX_LINKS = 3000
_LEAD_LENGTH = 40
_SPEC_LENGTH = 8
# Only so many lines are told apart. A template's lines are at the start or the end.
_EDGE_LINES = 10
_EXTRA_WEIGHT = {Zone.NAME: 4, Zone.LEAD: 1}
_HEADINGS = frozenset(["h1", "h2", "h3", "h4"])
_CELLS = frozenset(["td", "dd", "tr"])
_LABELLED = re.compile(r"[^:：]{1,24}[:：]")
_TITLE_PARTS = re.compile(
    r"\s[-–—·:»>]+\s|[|｜_【】]|(?<=[^\x00-\x7f])[-–—]+|[-–—]+(?=[^\x00-\x7f])"
)

_Line = tuple[Zone, list[str]]
# A link's anchor terms, context terms, and whether it stands in a menu.
_Sighting = tuple[list[str], list[str], bool]


class Featurizer:
    def __init__(self, topic: Topic) -> None:
        self._terms = Terms(topic)

    def features(self, page: Page) -> Features:
        name, rest = _split_title(page)
        lines: list[_Line] = [(Zone.NAME, self._terms.of(name))]
        lines += [(Zone.LINKS, self._terms.of(part)) for part in rest]
        stream: list[str] = []
        spans: list[tuple[str, int, int, bool]] = []
        prose = 0
        for block in page.blocks:
            if block.aside and not block.links:
                continue
            start = len(stream)
            linked = self._read(block, stream, spans)
            words = stream[start:]
            if not words or block.aside or block.text.strip() == name:
                continue
            zone = _zone(block, len(words), linked)
            if zone is Zone.BODY and prose < _LEAD_LENGTH:
                lines.append((Zone.LEAD, words[: _LEAD_LENGTH - prose]))
                prose, words = prose + len(words), words[_LEAD_LENGTH - prose :]
            lines.append((zone, words))
        links = {} if page.nofollow else self._sightings(stream, spans)
        links.pop(page.url, None)
        return self._pack(lines, links)

    def _read(
        self, block: Block, stream: list[str], spans: list[tuple[str, int, int, bool]]
    ) -> int:
        """Add a block's terms to the stream, noting where its links are. Counts linked terms."""
        text, place, linked = block.text, 0, 0
        for link in block.links:
            if link.start > place:
                stream += self._terms.of(text[place : link.start])
                place = link.start
            anchor = self._terms.of(link.anchor)
            if not link.nofollow:
                spans.append((link.url, len(stream), len(stream) + len(anchor), block.aside))
            stream += anchor
            linked += len(anchor)
            if text.startswith(link.anchor, place):  # A picture's alt text is not in the block.
                place += len(link.anchor)
        stream += self._terms.of(text[place:])
        return linked

    def _sightings(
        self, stream: list[str], spans: list[tuple[str, int, int, bool]]
    ) -> dict[str, _Sighting]:
        """One for each target. A picture and a name that link to one product share it."""
        links: dict[str, _Sighting] = {}
        reach = CONTEXT_TERMS // 2
        for url, start, end, chrome in spans:
            anchor = stream[start:end]
            if url in links:
                earlier, context, was_chrome = links[url]
                links[url] = earlier + anchor, context, chrome and was_chrome
            elif len(links) < MAX_LINKS:
                around = stream[max(start - reach, 0) : start] + stream[end : end + reach]
                links[url] = anchor, [] if chrome else around, chrome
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

        def row(terms: list[str], width: int) -> list[int]:
            found = [places.setdefault(term, len(places)) for term in terms[:width]]
            return found + [0] * (width - len(found))

        telling = [line for line in lines if not listed.isdisjoint(line[1])]
        mentions: Counter[tuple[int, int, int]] = Counter()
        for number, (zone, words) in enumerate(telling):
            at_edge = min(number, len(telling) - 1 - number) < _EDGE_LINES
            line = crc32(" ".join(words).encode()) if at_edge else 0
            for term in filter(listed.__contains__, words):
                mentions[places.setdefault(term, len(places)), zone, line] += 1

        rows = []
        for anchor, context, chrome in links.values():
            anchor = self._terms.listed_first(anchor)
            rows.append((row(anchor, ANCHOR_TERMS), row(context, CONTEXT_TERMS), chrome))
        return Features(
            list(places),
            np.minimum([0, *map(counts.__getitem__, own)], 0xFFFF).astype("<u2"),
            length,
            np.array(
                [(t, zone, min(n, 0xFFFF), line) for (t, zone, line), n in mentions.items()],
                MENTION,
            ),
            list(links),
            np.array(rows, LINK),
        )


def _split_title(page: Page) -> tuple[str, list[str]]:
    """The page's own name, and the other parts of its title, which name its section and site."""
    parts = [part.strip() for part in _TITLE_PARTS.split(page.title) if part.strip()]
    headings = [b.text.strip() for b in page.blocks if b.tag == "h1" and not b.chrome]
    # The first heading may be the company's name, which a title seldom starts with.
    name = next((h for h in headings if h and page.title.startswith(h)), None)
    if name is None:
        name = headings[-1] if headings and headings[-1] not in parts else "".join(parts[:1])
    return name, [part for part in parts if part not in name]


def _zone(block: Block, length: int, linked: int) -> Zone:
    if block.chrome or linked > 0.6 * length:
        return Zone.LINKS
    if block.tag in _HEADINGS:
        return Zone.LEAD
    if length <= _SPEC_LENGTH and (block.tag in _CELLS or _LABELLED.match(block.text)):
        return Zone.SPEC
    return Zone.BODY
