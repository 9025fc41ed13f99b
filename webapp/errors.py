"""What a reader sees when a page cannot be shown."""

from flask import Flask, current_app, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from index.collection import UnknownTopic
from index.engines.protocol import Unavailable
from index.errors import BadRequest
from tussah_core.errors import TussahError


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(BadRequest, lambda error: _page(400, str(error)))
    app.register_error_handler(UnknownTopic, lambda _: _page(404))
    app.register_error_handler(TussahError, _broken_topic)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return jsonify(error=error.description), error.code or 500
    return _page(error.code or 500, error.description or "")


def _broken_topic(error: TussahError) -> ResponseReturnValue:
    # The message names files on the server, so it is for the log and not for the public.
    current_app.logger.error("%s", error)
    return render_template("error.html", status=503, passing=isinstance(error, Unavailable)), 503


def _page(status: int, detail: str = "") -> ResponseReturnValue:
    return render_template("error.html", status=status, detail=detail), status
