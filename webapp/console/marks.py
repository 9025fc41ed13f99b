"""Editors' verdicts on pages, and why a page is in search or missing."""

from flask import flash, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import delete, func, select

from index.catalog.database import chunks, upsert
from index.catalog.tables import labels, pages
from tussah_core.errors import TussahError
from webapp.console.access import go_back
from webapp.console.context import ConsoleContext
from webapp.console.form.kinds import address
from webapp.console.inquiries import account_for, inquire
from webapp.console.jobs import jobs

DOUBTFUL_SHOWN = 15
MARKED_SHOWN = 200
_PREFIX = "mark "
_VERDICTS = {"on": True, "off": False}


def review(name: str) -> ResponseReturnValue:
    from crawler.focus.classifier import ON_TOPIC

    console = ConsoleContext(name)
    examples = [*console.topic.examples.on_topic, *console.topic.examples.off_topic]
    doubtful = (
        select(*pages.c["url", "title", "kind", "score", "on_topic"])
        .where(pages.c.score.is_not(None), func.coalesce(pages.c.kind, "") != "listing")
        .where(pages.c.url.not_in(select(labels.c.url)), pages.c.url.not_in(examples))
        .order_by(func.abs(pages.c.score - ON_TOPIC), pages.c.url)
    )
    marked = select(labels, pages.c.title).outerjoin(pages, pages.c.url == labels.c.url)
    with console.database.read() as connection:
        return console.page(
            "review",
            doubtful=connection.execute(doubtful.limit(DOUBTFUL_SHOWN)).all(),
            marked=connection.execute(marked.order_by(labels.c.url).limit(MARKED_SHOWN)).all(),
        )


def mark(name: str) -> ResponseReturnValue:
    """Takes `mark URL` = on, off or clear, for any number of pages."""
    console = ConsoleContext(name)
    said = {
        key.removeprefix(_PREFIX): verdict
        for key, verdict in request.form.items()
        if key.startswith(_PREFIX) and verdict in (*_VERDICTS, "clear")
    }
    if not said:
        raise TussahError("console.nothing_marked")
    with console.database.write() as connection:
        for urls in chunks(list(said)):
            connection.execute(delete(labels).where(labels.c.url.in_(urls)))
        rows = [{"url": url, "on_topic": _VERDICTS[v]} for url, v in said.items() if v != "clear"]
        upsert(connection, labels, rows)
    jobs().apply(name, "retrain")
    flash(gettext("Saved. Every stored page will be judged again."), "good")
    return go_back(console.link("review"))


def why(name: str) -> ResponseReturnValue:
    console, typed = ConsoleContext(name), request.args.get("url", "").strip()
    try:
        account = (
            inquire(account_for, console.home, console.topic, address(typed)) if typed else None
        )
    except TussahError as error:
        return console.page("why", typed=typed, problem=error.message), 400
    return console.page("why", typed=typed, account=account)
