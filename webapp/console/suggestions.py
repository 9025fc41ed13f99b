"""Words that the last crawl suggests, worked out in the background and accepted with a tick."""

import threading
from functools import partial
from typing import get_args

from flask import current_app, flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from crawler.suggestions.words import Kind, Suggestion, Suggestions, with_words
from index.catalog.database import counter
from tussah_core.errors import TussahError
from tussah_core.processes import Job, Limits
from webapp.console import effects
from webapp.console.context import ConsoleContext
from webapp.console.inquiries import suggested_words
from webapp.console.settings import change_settings

_SECONDS = 600
_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
_lock = threading.Lock()


def suggestions(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    console.home.topic(name)  # A mistake in the file leads to the page that mends it.
    job = _job(console) if console.activity.phase == "idle" else None
    is_done = bool(job and job.result.done())
    failure = job.failure if job else None
    return console.page(
        "suggestions",
        is_waiting=not is_done,
        found=job.result.result() if job and is_done and not failure else None,
        failure=failure,
        effects=effects.latest(console.database),
    )


def accept_suggestions(name: str) -> ResponseReturnValue:
    """Each tick is named `KIND`, or `KIND=KEYWORD` for a synonym, and has the word as its value."""
    console = ConsoleContext(name)
    ticked = [
        Suggestion(kind, word, key.partition("=")[2])
        for key, word in request.form.items(multi=True)
        if (kind := _KINDS.get(key.partition("=")[0]))
    ]
    if not ticked:
        raise TussahError("console.nothing_ticked")
    change_settings(console, partial(with_words, accepted=ticked))
    flash(gettext("Added. Products that were never fetched come with the next crawl."), "good")
    return redirect(console.link("suggestions"), 303)


def _job(console: ConsoleContext) -> Job[Suggestions]:
    """The last one serves until the topic or its pages change. A failure is shown once."""
    with console.database.read() as connection:
        changes = [counter(connection, name) for name in ("identity", "pages", "records")]
    basis = console.topic, changes
    job: Job[Suggestions]
    with _lock:
        started: dict[str, tuple[object, Job[Suggestions]]]
        started = current_app.extensions.setdefault("suggestions", {})
        earlier = started.pop(console.name, None)
        if earlier and earlier[0] == basis:
            job = earlier[1]
        else:
            if earlier:
                earlier[1].worker.close()
            job = Job(partial(suggested_words, console.home, console.name), limits=Limits(_SECONDS))
        if not job.failure:
            started[console.name] = basis, job
    return job
