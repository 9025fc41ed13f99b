"""A hidden topic is not there, except for signed-in editors."""

from flask import Flask, current_app, request

from index.collection import Collections, UnknownTopic
from tussah_core.errors import TussahError


def install(app: Flask) -> None:
    app.before_request(_guard)


def visible_names() -> list[str]:
    return [name for name in current_app.extensions["collections"].names() if not _is_hidden(name)]


def _is_hidden(name: str) -> bool:
    collections: Collections = current_app.extensions["collections"]
    try:
        return collections.get(name).topic.hidden
    except TussahError:  # Whoever asks for it is told.
        return False


def _guard() -> None:
    name = (request.view_args or {}).get("topic")
    if name and _is_hidden(name) and not current_app.extensions["is_editor"]():
        raise UnknownTopic("search.unknown_topic", name=name)
