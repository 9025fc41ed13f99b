"""A search as URL parameters, which the page and the API share."""

import math
import re
import unicodedata
from typing import cast

from werkzeug.datastructures import MultiDict

from index.engines.protocol import Range
from index.engines.sorts import Sort
from index.errors import BadRequest
from index.search.request import DEFAULT_SIZE, SearchRequest

_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_DEFAULTS = dict.fromkeys(["basis", "currency", "unit"]) | {
    "sort": "relevance",
    "page": 1,
    "size": DEFAULT_SIZE,
}
_SWITCHES = ("exact", "histogram", "explain")
_TRUTH = {"1": True, "true": True, "on": True, "0": False, "false": False, "": False}


def parse_request(args: "MultiDict[str, str]") -> SearchRequest:
    """The request in a query string. An empty value counts as left out, as forms send them."""
    filters: dict[str, list[str]] = {}
    ranges: dict[str, Range] = {}
    for key in args:
        prefix, _, name = key.partition(".")
        if prefix == "f" and (values := [value for value in args.getlist(key) if value]):
            filters[name] = list(dict.fromkeys(values))
        elif prefix in ("min", "max"):
            bounds = Range(_number(args, f"min.{name}"), _number(args, f"max.{name}"))
            if bounds != Range():
                ranges[name] = bounds
    return SearchRequest(
        query=args.get("q", "").strip(),
        filters=filters,
        ranges=ranges,
        price_min=_number(args, "price_min"),
        price_max=_number(args, "price_max"),
        basis=args.get("basis") or None,
        currency=args.get("currency", "").strip() or None,
        unit=args.get("unit", "").strip() or None,
        quantity=_number(args, "quantity"),
        sort=cast(Sort, args.get("sort") or "relevance"),
        page=whole_number(args, "page", 1),
        size=whole_number(args, "size", DEFAULT_SIZE),
        exact=_switch(args, "exact"),
        histogram=_switch(args, "histogram"),
        explain=_switch(args, "explain"),
    )


def to_params(request: SearchRequest) -> list[tuple[str, str]]:
    """The shortest parameters that `parse_request` reads as this request."""
    params = [("q", request.query)] if request.query else []
    params += [(f"f.{name}", v) for name, values in request.filters.items() for v in values]
    numbers = {"price_min": request.price_min, "price_max": request.price_max}
    numbers["quantity"] = request.quantity
    for name, bounds in request.ranges.items():
        numbers |= {f"min.{name}": bounds.low, f"max.{name}": bounds.high}
    params += [(key, str(n).removesuffix(".0")) for key, n in numbers.items() if n is not None]
    for key, default in _DEFAULTS.items():
        if getattr(request, key) != default:
            params.append((key, str(getattr(request, key))))
    return params + [(key, "1") for key in _SWITCHES if getattr(request, key)]


def whole_number(args: "MultiDict[str, str]", key: str, default: int) -> int:
    try:
        return int(args.get(key) or default)
    except ValueError:
        raise BadRequest("web.not_whole", name=key) from None


def _number(args: "MultiDict[str, str]", key: str) -> float | None:
    text = unicodedata.normalize("NFKC", args.get(key, "")).strip()
    if not text:
        return None
    # People type prices as they see them: ¥1,280.
    bare = _THOUSANDS.sub("", text.strip("¥$€£元 "))
    try:
        number = float(bare)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BadRequest("web.not_number", name=key)
    return number


def _switch(args: "MultiDict[str, str]", key: str) -> bool:
    value = _TRUTH.get(args.get(key, "").lower())
    if value is None:
        raise BadRequest("web.not_switch", name=key)
    return value
