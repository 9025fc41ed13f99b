"""Finds a SKU by any part of it, through the runs of three characters that it has."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from index.engines.protocol import Term
from index.search.clauses import WEIGHT_SCALE, ClauseBuilder, Option
from index.search.terms import latin_looking, telling_terms
from tussah_core.text.han import is_han
from tussah_core.text.words import normalize

# The term of every record that has a SKU, and the prefix of each run.
CODE = "#"
_RUN = 3
_LONGEST = 40
_MOST_WORDS = 6
_MAX_QUERY_WORDS = 12
_PUNCTUATION = re.compile(r"[\W_]+")
# Whatever has the words themselves scores higher.
_WEIGHT = WEIGHT_SCALE // 10


class CodePart(NamedTuple):
    """A query's words from `start` up to `end`, read as a part of a SKU."""

    start: int
    end: int
    runs: list[str]

    def option(self, share: int) -> Option:
        if len(self.runs) == 1:
            return (Term(self.runs[0], share, _WEIGHT),)
        return Term(" ".join(self.runs), share, 0), Term(self.runs[0], 0, _WEIGHT)


def code_terms(code: str) -> list[str]:
    """Punctuation is left out, since HB-4471/250 is also written hb4471250."""
    text = latin_looking(_PUNCTUATION.sub("", normalize(code)))[:_LONGEST]
    return [CODE + text[start : start + _RUN] for start in range(len(text) - _RUN + 1)]


def code_parts(words: Sequence[str], builder: ClauseBuilder) -> list[CodePart]:
    """The stretches of a query whose runs all occur in SKUs."""
    if len(words) > _MAX_QUERY_WORDS or not builder.frequency(CODE):
        return []
    parts = list(_candidates(words, builder))
    builder.look_up(run for part in parts for run in part.runs)
    found = [part for part in parts if part.runs and all(map(builder.frequency, part.runs))]
    builder.look_up(" ".join(part.runs) for part in found)
    found = [part for part in found if builder.frequency(" ".join(part.runs))]
    # The pieces of a code that is found whole would only find others' codes.
    return [
        part
        for part in found
        if not any(o is not part and o.start <= part.start and part.end <= o.end for o in found)
    ]


def _candidates(words: Sequence[str], builder: ClauseBuilder) -> Iterator[CodePart]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
            if is_han(words[end - 1]):
                break
            stretch = tuple(words[start:end])
            text = "".join(stretch)
            # Letters alone, a short number or a size such as 20/22 are most likely just that.
            likely = len(text) > _RUN and text.isalnum() and not text.isalpha()
            if likely or (
                len(stretch) == len(words)
                and not all(map(builder.frequency, telling_terms(stretch)))
            ):
                yield CodePart(start, end, code_terms(text))
