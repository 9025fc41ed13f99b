"""Correcting, pinning and hiding records, and blocking sites."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import abort, flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import true

from index.catalog import edits
from index.catalog.database import Database
from index.record import Record
from index.search.request import BadRequest, SearchRequest
from topics.errors import TussahError
from topics.fields import FieldFiller
from webapp.admin.access import go_back
from webapp.admin.desk import Desk
from webapp.admin.form.boxes import Box, Input
from webapp.admin.form.inputs import RECORD
from webapp.admin.form.kinds import Words
from webapp.admin.messages import reworded

_CHANGES: dict[str, Callable[[Database, str], None]] = {
    "pin": edits.pin,
    "unpin": partial(edits.pin, pinned=False),
    "hide": edits.hide,
    "show": partial(edits.hide, hidden=False),
    "restore": edits.uncorrect,
}


def records(name: str) -> ResponseReturnValue:
    desk, query = Desk(name), request.args.get("q", "").strip()
    try:
        result = desk.collection.search(SearchRequest(query=query)) if query else None
    except BadRequest as error:
        result = None
        flash(str(error), "bad")
    return desk.page(
        "records",
        query=query,
        result=result,
        edited=_edited(desk),
        blocked=edits.blocked(desk.database),
    )


def record(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    found = desk.collection.records.get(request.args.get("id", ""), among=true()) or abort(404)
    boxes, problem = _boxes(desk, found), ""
    if request.method == "POST":
        try:
            edits.correct(desk.database, found.id, _corrections(desk, boxes))
        except TussahError as error:
            problem = reworded(str(error))
        else:
            flash(gettext("Saved. Later crawls will keep your corrections."), "good")
            return redirect(desk.link("record", id=found.id), 303)
    page = desk.page(
        "record",
        record=found,
        edit=_edited(desk).get(found.id),
        site_blocked=(found.site or "").removeprefix("www.") in edits.blocked(desk.database),
        boxes=boxes,
        problem=problem,
    )
    return page, 400 if problem else 200


def change(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    (_CHANGES.get(request.form["do"]) or abort(400))(desk.database, request.form["id"])
    flash(gettext("Saved."), "good")
    return go_back(desk.link("records"))


def block(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    if "undo" in request.form:
        edits.unblock_site(desk.database, request.form["site"])
        flash(gettext("The site is no longer blocked."), "good")
    else:
        edits.block_site(desk.database, request.form["site"])
        flash(gettext("The site is out of search, and later crawls will leave it alone."), "good")
    return go_back(desk.link("records"))


def _edited(desk: Desk) -> dict[str, edits.Edited]:
    return {edit.record.id: edit for edit in edits.edited(desk.database)}


def _boxes(desk: Desk, record: Record) -> list[Box]:
    posted = request.form if request.method == "POST" else None
    fields = [
        Input(("fields", name), Words(), desk.field_title(name), desk.field_unit(name))
        for name in desk.topic.fields
    ]
    inputs, data = [*RECORD[:-2], *fields, *RECORD[-2:]], record.to_json()
    return [Box(each, data, posted) for each in inputs]


def _corrections(desk: Desk, boxes: list[Box]) -> dict[str, Any]:
    """Only what the editor changed, so that the rest goes on following the page."""
    filler, changes = FieldFiller(desk.topic), dict[str, Any]()
    for box in boxes:
        if box.touched and box.setting[0] == "fields":
            field = box.setting[1]
            values = [filler.canonical(field, typed) for typed in box.value]
            changes.setdefault("fields", {})[field] = values
        elif box.touched:
            changes[box.setting[0]] = box.value
    return changes
