"""The OpenAPI description of the JSON API."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from index.search.request import MAX_DEPTH, MAX_QUANTITY, MAX_QUERY_LENGTH, MAX_SIZE, SearchRequest
from index.search.result import SearchResult
from index.search.suggestions import DEFAULT_SUGGESTIONS, MAX_SUGGESTIONS
from tussah_core import __version__

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_AMOUNTS = ("price", "price_max", "min_order", "min_quantity", "max_quantity")
# What a property's name and type do not say.
_NOTES = dict.fromkeys(_AMOUNTS, "A decimal number, as text.") | {
    "first_seen": "Unix seconds.",
    "last_seen": "When its page, a listing or a feed last bore it out, in Unix seconds.",
    "unconfirmed": "Its site has lately failed to bear it out, so its price is not compared.",
    "currency": "ISO 4217.",
    "specs": "The page's own labels and values.",
    "unit": "What one price buys, such as m or 500 g. Null for a piece, or a variant's record's.",
    "variant": "The variant that matched, whose price, unit, stock and fields the hit has.",
    "sample": "A swatch or sample, which never gives the product its price.",
    "categories": "The shop's own, widest first.",
    "similar": "How many copies this record stands for.",
    "site_name": "What the site calls itself, or else its host. Filter by `site`.",
    "highlights": "Start and end of each match, in code points.",
    "explanation": "The parts of the score.",
    "prices": "What prices are compared in.",
    "compared_price": "The price that filters and orders go by, in the result's `prices`.",
    "other_prices": "What the prices that cannot be converted can be compared in.",
    "relaxed": "Some matches have only part of the query.",
    "corrected": "The spelling that was searched instead.",
    "did_you_mean": "A spelling that was not searched.",
    "missing": "If no record has every word: those that none has, or that the best match lacks.",
    "typed_price": "Price bounds that were read from the query, and the `rest` of the query.",
    "code": "Names the kind of error, whatever its wording.",
}


def _object(**properties: Schema) -> Schema:
    noted = {
        name: {key: schema[key] for key in schema if key not in ("title", "default")}
        | ({"description": _NOTES[name]} if name in _NOTES else {})
        for name, schema in properties.items()
    }
    required = [name for name in noted if name != "explanation"]
    return {"type": "object", "properties": noted, "required": required}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


@cache
def _schemas() -> Schema:
    """Those of the typed models, reshaped wherever a model's `to_json` reshapes it."""
    typed = TypeAdapter(SearchResult).json_schema(
        mode="serialization", ref_template=_named("{model}")["$ref"]
    )
    found = typed["$defs"] | {"Result": typed}
    value, count, _ = found.pop("FacetValue")["prefixItems"]
    shapes = {name: schema["properties"] for name, schema in found.items()}
    spans = shapes.pop("Marked")["spans"]
    del shapes["Record"]["stated_fields"], shapes["Record"]["restated_text"]
    del shapes["PriceBasis"]["quantity"]
    shapes["Record"]["site_name"] = shapes["Hit"]["site_name"]
    shapes["FacetValue"] = {"value": value, "count": count}
    shapes["Hit"] = {name: each for name, each in shapes["Record"].items() if name != "text"} | {
        "variant": {"anyOf": [_named("Variant"), {"type": "null"}]},
        "snippet": _TEXT,
        "highlights": _object(name=spans, snippet=spans),
        **{name: shapes["Hit"][name] for name in ("compared_price", "score", "explanation")},
    }
    field = _object(title=_TEXT, unit={"type": ["string", "null"]}, facet={"type": "boolean"})
    fields = {"type": "object", "additionalProperties": field}
    shapes["Topic"] = {"name": _TEXT, "title": _TEXT, "fields": fields}
    shapes["Error"] = {"error": _TEXT, "code": _TEXT}
    return {name: _object(**properties) for name, properties in shapes.items()}


def _parameter(name: str, description: str, schema: Schema, **limits: object) -> Schema:
    return {"name": name, "in": "query", "description": description, "schema": schema | limits}


def _in_path(name: str) -> Schema:
    return {"name": name, "in": "path", "required": True, "schema": _TEXT}


@cache
def _search() -> list[Schema]:
    typed = TypeAdapter(SearchRequest).json_schema()["properties"]
    syntax = 'Words, "phrase", -word, OR, site:, filetype: and field:value. Empty browses all.'

    def field(name: str, description: str, **limits: object) -> Schema:
        # A query string has no null. The parameter is left out instead.
        schema = typed[name].get("anyOf", [typed[name]])[0]
        return _parameter(name, description, schema, **limits)

    return [
        _parameter("q", syntax, _TEXT, maxLength=MAX_QUERY_LENGTH),
        field(
            "filters",
            "f.FIELD=VALUE, repeated for 'or'. min.FIELD and max.FIELD bound a field with a unit, "
            "and min.FIELD.VALUE and max.FIELD.VALUE a material's share.",
            additionalProperties={"anyOf": [_TEXT, _list(_TEXT)]},
            propertyNames={"pattern": r"^(f|min|max)\."},
        )
        | {"style": "form", "explode": True},
        field("price_min", "The lowest price, in the result's `prices`."),
        field("price_max", "The highest price, in the result's `prices`."),
        field("basis", "The currency and unit to compare prices in, such as CNY/m."),
        field("currency", "The buyer's currency, such as USD. It comes before `basis`."),
        field("unit", "The buyer's unit, such as yd. It comes before `basis`."),
        field(
            "quantity",
            "How many of the unit the buyer orders, which picks the tier that is compared.",
            exclusiveMinimum=0,
            maximum=MAX_QUANTITY,
        ),
        field("sort", "Unpriced records come last."),
        field("page", f"page × size is at most {MAX_DEPTH}.", minimum=1),
        field("size", "Hits a page.", minimum=0, maximum=MAX_SIZE),
        field("exact", "Neither correct spelling nor relax."),
        field("histogram", "Fill in the price histogram."),
        field("explain", "Give the parts of each hit's score."),
    ]


_COUNT = {"type": "integer", "minimum": 1, "maximum": MAX_SUGGESTIONS}
_SUGGEST = [
    _parameter("q", "What has been typed so far.", _TEXT, maxLength=MAX_QUERY_LENGTH),
    _parameter("size", "How many.", _COUNT, default=DEFAULT_SUGGESTIONS),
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
                "search", "A page of matches, with facets.", [topic, *_search()], _named("Result")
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
        "components": {"schemas": _schemas()},
    }
