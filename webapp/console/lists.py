"""Uploading a price list, previewing and confirming it, removing a list, and undoing."""

import io
from dataclasses import replace

from flask import current_app, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug.exceptions import HTTPException

from index.exchange.columns import MEANINGS
from index.exchange.importing import AUTOMATIC, ImportOptions
from index.lists import store
from tussah_core.errors import TussahError, naming_files
from webapp.console.context import ConsoleContext
from webapp.console.uploads import Upload, UploadResult, Uploads
from webapp.errors import http_error
from webapp.language import worded
from webapp.security import MAX_UPLOAD_BYTES

# How long a request waits for a file to be read, before it shows a page that waits instead.
_PATIENCE_SECONDS = 10
_MEGABYTES = MAX_UPLOAD_BYTES // 1_000_000


def lists(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    _uploads().drop_old(name)
    return console.page(
        "lists",
        lists=store.price_lists(console.database),
        last=store.last_import(console.database),
        limit=MAX_UPLOAD_BYTES,
        megabytes=_MEGABYTES,
        too_large=_too_large(),
    )


def upload(name: str) -> ResponseReturnValue:
    console, file = ConsoleContext(name), request.files.get("file")
    if not file:
        raise TussahError("lists.no_file")
    if file.stream.seek(0, io.SEEK_END) > MAX_UPLOAD_BYTES:
        flash(_too_large(), "bad")
        return redirect(console.link("lists"), 303)
    file.stream.seek(0)
    options = ImportOptions(_list_name(console), dry_run=True)
    with naming_files():
        token = _uploads().add(name, file, options)
    return redirect(console.link("preview", token=token), 303)


def too_large(error: HTTPException) -> ResponseReturnValue:
    if request.endpoint != "console.upload":
        return http_error(error)
    flash(_too_large(), "bad")
    return redirect(url_for("console.lists", **request.view_args or {}), 303)


def preview(name: str, token: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    if not (held := _uploads().get(name, token)):
        flash(
            gettext("That file is no longer here. Upload it again if it was not imported."), "bad"
        )
        return redirect(console.link("lists"), 303)
    if request.method != "POST":
        outcome = held.outcome(_PATIENCE_SECONDS)
        return console.page(
            "upload",
            upload=held,
            outcome=outcome,
            lists=store.price_lists(console.database),
            mapping=_mapping(console, held.options),
            meanings=MEANINGS,
        )
    # A second press, while the first is at work or after it has imported, does nothing.
    if (outcome := held.outcome()) and (held.options.dry_run or outcome.problem):
        if "cancel" in request.form:
            _uploads().drop(token)
            return redirect(console.link("lists"), 303)
        held.start(_chosen(console, held, outcome))
    return redirect(console.link("preview", token=token), 303)


def remove(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    flash(worded(store.remove_list(console.collection, request.form["list"])), "good")
    return redirect(console.link("lists"), 303)


def undo(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    shown = request.form.get("id", 0, int), request.form.get("started", 0, int)
    flash(worded(store.undo_import(console.collection, shown)), "good")
    return redirect(console.link("lists"), 303)


def _chosen(console: ConsoleContext, held: Upload, outcome: UploadResult) -> ImportOptions:
    """What the form asks for. Nothing is imported with choices that were not previewed."""
    shown, mapping = _mapping(console, held.options), {}
    for place, column in enumerate(outcome.columns):
        before = shown.get(column.header, AUTOMATIC)
        meaning = request.form.get(f"column.{place}", before)
        if meaning != before or column.header in held.options.mapping:
            mapping[column.header] = meaning
    options = replace(
        held.options,
        list_name=_list_name(console),
        mapping=mapping,
        hidden="hidden" in request.form,
        encoding=request.form.get("encoding") or None,
    )
    confirmed = "confirm" in request.form and bool(outcome.report)
    if confirmed and options != held.options:
        flash(
            gettext("You changed the choices, so here is a new preview. Nothing is imported yet.")
        )
        confirmed = False
    withdraw = "withdraw" in request.form and options.list_name == held.options.list_name
    return replace(options, withdraw=withdraw, dry_run=not confirmed)


def _list_name(console: ConsoleContext) -> str | None:
    typed = request.form.get("list", "")
    return store.find_list(console.database, typed)[0] if typed.strip() else None


def _mapping(console: ConsoleContext, options: ImportOptions) -> dict[str, str]:
    remembered = options.list_name and store.find_list(console.database, options.list_name)[1]
    return {**(remembered or {}), **options.mapping}


def _too_large() -> str:
    text: str = gettext(
        "The file is larger than %(size)s MB. Split it, or use the command tussah import.",
        size=_MEGABYTES,
    )
    return text


def _uploads() -> Uploads:
    found: Uploads = current_app.extensions["uploads"]
    return found
