"""Text as terms: the analyzer's words, less function words, with the topic's phrases joined."""

import re
from collections.abc import Iterable
from itertools import chain
from urllib.parse import unquote
from zlib import crc32

import numpy as np

from crawler.focus.table import Array
from tussah_core.text.han import HAN
from tussah_core.text.stop_words import FUNCTION_WORDS
from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.schema import Topic

# Terms are hashed into this many slots. Slot 0 is the empty term, which pads rows.
SLOTS = 1 << 18

_HAN_WORD = re.compile(f"[{HAN}]+")
_URL_WORDS = re.compile(r"[^\W\d_]{2,}")
# Lower case and no ASCII punctuation, by byte, so that few runs are new to the cache.
_PLAIN = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()
_LONGEST_CACHED = 40
_CACHE_SIZE = 200_000


def slots_of(terms: Iterable[str]) -> Array:
    hashes = np.fromiter(map(crc32, map(str.encode, terms)), np.uint32)
    return (hashes % SLOTS).astype(np.int32)


class TermCutter(dict[bytes, tuple[str, ...]]):
    """Cuts text into terms. As a mapping, it remembers the terms of each run of letters."""

    def __init__(self, topic: Topic) -> None:
        self._analyzer = Analyzer(topic)
        listed = [*topic.keywords, *topic.exclude, *chain.from_iterable(topic.synonyms)]
        phrases = {tuple(self._analyzer.words(text)) for text in listed} - {()}
        self._skipped = set(self._analyzer.words(" ".join(FUNCTION_WORDS))).difference(*phrases)
        self._phrases: dict[str, list[list[str]]] = {}
        for phrase in sorted(phrases, key=len, reverse=True):
            if len(phrase) > 1:
                self._phrases.setdefault(phrase[0], []).append(list(phrase))
        self._starts = frozenset(self._phrases)

        # Each keyword, and each synonym of one, with the keyword that it stands for.
        self.keywords = {self._whole(word): word for word in topic.keywords}
        for group in topic.synonyms:
            terms = [self._whole(word) for word in group]
            if known := [self.keywords[term] for term in terms if term in self.keywords]:
                self.keywords |= dict.fromkeys(terms, max(known, key=topic.keywords.__getitem__))
        self.excluded = {self._whole(word): word for word in topic.exclude}
        self.excluded.pop("", None)
        self.written = {self._whole(text): text for text in listed}
        for term in ("", *self.excluded):
            self.keywords.pop(term, None)
        self.listed = frozenset(self.keywords.keys() | self.excluded.keys())
        chinese = sorted(filter(_HAN_WORD.fullmatch, self.listed), key=lambda t: (-len(t), t))
        self._inside = re.compile("|".join(chinese) or "(?!)")

    def _whole(self, text: str) -> str:
        return " ".join(self._analyzer.words(text))

    def __missing__(self, run: bytes) -> tuple[str, ...]:
        words = [w for w in self._analyzer.words(run.decode()) if w not in self._skipped]
        if not run.isascii() and self._inside.search(" ".join(words)):
            words = [term for word in words for term in self._with_parts(word)]
        terms = tuple(words)
        if len(run) <= _LONGEST_CACHED:
            if len(self) >= _CACHE_SIZE:
                self.clear()
            self[run] = terms
        return terms

    def _with_parts(self, word: str) -> list[str]:
        """绿茶 mentions the keyword 茶."""
        return [word] if word in self.listed else [word, *self._inside.findall(word)]

    def of(self, text: str) -> list[str]:
        runs = text.encode(errors="replace").translate(_PLAIN).split()
        words = list(chain.from_iterable(map(self.__getitem__, runs)))
        return words if self._starts.isdisjoint(words) else self._join_phrases(words)

    def of_url(self, url: str) -> list[str]:
        """The words of a URL's path and query."""
        return self.of(" ".join(_URL_WORDS.findall(unquote(url.split("/", 3)[-1]))))

    def listed_first(self, terms: list[str]) -> list[str]:
        """Without repeats, and in an order that keeps the topic's words if the rest is cut."""
        return sorted(dict.fromkeys(terms), key=self.listed.__contains__, reverse=True)

    def _join_phrases(self, words: list[str]) -> list[str]:
        """The longest phrase wins, so "silk road" is no mention of silk."""
        terms: list[str] = []
        end = 0
        for start in [place for place, word in enumerate(words) if word in self._starts]:
            for phrase in self._phrases[words[start]]:
                if start >= end and words[start : start + len(phrase)] == phrase:
                    terms += words[end:start]
                    terms.append(" ".join(phrase))
                    end = start + len(phrase)
        return terms + words[end:]
