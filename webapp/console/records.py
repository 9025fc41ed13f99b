"""Correcting, pinning and hiding records."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from flask import abort, flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import true

from index.catalog.database import Database
from index.choices import every_choice, variant_keys, variant_name
from index.errors import BadRequest
from index.record import Record
from index.search.request import SearchRequest
from index.writing import edits
from tussah_core.errors import TussahError
from tussah_core.topic.fields import FieldFiller
from webapp.console.access import go_back
from webapp.console.context import ConsoleContext
from webapp.console.form.controls import Clash, Control, Input
from webapp.console.form.inputs import RECORD
from webapp.console.form.kinds import Number, Words
from webapp.language import worded

_CHANGES: dict[str, Callable[[Database, str], None]] = {
    "pin": edits.pin,
    "unpin": partial(edits.pin, pinned=False),
    "hide": edits.hide,
    "show": partial(edits.hide, hidden=False),
    "restore": edits.uncorrect,
}


def records(name: str) -> ResponseReturnValue:
    console, query = ConsoleContext(name), request.args.get("q", "").strip()
    try:
        result = console.collection.search(SearchRequest(query=query)) if query else None
    except BadRequest as error:
        result = None
        flash(worded(error.message), "bad")
    return console.page(
        "records",
        query=query,
        result=result,
        edited=_edited(console),
        blocked=edits.blocked(console.database),
    )


def record(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    found = console.collection.records.get(request.args.get("id", ""), among=true()) or abort(404)
    boxes, problem = _boxes(console, found), ""
    clash = Clash(boxes, request.form)
    if request.method == "POST" and not clash:
        try:
            edits.correct(console.database, found.id, _corrections(console, boxes))
        except TussahError as error:
            problem = worded(error.message)
        else:
            flash(gettext("Saved. Later crawls will keep your corrections."), "good")
            return redirect(console.link("record", id=found.id), 303)
    page = console.page(
        "record",
        record=found,
        edit=_edited(console).get(found.id),
        site_blocked=(found.site or "").removeprefix("www.") in edits.blocked(console.database),
        boxes=boxes,
        problem=problem,
        clash=clash,
    )
    return page, 409 if clash else 400 if problem else 200


def change(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    (_CHANGES.get(request.form["do"]) or abort(400))(console.database, request.form["id"])
    flash(gettext("Saved."), "good")
    return go_back(console.link("records"))


def _edited(console: ConsoleContext) -> dict[str, edits.Edited]:
    return {edit.record.id: edit for edit in edits.edited(console.database)}


def _boxes(console: ConsoleContext, record: Record) -> list[Control]:
    posted = request.form if request.method == "POST" else None
    fields = [
        Input(("fields", name), Words(), console.field_title(name), console.field_unit(name))
        for name in console.topic.fields
    ]
    inputs, data = [*RECORD[:-2], *fields, *RECORD[-2:]], record.to_json()
    if record.variants:
        inputs, data["variants"] = _with_variants(inputs, record)
    return [Control(each, data, posted) for each in inputs]


def _with_variants(inputs: list[Input], record: Record) -> tuple[list[Input], dict[str, Any]]:
    """A box for each variant's price, in place of the range that follows from them."""
    variants = dict(
        zip(variant_keys(record), (c.variant for c in every_choice(record)), strict=True)
    )
    hint = gettext(
        "A price typed here holds for every option, apart from samples and packs of other sizes."
    )
    inputs = [replace(each, hint=hint) if each.setting == ("price",) else each for each in inputs]
    place = [each.setting for each in inputs].index(("price_max",))
    inputs[place : place + 1] = [
        Input(
            ("variants", key, "price"),
            Number(),
            gettext("Price of %(option)s", option=variant_name(one)),
        )
        for key, one in variants.items()
    ]
    return inputs, {key: one.to_json() for key, one in variants.items()}


def _corrections(console: ConsoleContext, boxes: list[Control]) -> dict[str, Any]:
    """Only what the editor changed, so that the rest goes on following the page."""
    filler, changes = FieldFiller(console.topic), dict[str, Any]()
    for box in boxes:
        if box.touched and box.setting[0] == "fields":
            field = box.setting[1]
            values = [filler.canonical(field, typed) for typed in box.value]
            changes.setdefault("fields", {})[field] = values
        elif box.touched and box.setting[0] == "variants":
            changes.setdefault("variants", {})[box.setting[1]] = {"price": box.value}
        elif box.touched:
            changes[box.setting[0]] = box.value
    return changes
