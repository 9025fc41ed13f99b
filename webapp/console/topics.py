"""The list of topics, and renaming, hiding and deleting one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flask import abort, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from crawler.jobs import topics as stored
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home
from webapp.console.access import go_back
from webapp.console.context import ConsoleContext
from webapp.console.jobs import jobs
from webapp.console.settings import change_settings
from webapp.language import worded


def _home() -> Home:
    home: Home = current_app.extensions["home"]
    return home


def topics() -> ResponseReturnValue:
    consoles, broken, leftovers = [], [], []
    for name in _home().names():
        try:
            consoles.append(ConsoleContext(name))
        except TussahError:
            broken.append(name)
    with suppress(TussahError):  # The catalog's server may be down.
        leftovers = stored.leftovers(_home())
    return render_template(
        "console/topics.html", consoles=consoles, broken=broken, leftovers=leftovers
    )


def manage(name: str, problem: str = "") -> ResponseReturnValue:
    """Also for a topic whose file is broken or gone, which can only be deleted."""
    console = None
    if name not in _home().names() and name not in stored.leftovers(_home()):
        abort(404)
    with suppress(TussahError):
        console = ConsoleContext(name)
    page = render_template("console/manage.html", console=console, topic=name, problem=problem)
    return page, 400 if problem else 200


def rename(name: str) -> ResponseReturnValue:
    new = request.form["new"].strip()
    try:
        stored.require_free(_home(), new)
        with _left_alone(name):
            aside = stored.rename(_home(), name, new)
    except TussahError as error:
        return manage(name, worded(error.message))
    flash(gettext("The topic is renamed."), "good")
    if aside:
        flash(worded(aside), "good")
    return redirect(url_for("console.crawl", name=new), 303)


def hide(name: str) -> ResponseReturnValue:
    console, hidden = ConsoleContext(name), "undo" not in request.form
    change_settings(console, lambda _: {"hidden": hidden})
    said = gettext("The topic is hidden.") if hidden else gettext("The topic is public.")
    flash(said, "good")
    return go_back(console.link("manage"))


def delete(name: str) -> ResponseReturnValue:
    if request.form["confirm"].strip() != name:
        return manage(name, gettext("Nothing was deleted. To confirm, type “%(name)s”.", name=name))
    try:
        with _left_alone(name):
            stored.delete(_home(), name)
    except TussahError as error:
        return manage(name, worded(error.message))
    flash(gettext("The topic is deleted."), "good")
    return redirect(url_for("console.topics"), 303)


@contextmanager
def _left_alone(name: str) -> Iterator[None]:
    collections = current_app.extensions["collections"]
    with jobs().halted(name):
        collections.release(name)
        yield
        collections.release(name)  # A visitor may have opened it meanwhile.
