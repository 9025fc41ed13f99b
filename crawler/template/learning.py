"""Learns a template from the observations of a site's latest product pages, and applies it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from crawler.template.observation import FieldChoice, HashedCandidate, Observation

WINDOW = 30  # A template is learned from a site's latest so many pages.
LEAST_PAGES = 4
USUAL_SHARE = 0.8  # A place is the usual one if it wins on this share of the pages that have it.
CONSTANT_SHARE = 0.9  # A line is constant if this share of all pages have it.
LATEST = 3  # A place that lost on this many pages in a row has been redesigned.
USUAL_PLACE = 3.0  # What standing in the usual place adds to a candidate's score.

_IDENTIFYING = ("name", "sku")


class Template(NamedTuple):
    usual: frozenset[int] = frozenset()  # Places.
    boilerplate: frozenset[int] = frozenset()  # Lines.

    def pick(self, options: Sequence[HashedCandidate], enough: float) -> int | None:
        """Which option wins, if any scores enough. A tie goes to the first."""
        # Other pages know no better than this one's markup, if that wins here.
        sure = bool(options) and options[0].stated
        scores = {
            at: option.score + USUAL_PLACE * (option.place in self.usual and option.stated >= sure)
            for at, option in enumerate(options)
            if option.line not in self.boilerplate
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best is not None and scores[best] >= enough else None

    def would_change(self, observation: Observation) -> bool:
        for options, enough, chosen in observation.values():
            best = self.pick(options, enough)
            if chosen != (None if best is None else options[best].value):
                return True
        return False


def learn(observations: Sequence[Observation]) -> Template:
    """The observations come newest first."""
    usual: set[int] = set()
    boilerplate: set[int] = set()
    for field in {field for observation in observations for field in observation}:
        choices = [each[field] for each in observations if field in each]
        boilerplate.update(_constant_lines(choices, field in _IDENTIFYING))
        usual.update(_usual_places(choices))
    return Template(frozenset(usual), frozenset(boilerplate))


class _Vote(NamedTuple):
    reading: tuple[int, int]  # Its value and its line.
    won: bool
    labelled: bool


def _votes(choices: Iterable[FieldChoice], key: str) -> dict[int, list[_Vote]]:
    """For each place or line, how it fared on each page that has it and chose a value."""
    votes = defaultdict(list)
    for choice in choices:
        if winner := choice.winner:
            found = {getattr(option, key): option for option in reversed(choice.options)}
            for where, option in found.items():
                votes[where].append(
                    _Vote((option.value, option.line), option.value == winner.value, winner.stated)
                )
    votes.pop(0, None)
    return votes


def _share_won(votes: list[_Vote]) -> float:
    """Markup is a surer label than a page's own guess, so it alone counts where there is enough."""
    labelled = [vote for vote in votes if vote.labelled]
    votes = labelled if len(labelled) >= LEAST_PAGES else votes
    return sum(vote.won for vote in votes) / len(votes)


def _usual_places(choices: list[FieldChoice]) -> Iterator[int]:
    # A page without markup may guess a place that those with markup have shown to be wrong.
    labelled = _votes((one for one in choices if one.winner and one.winner.stated), "place")
    wrong = {place for place, votes in labelled.items() if _share_won(votes) < 0.5}
    sound = (c for c in choices if c.winner and (c.winner.stated or c.winner.place not in wrong))
    for place, votes in _votes(sound, "place").items():
        # A buy button wins on every page in stock, and says the same on those sold out.
        varies = len({vote.reading for vote in votes if vote.won}) > 1
        holds = _share_won(votes) >= USUAL_SHARE and any(vote.won for vote in votes[:LATEST])
        if len(votes) >= LEAST_PAGES and varies and holds:
            yield place


def _constant_lines(choices: list[FieldChoice], identifying: bool) -> Iterator[int]:
    """Lines that never change, though the value does. A shop may also have all in stock."""
    least = max(LEAST_PAGES, CONSTANT_SHARE * sum(bool(choice.winner) for choice in choices))
    # Products differ in name and code, so a constant one is wrong if there is one that differs.
    lines = {option.line for choice in choices for option in choice.options}
    differs = identifying and len(lines) > least
    for line, votes in _votes(map(_by_markup, choices), "line").items():
        unlabelled = not any(vote.won and vote.labelled for vote in votes)
        if len(votes) >= least and (_share_won(votes) < 0.5 or (differs and unlabelled)):
            yield line


def _by_markup(choice: FieldChoice) -> FieldChoice:
    """Puts what markup states first. One line can beat it on one page, but hardly on them all."""
    return choice._replace(options=sorted(choice.options, key=lambda option: not option.stated))
