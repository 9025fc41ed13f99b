"""A suggested word, and the settings that accept it. The site imports this, so it stays light."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from tussah_core.topic.schema import Topic

Kind = Literal["synonym", "narrower", "category", "left out", "look-alike"]


class ExamplePage(NamedTuple):
    name: str
    url: str


class Suggestion(NamedTuple):
    kind: Kind
    word: str
    keyword: str = ""  # That a synonym stands for.
    brings: Sequence[ExamplePage] = ()  # Stored pages that would come into search.
    fetches: Sequence[ExamplePage] = ()  # Products and menu entries that a crawl would now follow.
    takes: Sequence[ExamplePage] = ()


class Suggestions(NamedTuple):
    words: list[Suggestion]
    looked_at: int  # The pages of products and articles.
    is_whole: bool  # Otherwise those are a sample.


def with_words(topic: Topic, accepted: Iterable[Suggestion]) -> dict[str, Any]:
    """The settings that change."""
    keywords, exclude = dict(topic.keywords), list(topic.exclude)
    synonyms = [list(group) for group in topic.synonyms]
    for kind, word, keyword, *_ in accepted:
        if kind == "look-alike":
            exclude += [] if word in exclude else [word]
        elif kind != "synonym":
            keywords.setdefault(word, 1)
        elif group := next((each for each in synonyms if keyword in each), None):
            group += [] if word in group else [word]
        else:
            synonyms.append([keyword, word])
    settings = {"keywords": keywords, "exclude": exclude, "synonyms": synonyms}
    return {name: value for name, value in settings.items() if value != getattr(topic, name)}
