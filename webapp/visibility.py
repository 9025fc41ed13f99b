"""A hidden topic is not there, except for signed-in editors."""

from contextlib import suppress

from flask import Flask, current_app, request

from index.collection import Collections, UnknownTopic
from tussah_core.errors import TussahError


def install(app: Flask) -> None:
    app.before_request(_guard)


def visible_names() -> list[str]:
    collections: Collections = current_app.extensions["collections"]
    return [name for name in collections.names() if not is_hidden(collections, name)]


def is_hidden(collections: Collections, name: str) -> bool:
    with suppress(TussahError):
        return collections.get(name).topic.hidden
    with suppress(TussahError):  # Its catalog is down.
        return collections.home.topic(name).hidden
    return False  # Whoever asks for it is told what is wrong.


def _guard() -> None:
    name = (request.view_args or {}).get("topic")
    extensions = current_app.extensions
    if name and is_hidden(extensions["collections"], name) and not extensions["is_editor"]():
        raise UnknownTopic("search.unknown_topic", name=name)
