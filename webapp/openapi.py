"""The OpenAPI description of the JSON API."""

from typing import Any, get_args

from index.record import Availability, Kind, Source
from index.search.request import DEFAULT_SIZE, MAX_DEPTH, MAX_QUERY_LENGTH, MAX_SIZE, SORTS
from index.search.suggestions import DEFAULT_SUGGESTIONS, MAX_SUGGESTIONS
from tussah_core import __version__

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_WHOLE: Schema = {"type": "integer"}
_NUMBER: Schema = {"type": "number"}
_SWITCH: Schema = {"type": "boolean"}
_TEXT_OR_NULL: Schema = {"type": ["string", "null"]}
_AMOUNT = _TEXT_OR_NULL | {"description": "A decimal number, as text."}
_TIME: Schema = {"type": ["integer", "null"], "description": "Unix seconds."}


def _object(optional: Schema | None = None, /, **required: Schema) -> Schema:
    properties = required | (optional or {})
    return {"type": "object", "properties": properties, "required": list(required)}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _map(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


_RECORD: Schema = {
    "id": _TEXT,
    "url": _TEXT_OR_NULL,
    "kind": {"enum": get_args(Kind)},
    "name": _TEXT,
    "price": _AMOUNT,
    "price_max": _AMOUNT,
    "currency": _TEXT_OR_NULL | {"description": "ISO 4217."},
    "unit": _TEXT_OR_NULL,
    "tiers": _list(_object(price=_AMOUNT, min_quantity=_AMOUNT, max_quantity=_AMOUNT)),
    "min_order": _AMOUNT,
    "brand": _TEXT_OR_NULL,
    "sku": _TEXT_OR_NULL,
    "availability": {"enum": [*get_args(Availability), None]},
    "image": _TEXT_OR_NULL,
    "specs": _map(_TEXT) | {"description": "The page's own labels and values."},
    "fields": _map(_list(_TEXT)) | {"description": "The topic's fields, normalised."},
    "filetype": _TEXT_OR_NULL,
    "site": _TEXT_OR_NULL,
    "source": {"enum": get_args(Source)},
    "first_seen": _TIME,
    "last_seen": _TIME,
    "similar": _WHOLE | {"description": "How many copies this record stands for."},
    "pinned": _SWITCH,
}
_SPANS = _list(_list(_WHOLE)) | {"description": "Start and end of each match, in code points."}
_SCHEMAS = {
    "Record": _object(**_RECORD, text=_TEXT),
    "Hit": _object(
        {"explanation": _map(_NUMBER) | {"description": "The parts of the score."}},
        **_RECORD,
        snippet=_TEXT,
        highlights=_object(name=_SPANS, snippet=_SPANS),
        score=_NUMBER,
    ),
    "Result": _object(
        total=_WHOLE,
        hits=_list(_named("Hit")),
        facets=_map(_list(_object(value=_TEXT, count=_WHOLE))),
        histogram=_list(_object(low=_NUMBER, high=_NUMBER, count=_WHOLE)),
        prices=_object(currency=_TEXT_OR_NULL, unit=_TEXT_OR_NULL, partial=_SWITCH)
        | {"type": ["object", "null"], "description": "What prices are compared in."},
        relaxed=_SWITCH | {"description": "Some matches have only part of the query."},
        corrected=_TEXT_OR_NULL | {"description": "The spelling that was searched instead."},
        did_you_mean=_TEXT_OR_NULL | {"description": "A spelling that was not searched."},
    ),
    "Topic": _object(
        name=_TEXT,
        title=_TEXT,
        fields=_map(_object(title=_TEXT, unit=_TEXT_OR_NULL, facet=_SWITCH)),
    ),
    "Error": _object(error=_TEXT),
}


def _parameter(name: str, description: str, schema: Schema, **limits: object) -> Schema:
    return {"name": name, "in": "query", "description": description, "schema": schema | limits}


def _in_path(name: str) -> Schema:
    return {"name": name, "in": "path", "required": True, "schema": _TEXT}


_SEARCH = [
    _parameter(
        "q",
        'Words, "phrase", -word, OR, site:, filetype: and field:value. Empty browses everything.',
        _TEXT,
        maxLength=MAX_QUERY_LENGTH,
    ),
    _parameter(
        "filters",
        "f.FIELD=VALUE, repeated for 'or'. min.FIELD and max.FIELD bound a field with a unit.",
        _map({"anyOf": [_TEXT, _list(_TEXT)]}),
        propertyNames={"pattern": r"^(f|min|max)\."},
    )
    | {"style": "form", "explode": True},
    _parameter("price_min", "The lowest price, in the result's `prices`.", _NUMBER),
    _parameter("price_max", "The highest price, in the result's `prices`.", _NUMBER),
    _parameter("basis", "The currency and unit to compare prices in, such as CNY/m.", _TEXT),
    _parameter("sort", "Unpriced records come last.", _TEXT, enum=SORTS, default="relevance"),
    _parameter("page", f"page × size is at most {MAX_DEPTH}.", _WHOLE, minimum=1, default=1),
    _parameter("size", "Hits a page.", _WHOLE, minimum=0, maximum=MAX_SIZE, default=DEFAULT_SIZE),
    _parameter("exact", "Neither correct spelling nor relax.", _SWITCH, default=False),
    _parameter("histogram", "Fill in the price histogram.", _SWITCH, default=False),
    _parameter("explain", "Give the parts of each hit's score.", _SWITCH, default=False),
]
_SUGGEST = [
    _parameter("q", "What has been typed so far.", _TEXT, maxLength=MAX_QUERY_LENGTH),
    _parameter(
        "size", "How many.", _WHOLE, minimum=1, maximum=MAX_SUGGESTIONS, default=DEFAULT_SUGGESTIONS
    ),
]
_ERRORS = {
    "400": "A parameter is wrong.",
    "404": "There is no such topic or record.",
    "503": "The topic cannot be opened, or its search server is down.",
}


def _operation(name: str, summary: str, parameters: list[Schema], answer: Schema) -> Schema:
    def response(description: str, schema: Schema) -> Schema:
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    responses = {"200": response(summary, answer)}
    if parameters:
        responses |= {code: response(text, _named("Error")) for code, text in _ERRORS.items()}
    operation = {"operationId": name, "summary": summary, "parameters": parameters}
    return {"get": operation | {"responses": responses}}


def describe(prefix: str) -> Schema:
    """`prefix` is the path under which the site is served."""
    topic = _in_path("topic")
    return {
        "openapi": "3.1.0",
        "info": {"title": "Tussah", "version": __version__},
        "servers": [{"url": prefix or "/"}],
        "paths": {
            "/api/": _operation(
                "topics", "The topics and their fields.", [], _object(topics=_list(_named("Topic")))
            ),
            "/api/{topic}/search": _operation(
                "search", "A page of matches, with facets.", [topic, *_SEARCH], _named("Result")
            ),
            "/api/{topic}/suggest": _operation(
                "suggest",
                "Ways to finish a query.",
                [topic, *_SUGGEST],
                _object(suggestions=_list(_TEXT)),
            ),
            "/api/{topic}/records/{id}": _operation(
                "record", "One record, with its text.", [topic, _in_path("id")], _named("Record")
            ),
        },
        "components": {"schemas": _SCHEMAS},
    }
