"""What a reader sees when a page cannot be shown."""

from flask import Flask, current_app, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from index.collection import UnknownTopic
from index.engines.protocol import Unavailable
from index.errors import BadRequest
from tussah_core.errors import TussahError
from tussah_core.messages import Message

_HTTP_CAUSES = {
    400: Message("web.malformed"),
    405: Message("web.wrong_method"),
    413: Message("web.too_large"),
}


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, http_error)
    app.register_error_handler(BadRequest, lambda error: _page(400, error.message))
    app.register_error_handler(UnknownTopic, lambda _: _page(404))
    app.register_error_handler(TussahError, _broken_topic)


def http_cause(error: HTTPException) -> Message:
    """Werkzeug's own descriptions are in English only."""
    status = error.code or 500
    return _HTTP_CAUSES.get(status, Message("web.status", status=status))


def http_error(error: HTTPException) -> ResponseReturnValue:
    cause = http_cause(error)
    if request.path.startswith("/api/"):
        return jsonify(error=str(cause), code=cause.code), error.code or 500
    return _page(error.code or 500, cause)


def _broken_topic(error: TussahError) -> ResponseReturnValue:
    # The message names files on the server, so it is for the log and not for the public.
    current_app.logger.error("%s", error)
    return render_template("error.html", status=503, passing=isinstance(error, Unavailable)), 503


def _page(status: int, detail: Message | None = None) -> ResponseReturnValue:
    return render_template("error.html", status=status, detail=detail), status
