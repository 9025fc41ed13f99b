"""Turns a parsed query into a match that asks for every word, in any way of saying it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from index.engines.protocol import Clause, Match, Snapshot, Term
from index.search.clauses import ClauseBuilder, is_optional, share_of
from index.search.synonyms import Alternative, Repair, Thesaurus
from index.search.syntax import Query, QueryText
from index.search.terms import all_units, units
from tussah_core.text.stop_words import STOP_WORDS

_COMPOUND_LENGTHS = range(7, 20)
_NOTHING = Match((Clause(((Term("|", 1, 0),),)),), 1)


@dataclass(slots=True)
class Interpretation:
    match: Match
    # What each clause stands for, to explain scores.
    labels: list[str] = field(default_factory=list)
    # All the words that may have matched, to highlight.
    words: list[str] = field(default_factory=list)
    relaxed: bool = False
    corrected: str | None = None
    did_you_mean: str | None = None


class Interpreter:
    """Reads one query."""

    def __init__(
        self,
        query: Query,
        snapshot: Snapshot,
        thesaurus: Thesaurus,
        emphasis: Mapping[str, float],
    ) -> None:
        self.snapshot = snapshot
        self.thesaurus = thesaurus
        self.builder = ClauseBuilder(snapshot, emphasis)
        self._has_text = bool(query.groups)
        self.words: list[str] = []
        self._special: list[list[tuple[QueryText, list[str]]]] = []
        for group in query.groups:
            cut = [(part, words) for part in group if (words := thesaurus.words(part.text))]
            if len(cut) == 1 and not cut[0][0].quoted:
                self.words += cut[0][1]
            elif cut:
                self._special.append(cut)
        excluded = (all_units(thesaurus.words(text)) for text in query.excluded)
        self._excluded = tuple(" ".join(sequence) for sequence in excluded if sequence)

    def interpret(self, repairs: Sequence[Repair] = ()) -> Interpretation:
        if not self.words and not self._special:
            return Interpretation(_NOTHING if self._has_text else Match(excluded=self._excluded))
        words, rivals = _mended(self.words, repairs)
        builder = self.builder
        alternatives = [*rivals, *self.thesaurus.synonyms(words), *self._respaced(words)]
        builder.prepare([words, *(other.words for other in alternatives)])
        clauses, labels, searched = [], [], []
        for place, word in enumerate(words):
            others = [a for a in alternatives if a.start <= place < a.end]
            if is_optional(word, words) or (not others and word in words[:place]):
                continue
            clauses.append(self._word_clause(words, place, others))
            labels.append(word)
            searched += [word, *(part for other in others for part in other.words)]
        for group in self._special:
            clauses.append(self._special_clause(group, searched))
            labels.append(" OR ".join(part.text for part, _ in group))
        whole = sum(map(share_of, clauses))
        if len(words) > 1:
            clauses.append(builder.neighbours(words))
            labels.append(" ".join(words))
        return Interpretation(Match(tuple(clauses), whole, self._excluded), labels, searched)

    def _respaced(self, words: Sequence[str]) -> list[Alternative]:
        """Words that some write as one and others as two: backsplash, shower head."""
        plain = [word if word.isascii() and word.isalpha() else None for word in words]
        if not any(plain):
            return []
        joined = [
            Alternative(place, place + 2, [left + right])
            for place, (left, right) in enumerate(pairwise(plain))
            if left and right and STOP_WORDS.isdisjoint((left, right))
        ]
        split = [
            Alternative(place, place + 1, [word[:cut], word[cut:]])
            for place, word in enumerate(plain)
            if word and len(word) in _COMPOUND_LENGTHS and self.builder.frequency(units(word)[0])
            for cut in range(3, len(word) - 2)
        ]
        terms = [("_".join(all_units(other.words)), other) for other in joined + split]
        self.builder.look_up(term for term, _ in terms)
        return [other for term, other in terms if self.builder.frequency(term)]

    def _has(self, words: Sequence[str]) -> bool:
        return all(map(self.builder.frequency, all_units(words)))

    def _word_clause(
        self, query: Sequence[str], place: int, others: Sequence[Alternative]
    ) -> Clause:
        builder, word = self.builder, query[place]
        share = builder.share([word])
        # A word that no record has is worth as much as the likeliest one to stand in for it.
        model = next((other for other in others if self._has(other.words)), None)
        if model and not self._has([word]):
            share = max(share, builder.share(model.words) // (model.end - model.start))
        options = [builder.typed([word], share)]
        if (self.thesaurus.quantity_end(query, place) or 0) > place + 1:
            # The number must stand beside its unit: 19姆米 is not 16姆米 in size 19.
            options = [builder.beside(word, query[place + 1], share)]
        for start, end, words in others:
            typed = query[start:end]
            instead_of = model.words if model and not self._has(typed) else typed
            options.append(builder.alternative(words, instead_of, share, end - start))
        return Clause(tuple(options))

    def _special_clause(
        self, group: list[tuple[QueryText, list[str]]], searched: list[str]
    ) -> Clause:
        """A phrase, or texts joined by OR. The user was precise, so it is never relaxed."""
        builder = self.builder
        builder.prepare(words for _, words in group)
        share = max(builder.share(words) for _, words in group)
        options = []
        for part, words in group:
            options.append((builder.phrase if part.quoted else builder.typed)(words, share))
            searched += words
            for start, end, other in () if part.quoted else self.thesaurus.synonyms(words):
                builder.prepare([other])
                if end - start == len(words):
                    instead_of = words if self._has(words) else other
                    options.append(builder.alternative(other, instead_of, share, 1))
                else:
                    options.append(builder.typed([*words[:start], *other, *words[end:]], share))
                searched += other
        return Clause(tuple(options), required=share)


def _mended(words: Sequence[str], repairs: Sequence[Repair]) -> tuple[list[str], list[Alternative]]:
    """The words with the repairs made, and the repairs' rivals at their new places."""
    mended: list[str] = []
    alternatives, done = [], 0
    for start, end, other, rivals in sorted(repairs):
        mended += words[done:start]
        alternatives += [Alternative(len(mended), len(mended) + len(other), [r]) for r in rivals]
        mended += other
        done = end
    return [*mended, *words[done:]], alternatives
