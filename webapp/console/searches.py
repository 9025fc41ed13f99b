"""What visitors searched for, and what they were shown."""

from dataclasses import dataclass

from flask.typing import ResponseReturnValue

from index.errors import BadRequest
from index.search.request import SearchRequest
from index.usage.log import PopularQuery
from webapp.console.context import ConsoleContext


@dataclass(frozen=True, slots=True)
class Shortfall:
    search: PopularQuery
    now: int  # What it finds today with every word, if need be in a mended spelling.


def searches(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    signals = console.collection.signals
    signals.refresh()
    short = [
        Shortfall(each, _found_now(console, each)) for each in signals.log.fruitless_searches()
    ]
    return console.page(
        "searches",
        top=signals.log.top_searches(),
        nothing=[each.search for each in short if not each.now and not each.search.shown],
        partial=[each.search for each in short if not each.now and each.search.shown],
        mended=[each for each in short if each.now],
    )


def _found_now(console: ConsoleContext, search: PopularQuery) -> int:
    try:
        result = console.collection.search(SearchRequest(search.query, size=0))
    except BadRequest:  # It may name a field that the topic has lost.
        return 0
    return 0 if result.relaxed else result.total
