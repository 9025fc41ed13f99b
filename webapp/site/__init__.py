"""The buyers' site."""

from functools import cache
from pathlib import Path

from flask import Blueprint, Flask, request
from flask.typing import RouteCallable
from xxhash import xxh32_hexdigest

from index.search.request import MAX_QUERY_LENGTH
from webapp import formats
from webapp.site import downloads, feeds, home, market, product, results

_ROUTES: dict[str, RouteCallable] = {
    "/": home.home,
    "/<topic>/": results.results,
    "/<topic>/item": product.item,
    "/<topic>/go": product.go,
    "/<topic>/compare": product.compare,
    "/<topic>/market": market.market,
    "/<topic>/market.csv": market.market_csv,
    "/<topic>/export.<any(csv, xlsx, jsonl):form>": downloads.export,
    "/<topic>/follow": feeds.follow,
    "/<topic>/feed.atom": feeds.feed,
    "/<topic>/opensearch.xml": feeds.opensearch,
    "/<topic>/suggestions.json": feeds.suggestions,
}
_STATIC = Path(__file__).parent.parent / "static"
_YEAR = 365 * 86400


def install(app: Flask) -> None:
    blueprint = Blueprint("site", __name__)
    for rule, view in _ROUTES.items():
        blueprint.add_url_rule(rule, view_func=view)
    app.register_blueprint(blueprint)
    app.jinja_env.globals.update(asset=asset, max_query_length=MAX_QUERY_LENGTH)
    app.jinja_env.filters["number"] = formats.number
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR


def asset(name: str) -> str:
    """A static file's address, which changes with its content so that browsers may keep it."""
    return f"{request.script_root}/_static/{name}?v={_version(name)}"


@cache
def _version(name: str) -> str:
    return xxh32_hexdigest((_STATIC / name).read_bytes())
