"""Suggestions while typing."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from index.search.pinyin import sounds
from index.search.vocabulary import Vocabulary
from tussah_core.text.han import is_han
from tussah_core.text.words import normalize

DEFAULT_SUGGESTIONS = 8
MAX_SUGGESTIONS = 20
_LONGEST_BEGINNING = 4  # Characters of an unfinished Chinese word.


def suggest(
    typed: str,
    vocabulary: Vocabulary,
    past: Sequence[str],
    finds: Callable[[str], bool],
    limit: int,
) -> list[str]:
    """Others' searches first, then the last word completed. Each is sure to find something."""
    typed = " ".join(typed.split())
    if not normalize(typed).strip():
        return []
    tries = 3 * limit
    candidates = chain(
        islice(_continuing(normalize(typed), past), limit), _completed(typed, vocabulary, tries)
    )
    distinct = dict.fromkeys(islice(candidates, limit + tries))
    return list(islice(filter(finds, distinct), limit))


def _continuing(prefix: str, queries: Sequence[str]) -> Iterator[str]:
    spoken = prefix.replace(" ", "") if prefix.isascii() else None
    for query in queries:
        if normalize(query).startswith(prefix) or (
            spoken and any(sound.startswith(spoken) for sound in sounds(query.replace(" ", "")))
        ):
            yield query


def _completed(typed: str, vocabulary: Vocabulary, limit: int) -> Iterator[str]:
    head, space, last = typed.rpartition(" ")
    last = normalize(last)
    earlier = normalize(head).split()
    after_english = any(word.isascii() and word in vocabulary.counts for word in earlier)
    # Chinese has no spaces, so the last word may begin at any of the last few characters.
    starts = [0] + [
        start
        for start in range(1, len(last))
        if is_han(last[start - 1])
        and (len(last) - start <= _LONGEST_BEGINNING or not is_han(last[start]))
        and not (start == len(last) - 1 and last[-2:] in vocabulary.counts)
    ]
    for start in starts if last else ():
        for word in vocabulary.completions(last[start:], limit, pinyin=not after_english):
            if word not in earlier:
                yield head + space + last[:start] + word
