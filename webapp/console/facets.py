"""The site's filters, where an editor renames, hides or adopts those that Tussah found."""

from typing import NamedTuple

from flask import flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from index.facets.store import FacetEdit, load_edits, load_found
from tussah_core.errors import TussahError
from tussah_core.topic.schema import FoundField
from webapp.console.context import ConsoleContext
from webapp.console.settings import change_settings

SHOWN_VALUES = 12
MAX_TITLE = 80


class ListedFacet(NamedTuple):
    name: str
    field: FoundField
    edit: FacetEdit
    values: list[tuple[str, int]]


def facets(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    collection = console.collection
    stored, edits = load_found(console.database), load_edits(console.database)
    listed = [
        ListedFacet(
            key, field, edits.get(key, FacetEdit()), collection.commonest(key, SHOWN_VALUES)
        )
        for key, field in collection.field_values.found.items()
        if key in stored and stored[key].facet
    ]
    return console.page("facets", found=listed, max_title=MAX_TITLE)


def change_facet(name: str) -> ResponseReturnValue:
    console, key, action = ConsoleContext(name), request.form["facet"], request.form["do"]
    collection = console.collection
    if key not in collection.field_values.found:
        raise TussahError("facets.not_found")
    if action == "adopt":
        _adopt(console, key)
        flash(gettext("It is now one of the topic’s fields, which Settings can change."), "good")
    elif action == "rename":
        if len(title := " ".join(request.form["title"].split())) > MAX_TITLE:
            raise TussahError("facets.long_title", most=MAX_TITLE)
        collection.edit_facet(key, title=title)
        flash(gettext("Saved."), "good")
    else:
        collection.edit_facet(key, hidden=action == "hide")
        flash(gettext("Saved."), "good")
    return redirect(console.link("facets"), 303)


def switch_facets(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    change_settings(console, lambda _: {"search.find_facets": request.form["do"] == "on"})
    flash(gettext("Saved."), "good")
    return redirect(console.link("facets"), 303)


def _adopt(console: ConsoleContext, key: str) -> None:
    from index.facets.adopting import as_setting  # Slow to load.
    from index.facets.finding import sample_of

    setting = as_setting(console.collection.field_values.topic, key, sample_of(console.database))
    change_settings(console, lambda _: {("fields", key): setting})
