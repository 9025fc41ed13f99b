"""The JSON API."""

from typing import Any

import orjson
from flask import Blueprint, Response, current_app, request
from werkzeug.exceptions import HTTPException

from index.collection import Collection, Collections, UnknownTopic
from index.engines.protocol import Unavailable
from index.errors import BadRequest
from index.search.request import MAX_QUERY_LENGTH
from index.search.suggestions import DEFAULT_SUGGESTIONS, MAX_SUGGESTIONS
from tussah_core.errors import TussahError
from tussah_core.messages import Message
from webapp.errors import http_cause
from webapp.openapi import describe
from webapp.params import parse_request, whole_number
from webapp.visibility import visible_names
from webapp.visitors import counted_visitor

blueprint = Blueprint("api", __name__, url_prefix="/api")


def _json(data: Any, status: int = 200) -> Response:
    return Response(orjson.dumps(data), status, content_type="application/json")


def _error(message: Message, status: int) -> Response:
    return _json({"error": str(message), "code": message.code}, status)


def _collections() -> Collections:
    collections: Collections = current_app.extensions["collections"]
    return collections


def _collection(topic: str) -> Collection:
    return _collections().get(topic)


@blueprint.get("/")
def topics() -> Response:
    listed = []
    for name in visible_names():
        try:
            topic = _collection(name).field_values.topic
        except TussahError:
            continue
        fields = {
            key: {"title": field.title or key, "unit": field.unit, "facet": field.facet}
            for key, field in topic.fields.items()
        }
        listed.append({"name": name, "title": topic.title or name, "fields": fields})
    return _json({"topics": listed})


@blueprint.get("/openapi.json")
def openapi() -> Response:
    return _json(describe(request.script_root))


@blueprint.get("/<topic>/search")
def search(topic: str) -> Response:
    visitor = counted_visitor()
    return _json(_collection(topic).search(parse_request(request.args), visitor).to_json())


@blueprint.get("/<topic>/suggest")
def suggest(topic: str) -> Response:
    collection, typed = _collection(topic), request.args.get("q", "")
    size = whole_number(request.args, "size", DEFAULT_SUGGESTIONS)
    if not 1 <= size <= MAX_SUGGESTIONS:
        raise BadRequest("web.suggestion_count", limit=MAX_SUGGESTIONS)
    if len(typed) > MAX_QUERY_LENGTH:
        raise BadRequest("search.long_query", most=MAX_QUERY_LENGTH)
    return _json({"suggestions": collection.suggest(typed, size)})


@blueprint.get("/<topic>/records/<path:record_id>")
def record(topic: str, record_id: str) -> Response:
    collection = _collection(topic)
    found = collection.records.get(record_id)
    if found is None:
        return _error(Message("web.no_record", id=record_id), 404)
    return _json(found.to_json() | {"site_name": collection.site_name(found.site)})


@blueprint.route("/<path:_>", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
def unknown(_: str) -> Response:
    if request.method not in ("GET", "HEAD"):
        response = _error(Message("web.read_only"), 405)
        response.headers["Allow"] = "GET, HEAD"
        return response
    return _error(Message("web.no_address"), 404)


@blueprint.errorhandler(TussahError)
def refuse(error: TussahError) -> Response:
    if isinstance(error, BadRequest | UnknownTopic):
        return _error(error.message, 400 if isinstance(error, BadRequest) else 404)
    # The message may name files and quote settings, which are not for visitors.
    current_app.logger.error("%s", error)
    return _error(Message("web.topic_unavailable"), 503)


@blueprint.errorhandler(Unavailable)
def ask_to_retry(error: Unavailable) -> Response:
    current_app.logger.error("%s", error)
    response = _error(Message("web.search_down"), 503)
    response.headers["Retry-After"] = "30"
    return response


@blueprint.errorhandler(HTTPException)
def fail(error: HTTPException) -> Response:
    return _error(http_cause(error), error.code or 500)
