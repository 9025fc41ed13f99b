"""Correcting, pinning and hiding records."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any
from urllib.parse import parse_qs, urlsplit

from flask import abort, flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import ColumnElement, Row, select

from crawler.store.addresses import leads_to
from index.catalog.database import Database, chunks
from index.catalog.notices import current_notices
from index.catalog.records import ALIVE
from index.catalog.tables import records as table
from index.duplicates.groups import copies
from index.errors import BadRequest
from index.record import Record
from index.search.request import SearchRequest
from index.writing import edits
from tussah_core.errors import TussahError
from webapp.console.access import go_back
from webapp.console.context import ConsoleContext
from webapp.console.form.controls import Clash
from webapp.console.form.record import RecordForm
from webapp.console.marks import page_number, pasted_address
from webapp.language import worded

PAGE_SIZE = 20
_CHANGES: dict[str, Callable[[Database, str], None]] = {
    "pin": edits.pin,
    "unpin": partial(edits.pin, pinned=False),
    "hide": edits.hide,
    "show": partial(edits.hide, hidden=False),
    "part": edits.set_apart,
    "join": partial(edits.set_apart, apart=False),
    "restore": edits.uncorrect,
}


def records(name: str) -> ResponseReturnValue:
    console, query = ConsoleContext(name), request.args.get("q", "").strip()
    page, url = page_number(), pasted_address(query)
    found, total = _at_address(console, url, page) if url else ([], 0)
    if query and not total:
        try:
            result = console.collection.search(SearchRequest(query, page=page, size=PAGE_SIZE))
            if not (url and (result.relaxed or result.corrected)):
                found, total = [hit.record for hit in result.hits], result.total
        except BadRequest as error:
            if not url:
                flash(worded(error.message), "bad")
    edited = {edit.record.id: edit for edit in edits.edited(console.database)}
    return console.page(
        "records",
        query=query,
        url=url,
        found=found,
        total=total,
        page=page,
        more=total > page * PAGE_SIZE,
        places=_places(console, [each.id for each in found] + list(edited)),
        edited=edited,
        blocked=edits.blocked(console.database),
    )


def record(name: str) -> ResponseReturnValue:
    console, record_id = ConsoleContext(name), request.args.get("id", "")
    (edit,) = edits.edited(console.database, table.c.id == record_id) or abort(404)
    form, problem = (
        RecordForm(console, edit, request.form if request.method == "POST" else None),
        "",
    )
    clash = Clash(form.controls, request.form)
    if request.method == "POST" and not clash:
        try:
            form.save()
        except TussahError as error:
            problem = worded(error.message)
        else:
            flash(gettext("Saved. Later crawls will keep your corrections."), "good")
            (saved,) = edits.edited(console.database, table.c.id == record_id)
            if form.sets_aside(saved):
                told = gettext(
                    "The tiers or the range do not fit that price, and are set aside. "
                    "Type new ones, or undo the price to have them back."
                )
                flash(told, "")
            return redirect(console.link("record", id=record_id), 303)
    found, notices = edit.record, current_notices(console.database)
    page = console.page(
        "record",
        record=found,
        edit=edit,
        place=_places(console, [record_id])[record_id],
        copies=copies(console.database, found),
        notices=[each for each in notices if (each.kind, each.about) == ("price", record_id)],
        site_blocked=(found.site or "").removeprefix("www.") in edits.blocked(console.database),
        form=form,
        problem=problem,
        clash=clash,
    )
    return page, 409 if clash else 400 if problem else 200


def change(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    (_CHANGES.get(request.form["do"]) or abort(400))(console.database, request.form["id"])
    flash(gettext("Saved."), "good")
    return go_back(console.link("records"))


def _at_address(console: ConsoleContext, url: str, page: int) -> tuple[list[Record], int]:
    """The records of a shop's page, or the one that a page of our own site shows."""
    with console.database.read() as connection:
        which: ColumnElement[bool] = table.c.url.in_(leads_to(connection, url))
    if urlsplit(url).path.startswith(console.url):
        which |= table.c.id.in_(parse_qs(urlsplit(url).query).get("id", []))
    catalog = console.collection.records
    which = which & ~table.c.gone if catalog.count(which & ~table.c.gone) else which
    found = islice(catalog.where(which), (page - 1) * PAGE_SIZE, page * PAGE_SIZE)
    return list(found), catalog.count(which)


def _places(console: ConsoleContext, ids: list[str]) -> dict[str, Row[Any]]:
    """Each record's own page, and whether it is in search."""
    query = select(*table.c["id", "url", "source", "gone", "duplicate_of"], ALIVE.label("alive"))
    with console.database.read() as connection:
        return {
            row.id: row
            for piece in chunks(ids)
            for row in connection.execute(query.where(table.c.id.in_(piece)))
        }
