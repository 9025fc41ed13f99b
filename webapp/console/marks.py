"""Editors' verdicts on pages, and why a page is in search or missing."""

import re
from contextlib import suppress
from string import punctuation
from urllib.parse import quote

from flask import flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import ColumnElement, Connection, and_, delete, func, select, true

from crawler.store.addresses import leads_to
from index.catalog.database import chunks, upsert
from index.catalog.tables import labels, pages
from index.search.request import MAX_DEPTH
from tussah_core.errors import TussahError
from webapp.console import effects
from webapp.console.access import go_back
from webapp.console.context import ConsoleContext
from webapp.console.form.kinds import address
from webapp.console.inquiries import LIMITS
from webapp.console.jobs import jobs

PAGE_SIZE = 15
MARKED_SHOWN = 20
_MAX_WORDS = 10
_PREFIX = "mark "
_VERDICTS = {"on": True, "off": False}
_ADDRESS = re.compile(r"https?://\S+|[\w-]+(\.[\w-]+)*(\.[a-z]{2,}|:\d+)([/?]\S*)?", re.I)


def page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), MAX_DEPTH)


def pasted_address(typed: str) -> str | None:
    """The cleaned URL, if that is what a search box was given."""
    with suppress(TussahError):
        return address(typed) if _ADDRESS.fullmatch(typed) else None
    return None


def review(name: str) -> ResponseReturnValue:
    from crawler.focus.classifier import ON_TOPIC

    console, page = ConsoleContext(name), page_number()
    typed, show = request.args.get("q", "").strip(), request.args.get("show", "")
    examples = [*console.topic.examples.on_topic, *console.topic.examples.off_topic]
    is_marked, verdict = labels.c.url.is_not(None), labels.c.on_topic.label("mark")
    doubtful = (func.coalesce(pages.c.kind, "") != "listing") & pages.c.url.not_in(examples)
    shown = {"on": pages.c.on_topic, "off": ~pages.c.on_topic, "marked": is_marked}
    query = (
        select(*pages.c["url", "title", "kind", "score", "on_topic"], verdict)
        .outerjoin(labels, labels.c.url == pages.c.url)
        .where(pages.c.score.is_not(None))
        .where(shown.get(show, true() if typed else doubtful & ~is_marked))
    )
    order = func.abs(pages.c.score - ON_TOPIC), pages.c.url
    marked = select(labels, pages.c.title).outerjoin(pages, pages.c.url == labels.c.url)
    with console.database.read() as connection:
        query = query.where(_matching(connection, typed))
        total = connection.scalar(select(func.count()).select_from(query.subquery())) or 0
        page = min(page, (total - 1) // PAGE_SIZE + 1) or 1  # Marking shortens the list.
        query = query.order_by(*order).offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE)
        found = connection.execute(query).all()
        marks = connection.execute(marked.order_by(labels.c.url).limit(MARKED_SHOWN)).all()
    return console.page(
        "review",
        query=typed,
        url=pasted_address(typed),
        show=show,
        found=found,
        total=total,
        page=page,
        more=total > page * PAGE_SIZE,
        marked=marks,
        effects=effects.latest(console.database),
    )


def _matching(connection: Connection, typed: str) -> ColumnElement[bool]:
    """The page at a pasted address, or else those with every word in their title or address."""
    if url := pasted_address(typed):
        there = pages.c.url.in_(leads_to(connection, url))
        if connection.scalar(select(pages.c.url).where(there)):
            return there
    return and_(
        true(),
        *(
            pages.c.title.icontains(word, autoescape=True)
            | pages.c.url.icontains(quote(word, punctuation), autoescape=True)
            for word in typed.split()[:_MAX_WORDS]
        ),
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
        earlier: dict[str, bool | None] = dict.fromkeys(said)
        for urls in chunks(list(said)):
            held = connection.execute(select(labels).where(labels.c.url.in_(urls)))
            earlier |= {row.url: row.on_topic for row in held}
            connection.execute(delete(labels).where(labels.c.url.in_(urls)))
        rows = [{"url": url, "on_topic": _VERDICTS[v]} for url, v in said.items() if v != "clear"]
        upsert(connection, labels, rows)
        effects.watch(connection, earlier)
    jobs().apply(name, "retrain")
    flash(gettext("Saved. Every stored page will be judged again."), "good")
    # Review is where the editor is told what came of it.
    review = console.link("review")
    return go_back(review) if review in request.form.get("next", "") else redirect(review, 303)


def why(name: str) -> ResponseReturnValue:
    from crawler.report.account import account

    console, typed = ConsoleContext(name), request.args.get("url", "").strip()
    try:
        found = typed and account(
            console.home, console.topic, console.database, address(typed), LIMITS
        )
    except TussahError as error:
        return console.page("why", typed=typed, problem=error.message), 400
    return console.page("why", typed=typed, account=found)
