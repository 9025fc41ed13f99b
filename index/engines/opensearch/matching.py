"""Writes a plan's clauses as queries: one that says what matches, and one that scores."""

from collections.abc import Sequence

from index.engines.opensearch.client import Json
from index.engines.opensearch.layout import token
from index.engines.protocol import PROMINENT, PROMINENT_IMPACT, Clause, Match, Term

Option = Sequence[Term]

RECORDS = {"exists": {"field": "key"}}
_NOTHING: Json = {"match_none": {}}
# A cluster's default limit on the leaves of one query, less some for the filters.
_MOST_LEAVES = 1024 - 100


def all_of(queries: Sequence[Json]) -> Json:
    return {"bool": {"filter": queries}}


def any_of(queries: Sequence[Json]) -> Json:
    """Its score is the sum of theirs."""
    return {"bool": {"should": queries}} if queries else _NOTHING


def none_of(queries: Sequence[Json]) -> Json:
    return {"bool": {"must_not": queries}}


def having(text: str) -> Json:
    if " " in text:
        return {"match_phrase": {"sequence": text}}
    if text.startswith(PROMINENT):
        return _at_least(having(text.removeprefix(PROMINENT)), PROMINENT_IMPACT)
    return {"term": {"terms": token(text)}}


def conditions(match: Match) -> list[Json]:
    """The filters that a matching document passes."""
    clauses = match.clauses
    most = [max(map(_whole, clause.options)) for clause in clauses]
    spare = sum(most) - match.min_share
    if spare < 0:
        return [_NOTHING]
    found = []
    for (options, required), whole in zip(clauses, most, strict=True):
        # Most searches want every word whole. That needs no sums, and lets Lucene skip ahead.
        if needed := required if spare else max(required, whole):
            found.append(any_of([_reaching(option, needed) for option in options]))
    if spare and match.min_share > 0:
        found.append(_at_least(_shares(clauses), match.min_share))
    found = found or [RECORDS]
    if match.excluded:
        found.append(none_of(list(map(having, match.excluded))))
    return found


def is_long(match: Match) -> bool:
    """Whether its conditions and scores could be too many for one query."""
    terms = [term for clause in match.clauses for option in clause.options for term in option]
    leaves = sum(2 * bool(term.share) + bool(term.weight) for term in terms)
    return leaves + len(match.excluded) > _MOST_LEAVES


def by_share(match: Match) -> Json:
    """A request that finds the matches, each with its total share as its score."""
    others = conditions(match._replace(min_share=0))
    should = _shares(match.clauses)
    query = {"filter": others, "should": should, "minimum_should_match": min(match.min_share, 1)}
    return {"query": {"bool": query}, "min_score": match.min_share}


def _shares(clauses: Sequence[Clause]) -> Json:
    """Scores a document by its total share."""
    return any_of([_best(list(map(_option_shares, clause.options))) for clause in clauses])


def scores(clauses: Sequence[Clause]) -> Json:
    return any_of([_best(list(map(_option_scores, clause.options))) for clause in clauses])


def _whole(option: Option) -> int:
    return sum(term.share for term in option)


def _reaching(option: Option, needed: int) -> Json:
    if needed > _whole(option):
        return _NOTHING
    if needed == _whole(option):
        return all_of([having(term.text) for term in option if term.share])
    return _at_least(_option_shares(option), needed)


def _at_least(query: Json, score: int) -> Json:
    return {"function_score": {"query": query, "min_score": score}}


def _best(queries: Sequence[Json]) -> Json:
    return queries[0] if len(queries) == 1 else {"dis_max": {"queries": queries}}


def _option_shares(option: Option) -> Json:
    return any_of(
        [
            {"constant_score": {"filter": having(text), "boost": share}}
            for text, share, _ in option
            if share
        ]
    )


def _option_scores(option: Option) -> Json:
    return any_of(
        [
            {"term": {"terms": {"value": token(text), "boost": weight}}}
            for text, _, weight in option
            if weight
        ]
    )
