"""`tussah explain`."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from tussah.terminal import show

if TYPE_CHECKING:
    from crawler.report.account import Account


@click.command()
@click.argument("topic")
@click.argument("url")
def explain(topic: str, url: str) -> None:
    """Say why the page at URL is in TOPIC's search, or missing."""
    from contextlib import closing

    from crawler.report.account import account
    from index.catalog.database import Database
    from tussah_core.topic.home import Home

    home = Home.find()
    settings = home.topic(topic)
    with closing(Database.open(home, topic)) as database:
        show(_lines(account(home, settings, database, url)))


def _lines(account: Account) -> Iterator[str]:
    state, link = account.state, account.link
    yield account.url
    answer = account.answer
    yield from map(str, filter(None, [*account.way, answer.headline, answer.cause, answer.advice]))
    if state and state.score is not None:
        verdict = "on topic" if state.on_topic else "off topic"
        by = "" if account.marked is None else ", as an editor marked it"
        yield f"\nTitle: {state.title}"
        yield f"Fetched: {time.strftime('%F %R', time.localtime(state.fetched))}"
        if state.detail:
            yield f"Last visit: {state.cause}"
        yield f"Score: {state.score:.2f} ({verdict}{by})"
        terms = ", ".join(f"{term} {weight:+.2f}" for term, weight in account.terms)
        yield f"Terms: {terms or 'none of the topic'}"
    elif not state and link.score is not None:
        yield f"\nExpected score: {link.score:.2f}"
        yield "Evidence: " + ", ".join(f"{k} {v:+.2f}" for k, v in link.evidence.items())
        if link.keywords:
            yield f"Words in links to it: {', '.join(link.keywords)}"
    if link.path:
        yield "\nPath (score, tunnel allowance):"
        for step in link.path:
            score = "   -" if step.score is None else f"{step.score:.2f}"
            yield f"  {score}  {step.allowance:4.1f}  {step.url}"
    if link.allowance is not None:
        yield f"Tunnel allowance here: {link.allowance:.1f}"
