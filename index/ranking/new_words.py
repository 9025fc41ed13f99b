"""Finds Chinese words that the dictionary lacks, from how their characters keep together."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from tussah_core.text.han import HAN
from tussah_core.text.stop_words import WORD_BREAKS
from tussah_core.text.words import normalize
from tussah_core.topic.schema import Topic

Run = tuple[str, ...]  # Dictionary words and lone characters, in a row.

LONGEST = 4  # Characters.
# Wherever a word is cut in two, this share of the rarer part's uses must be in the word.
COHESION = 0.5
# A run with the same neighbour this often may be a piece of something else.
ATTACHED = 0.7


def new_words(
    documents: Sequence[str], topic: Topic, cut: Callable[[str], list[str]], least: int
) -> dict[str, Run]:
    """The unknown words in at least `least` normalised documents, each with its pieces.

    `cut` must go by its dictionary alone, so that what it lacks falls into lone characters.
    """
    listed = [*topic.keywords, *topic.exclude, *topic.dictionary]
    listed += [word for group in topic.synonyms for word in group]
    known = sorted({word for word in map(normalize, listed) if len(word) > 1}, key=len)
    gaps = re.compile("|".join([*map(re.escape, reversed(known)), f"[^{HAN}]+"]))
    counts: Counter[Run] = Counter()
    for text, count in Counter(t for d in documents for t in set(gaps.split(d))).items():
        for run in _runs(cut(text)):
            counts[run] += count

    runs = {run for run, count in counts.items() if count >= least and _holds_together(run, counts)}
    attachments = [
        (rest, neighbour, overlap)
        for run, count in counts.items()
        for rest, neighbour, overlap in ((run[1:], run[0], run[:2]), (run[:-1], run[-1], run[-2:]))
        if rest in runs and count >= ATTACHED * counts[rest]
    ]
    # 绉缎 is the end of 素绉缎. And in 电力纺面料, 电力纺 has the better claim to 纺.
    runs -= {rest for rest, neighbour, _ in attachments if len(neighbour) == 1}
    runs -= {r for r, _, overlap in attachments if overlap in runs and counts[overlap] > counts[r]}
    words = {
        "".join(run): run for run in runs if not any(part in runs for part in (run[1:], run[:-1]))
    }
    return {
        word: run
        for word, run in words.items()
        if len(word) <= LONGEST and sum(word in document for document in documents) >= least
    }


def _runs(pieces: list[str]) -> Iterator[Run]:
    """Every run short enough to be a word and its neighbour."""
    recent: Run = ()
    for piece in pieces:
        recent = () if piece in WORD_BREAKS else (*recent, piece)
        while sum(map(len, recent)) > LONGEST + 3:
            recent = recent[1:]
        yield from (recent[start:] for start in range(len(recent)))


def _holds_together(run: Run, counts: Counter[Run]) -> bool:
    """Two whole words in a row are a phrase, which search finds well enough as it is."""
    if len(run) < 2 or all(len(piece) > 1 for piece in run):
        return False
    rarer = (min(counts[run[:cut]], counts[run[cut:]]) for cut in range(1, len(run)))
    return counts[run] >= COHESION * max(rarer)
