"""Turns a parsed query into a match that asks for every word, in any way of saying it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, pairwise

from index.engines.protocol import Clause, Match, Snapshot, Term
from index.search.clauses import WEIGHT_SCALE, ClauseBuilder, Option, is_optional, rarity, share_of
from index.search.codes import code_parts
from index.search.interpretation import Interpretation
from index.search.synonyms import Alternative, Repair, Thesaurus
from index.search.syntax import Query, QueryText
from index.search.terms import all_units, translation_terms, units
from index.search.translated_clauses import (
    foreign_worth,
    reweighed,
    translated,
    translated_neighbours,
    weight_of,
)
from index.search.translation import SURE, Translation, Translator
from index.search.vocabulary import Vocabulary
from tussah_core.text.stop_words import STOP_WORDS

_COMPOUND_LENGTHS = range(7, 20)
# A cluster limits the size of a query. These bound the translations in one, and the exclusions and
# texts of an OR group that are translated.
_MOST_OPTIONS, _MOST_GROUPS = 56, 6
# An exclusion removes records unseen, so a translation must be this likely to be excluded too.
_CERTAIN = 0.85
_NOTHING = Match((Clause(((Term("|", 1, 0),),)),), 1)


class Interpreter:
    """Reads one query."""

    def __init__(
        self,
        query: Query,
        snapshot: Snapshot,
        thesaurus: Thesaurus,
        emphasis: Mapping[str, float],
        vocabulary: Callable[[], Vocabulary],
    ) -> None:
        self.snapshot = snapshot
        self.thesaurus = thesaurus
        self.vocabulary = vocabulary
        self.builder = ClauseBuilder(snapshot, emphasis)
        self.translator = Translator(self.builder, snapshot.size, vocabulary)
        self._has_text = bool(query.groups)
        self.words: list[str] = []
        # The words read so far that records have in the other language or in a SKU.
        self.understood: set[str] = set()
        self._special: list[list[tuple[QueryText, list[str]]]] = []
        for group in query.groups:
            cut = [(part, words) for part in group if (words := thesaurus.words(part.text))]
            if len(cut) == 1 and not cut[0][0].quoted:
                self.words += cut[0][1]
            elif cut:
                self._special.append(cut)
        self._excluded = self._exclusions(query.excluded) if query.excluded else ()

    def _exclusions(self, texts: Sequence[str]) -> tuple[str, ...]:
        """Each text, and what surely says the same."""
        typed = list(filter(None, map(self.thesaurus.words, texts)))
        phrasings: list[Sequence[str]] = list(typed)
        terms: list[str] = []
        for words in typed[:_MOST_GROUPS]:
            synonyms = self.thesaurus.synonyms(words)
            phrasings += [other.words for other in synonyms if other[:2] == (0, len(words))]
            for other, likelihood, _ in self.translator.of_all(words):
                if likelihood >= _CERTAIN and len(all_units(other)) == 1:
                    terms += translation_terms(other)
                elif likelihood >= _CERTAIN:
                    phrasings.append(other)
        return tuple(dict.fromkeys([*(" ".join(all_units(its)) for its in phrasings), *terms]))

    def interpret(self, repairs: Sequence[Repair] = ()) -> Interpretation:
        if not self.words and not self._special:
            match = _NOTHING if self._has_text else Match(excluded=self._excluded)
            return Interpretation(match, self.builder.frequency)
        words, rivals = _mended(self.words, repairs)
        builder, reading = self.builder, Interpretation(_NOTHING, self.builder.frequency)
        alternatives = [*rivals, *self.thesaurus.synonyms(words), *self._respaced(words)]
        builder.prepare([words, *(other.words for other in alternatives)])
        # A kind that no record has would only cost time.
        alternatives = [a for a in alternatives if not a.narrower or self._has(a.words)]
        translations, codes = self.translator.translations(words), code_parts(words, builder)
        clauses, weights = [], {}
        for place, word in enumerate(words):
            others = [a for a in alternatives if a.start <= place < a.end]
            if is_optional(word, words) or (not others and word in words[:place]):
                continue
            reading.labels.append(word)
            if not (others or translations or codes or word[0].isdecimal()):
                clauses.append(builder.plain(word))
                continue
            foreign = _likeliest(translations, place, len(words))
            options, weights[place] = self._word_options(words, place, others, foreign)
            if parts := [part for part in codes if part.start <= place < part.end]:
                options += [part.option(sum(t.share for t in options[0])) for part in parts]
            if foreign or parts:
                self.understood.add(word)
            clauses.append(Clause(tuple(options)))
            reading.note(others, foreign)
        reading.words += reading.labels
        reading.named += reading.labels
        for number, group in enumerate(self._special):
            clauses.append(self._special_clause(group, reading, number))
            reading.labels.append(" OR ".join(part.text for part, _ in group))
        whole = sum(map(share_of, clauses))
        if len(words) > 1:
            clauses.append(builder.neighbours(words))
            reading.labels.append(" ".join(words))
        for left, right in pairwise(weights) if translations else ():
            weight = min(weights[left], weights[right])
            if bonus := translated_neighbours(builder, translations, right, weight):
                clauses.append(bonus)
                reading.labels.append(" ".join(words))
        reading.match = Match(tuple(clauses), whole, self._excluded)
        return reading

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

    def _word_options(
        self,
        query: Sequence[str],
        place: int,
        others: Sequence[Alternative],
        foreign: Sequence[Translation],
    ) -> tuple[list[Option], float]:
        """The ways to say a word, the typed one first, and its weight if it has translations."""
        builder, word = self.builder, query[place]
        share = builder.share([word])
        # A word that no record has is worth as much as the likeliest one to stand in for it.
        model = next((other for other in others if self._has(other.words)), None)
        if model and not self._has([word]):
            share = max(share, builder.share(model.words) // (model.end - model.start))
        worth = foreign and foreign_worth(builder, self.snapshot.size, query, place, foreign)
        share = worth[0] if worth else share
        options = [builder.typed([word], share)]
        if (self.thesaurus.quantity_end(query, place) or 0) > place + 1:
            # The number must stand beside its unit: 19姆米 is not 16姆米 in size 19.
            options = [builder.beside(word, query[place + 1], share)]
        for start, end, words, _ in others:
            typed = query[start:end]
            instead_of = model.words if model and not self._has(typed) else typed
            options.append(builder.alternative(words, instead_of, share, end - start))
        if not foreign:
            return options, 0
        weight = worth[1] if worth else weight_of(options[0])
        options = reweighed(options, weight) if worth else options
        return options + [translated(t, share, weight) for t in foreign], weight

    def _special_clause(
        self, group: list[tuple[QueryText, list[str]]], reading: Interpretation, number: int
    ) -> Clause:
        """A phrase, or texts joined by OR. The user was precise, so it is never relaxed."""
        builder = self.builder
        builder.prepare(words for _, words in group)
        share = max(builder.share(words) for _, words in group)
        options = []
        for place, (part, words) in enumerate(group):
            options.append(own := (builder.phrase if part.quoted else builder.typed)(words, share))
            said = [words]
            for start, end, other, _ in () if part.quoted else self.thesaurus.synonyms(words):
                builder.prepare([other])
                if end - start == len(words):
                    instead_of = words if self._has(words) else other
                    options.append(builder.alternative(other, instead_of, share, 1))
                else:
                    options.append(builder.typed([*words[:start], *other, *words[end:]], share))
                said.append(list(other))
            if not part.quoted and number + place < _MOST_GROUPS:
                for each in self.translator.of_all(words):
                    usual = WEIGHT_SCALE * rarity(each.records, self.snapshot.size)
                    options.append(translated(each, share, weight_of(own) or usual))
                    said.append(list(each.words))
            reading.words += chain.from_iterable(said)
            reading.named += words
        return Clause(tuple(options), required=share)


def _likeliest(translations: Sequence[Translation], place: int, words: int) -> list[Translation]:
    """Those of one word, or of a phrase that it is in. The longer the query, the fewer."""
    its = [each for each in translations if each.start <= place < each.end]
    its.sort(key=lambda each: each.start - each.end if each.likelihood >= SURE else 0)
    return its[: max(_MOST_OPTIONS // max(words, 4), 2)]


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
