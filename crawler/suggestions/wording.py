"""The words of products' names, and what dictionaries say of them."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial

from jieba.analyse import default_tfidf

from crawler.jobs.proposals import load_segmenter
from index.ranking.new_words import new_words
from tussah_core.text.cedict import cedict
from tussah_core.text.glossary import GlossaryRow, glossary
from tussah_core.text.han import HAN, has_han, is_han
from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.schema import Topic

_TAGS = 6  # Of each name.
_ASIDE = re.compile(r"[(\[【][^)\]】]*[)\]】]")
PHRASE = re.compile(rf"[{HAN}]+|(?<![a-z\d])[a-z]+(?:[ '-][a-z]+)*(?![a-z]*\d)")


class ProductWording:
    """All text is normalised."""

    def __init__(self, topic: Topic, names: Sequence[str]) -> None:
        self._analyzer = Analyzer(topic)
        self._extractor = copy(default_tfidf)
        self._extractor.tokenizer = self._segmenter = load_segmenter()
        found = new_words(names, topic, partial(self._segmenter.lcut, HMM=False), 2)
        everyday = (word for row in glossary().words for word in row.chinese)
        for word in [*found, *everyday, *self._analyzer.known]:
            self._segmenter.add_word(word)

    def key(self, text: str) -> str:
        """The same for two spellings of a word, and a part of the key of any text that has it."""
        words = self._analyzer.words(text)
        return "".join(word if is_han(word) else f" {word} " for word in words).replace("  ", " ")

    def cut(self, text: str) -> list[str]:
        return [word for word in self._segmenter.cut(text, HMM=False) if word.strip(" '-")]

    def keywords(self, name: str) -> list[tuple[str, float]]:
        """By jieba's TF-IDF. What a name adds in brackets is about the offer, not the product."""
        tags = self._extractor.extract_tags(_ASIDE.sub(" ", name), _TAGS, withWeight=True)
        return [(word, weight) for word, weight in tags if is_han(word) or len(word) > 2]

    def row_of(self, word: str) -> GlossaryRow | None:
        spellings = {word, word.removesuffix("s")}
        return next((r for r in glossary().words if spellings & {*r.chinese, *r.english}), None)

    def senses(self, word: str) -> set[str]:
        """The usual ones, in English."""
        row = self.row_of(word)
        first = (sense for sense in cedict().senses(word) if sense.place < 2 and not sense.is_verb)
        return {*(row.english if row else ()), *(s.english for s in first if has_han(word)), word}

    def kinds(self, word: str) -> Iterable[str]:
        """The glossary's words for kinds of a thing, in the same language."""
        row = self.row_of(word)
        kinds = [kind for broad, its in glossary().narrower if broad == row for kind in its]
        return [
            each for kind in kinds for each in (kind.chinese if has_han(word) else kind.english)
        ]
