"""Tries each candidate word on the stored pages, and keeps those worth an editor's look."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

from crawler.store.focus_state import as_crawled
from crawler.suggestions.candidates import Candidates
from crawler.suggestions.preview import Difference, Preview
from crawler.suggestions.stock import Item, read_stock
from crawler.suggestions.words import ExamplePage, Suggestion, Suggestions, with_words
from index.catalog.database import Database
from index.usage.log import UsageLog
from tussah_core.topic.analyzer import listed_words
from tussah_core.topic.home import Home

_TRIED, _OFFERED = 12, 8  # Of each kind.
_SEARCHES = 200


def suggest(home: Home, name: str) -> Suggestions:
    """This takes seconds, and reads untrusted pages."""
    with closing(Database.open(home, name)) as database, closing(UsageLog(home.data(name))) as log:
        topic = as_crawled(home.topic(name), database)
        stock = read_stock(database, topic)
        searches = [each.query for each in log.top_searches(_SEARCHES)]
    candidates, preview = Candidates(topic, stock.items), Preview(topic, stock.items)
    key = candidates.wording.key
    met = set(map(key, listed_words(topic)))

    def tried(words: Iterable[Suggestion]) -> Iterator[Suggestion]:
        for bare in islice((each for each in words if key(each.word) not in met), _TRIED):
            difference = preview.of(topic.model_copy(update=with_words(topic, [bare])), bare.word)
            is_glossed = bare.kind in ("synonym", "narrower")
            if bare.kind == "look-alike" or candidates.looks_right(
                bare.word, difference.gained, is_glossed
            ):
                met.add(key(bare.word))
                yield _with_examples(bare, difference)

    offered: list[Suggestion] = []
    for words in (
        (Suggestion("synonym", word, keyword) for keyword, word in candidates.synonyms(searches)),
        (Suggestion("narrower", word) for word in candidates.narrower()),
        (Suggestion("category", word) for word in candidates.categories()),
        (Suggestion("left out", word) for word in candidates.left_out()),
        (Suggestion("look-alike", word) for word in candidates.look_alikes()),
    ):
        offered += sorted(tried(words), key=lambda s: not (s.brings or s.fetches or s.takes))[
            :_OFFERED
        ]
        if not any(item.is_kept for item in stock.items) and any(
            each.brings or each.fetches for each in offered
        ):
            break  # The shop has its own word for the topic, and the rest would be guesses.
    return Suggestions(offered, sum(bool(item.page) for item in stock.items), stock.is_whole)


def _with_examples(bare: Suggestion, difference: Difference) -> Suggestion:
    def examples(items: Iterable[Item]) -> list[ExamplePage]:
        return [ExamplePage(item.name, item.url) for item in items]

    return bare._replace(
        brings=examples(item for item in difference.gained if item.page),
        fetches=examples(item for item in difference.gained if not item.page),
        takes=examples(difference.lost),
    )
