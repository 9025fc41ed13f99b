"""Finds Chinese words that the segmenter does not know, from how their characters keep together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from topics.schema import Topic
from topics.text import HAN, Analyzer, normalize

LONGEST = 4
# Wherever a word is cut in two, this share of the rarer part's uses must be in the word.
COHESION = 0.5
# A string with one neighbour this often is a piece of something longer.
ATTACHED = 0.8

# Function words and numerals end a stretch, as punctuation does.
_BREAKS = "的了和是在与及或也都就而被把对为以于有不这那该其它你我您他她们将会个很更最等请每吗呢吧"
_BREAKS += "一二两三四五六七八九十"
_STRETCHES = re.compile(f"(?:(?![{_BREAKS}])[{HAN}])+")


def new_words(documents: Sequence[str], topic: Topic, least: int) -> set[str]:
    """The words in at least `least` of the normalised documents that are now cut into bits."""
    stretches = Counter(s for document in documents for s in set(_STRETCHES.findall(document)))
    counts: Counter[str] = Counter()
    for stretch, count in stretches.items():
        for piece in _pieces(stretch):
            counts[piece] += count

    analyzer = Analyzer(topic)
    listed = [*topic.keywords, *topic.exclude, *topic.dictionary]
    known = {normalize(word) for word in listed + [w for group in topic.synonyms for w in group]}
    known = {word for word in known if len(word) > 1}
    words = {
        word
        for word, count in counts.items()
        if len(word) > 1
        and count >= least
        and _holds_together(word, counts)
        and known.isdisjoint(_pieces(word))
        and any(len(part) == 1 for part in analyzer.words(word))
    }
    words -= _attached(words, stretches, counts)
    return {word for word in words if sum(word in document for document in documents) >= least}


def _pieces(stretch: str, longest: int = LONGEST) -> Iterable[str]:
    for length in range(1, longest + 1):
        for start in range(len(stretch) - length + 1):
            yield stretch[start : start + length]


def _holds_together(word: str, counts: Counter[str]) -> bool:
    rarer = (min(counts[word[:cut]], counts[word[cut:]]) for cut in range(1, len(word)))
    return counts[word] >= COHESION * max(rarer)


def _attached(words: set[str], stretches: Counter[str], counts: Counter[str]) -> set[str]:
    extended: defaultdict[str, int] = defaultdict(int)
    for stretch, count in stretches.items():
        for piece in _pieces(stretch, LONGEST + 1):
            if piece[1:] in words or piece[:-1] in words:
                extended[piece] += count
    return {
        word
        for piece, count in extended.items()
        for word in (piece[1:], piece[:-1])
        if word in words and count >= ATTACHED * counts[word]
    }
