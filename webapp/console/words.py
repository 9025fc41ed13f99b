"""Chinese trade words for the dictionary, which Tussah proposes and an editor accepts."""

from flask import flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from tussah_core.errors import TussahError
from webapp.console.context import ConsoleContext
from webapp.console.inquiries import inquire, proposals
from webapp.console.settings import extend


def dictionary(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    console.home.topic(name)  # A mistake in the file leads to the page that mends it.
    found = inquire(proposals, console.home, name) if "find" in request.args else None
    return console.page("dictionary", proposals=found)


def accept(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    if not (words := request.form.getlist("word")):
        raise TussahError("console.nothing_ticked")
    extend(console, "dictionary", words)
    flash(gettext("Added to the dictionary."), "good")
    return redirect(console.link("dictionary"), 303)
