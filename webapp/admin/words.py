"""What visitors search for, and words for the dictionary."""

from flask import flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from topics.errors import TussahError
from webapp.admin.desk import Desk
from webapp.admin.inquiries import inquire, proposals
from webapp.admin.settings import extend


def searches(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    signals = desk.collection.signals
    signals.refresh()
    top, fruitless = signals.log.top_searches(), signals.log.fruitless_searches()
    return desk.page("searches", top=top, fruitless=fruitless)


def dictionary(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    desk.home.topic(name)  # A mistake in the file leads to the page that mends it.
    found = inquire(proposals, desk.home, name) if "find" in request.args else None
    return desk.page("dictionary", proposals=found)


def accept(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    if not (words := request.form.getlist("word")):
        raise TussahError(gettext("Tick at least one word first."))
    extend(desk, "dictionary", words)
    flash(gettext("Added to the dictionary."), "good")
    return redirect(desk.link("dictionary"), 303)
