"""Marks the query's words in a name, and picks the stretch of text that shows most of them."""

import re
from collections.abc import Iterable
from itertools import pairwise

from index.record import Record
from index.search.result import Marked, Span
from index.search.terms import PIECE, latin_looking, unit_of
from tussah_core.text.han import HAN, is_han
from tussah_core.text.words import normalize_in_place

SNIPPET_LENGTH = 160
_LEAD = 30  # Characters before the first match.
_CHUNK = 2000
_MAX_SCANNED = 200_000
_LETTERS = re.compile(rf"[^\W\d_{HAN}]+")


class Highlighter:
    def __init__(self, words: Iterable[str]) -> None:
        # Each Chinese word, with the pairs of characters to look for where it is not whole.
        self._chinese: dict[str, list[str]] = {}
        # Each other unit, with the letters that all its spellings begin with (foot, feet, ft).
        self._others: dict[str, str] = {}
        for word in words:
            if is_han(word):
                self._chinese[word] = list(map("".join, pairwise(word))) if len(word) > 2 else []
            else:
                for piece in PIECE.findall(word):
                    unit = unit_of(piece)
                    self._others[unit] = latin_looking(unit[: 1 if len(unit) < 4 else 2])

    def mark(self, text: str) -> Marked:
        if not self._chinese and not self._others:
            return Marked(text)
        return Marked(text, _merged(self._spans(normalize_in_place(text))))

    def snippet(self, record: Record) -> Marked:
        text = (record.restated_text or record.text).removeprefix(record.name + "\n")
        if not text:
            return Marked("")
        start = max(self._best_place(text) - _LEAD, 0) if len(text) > SNIPPET_LENGTH else 0
        end = start + SNIPPET_LENGTH
        # Break between words, where there are spaces.
        if start:
            start = text.find(" ", start, start + _LEAD // 2) + 1 or start
        if end < len(text):
            end = space if (space := text.rfind(" ", end - _LEAD // 2, end)) > 0 else end
        shown = " ".join(text[start:end].split())
        return self.mark(("…" if start else "") + shown + ("…" if end < len(text) else ""))

    def _best_place(self, text: str) -> int:
        """Where most different words match, in the first chunk that has any."""
        if not self._chinese and not self._others:
            return 0
        for offset in range(0, min(len(text), _MAX_SCANNED), _CHUNK):
            chunk = normalize_in_place(text[offset : offset + _CHUNK + _LEAD])
            if spans := sorted(self._spans(chunk))[:20]:
                reach = SNIPPET_LENGTH - _LEAD
                variety = [
                    len({chunk[a:b] for a, b in spans[place:] if b <= start + reach})
                    for place, (start, _) in enumerate(spans)
                ]
                return offset + spans[variety.index(max(variety))][0]
        return 0

    def _spans(self, text: str) -> list[Span]:
        spans: list[Span] = []
        for word, pieces in self._chinese.items():
            for wanted in [word] if word in text else pieces:
                place = text.find(wanted)
                while place >= 0:
                    spans.append((place, place + len(wanted)))
                    place = text.find(wanted, place + len(wanted))
        latin = latin_looking(text) if self._others else text
        for unit, beginning in self._others.items():
            pattern = PIECE if unit[0].isdecimal() else _LETTERS
            place = latin.find(beginning)
            while place >= 0:
                found = pattern.match(text, place)
                inside = place and pattern.fullmatch(text, place - 1, place + 1)
                if found and not inside and unit_of(found[0]) == unit:
                    spans.append(found.span())
                place = latin.find(beginning, found.end() if found else place + 1)
        return spans


def _merged(spans: list[Span]) -> list[Span]:
    if len(spans) < 2:
        return spans
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
