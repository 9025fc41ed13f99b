"""The buyer's currency, unit and quantity: chosen once, and kept in a cookie like the language.

Links never carry them, or an old link would undo a newer choice. A link carries `basis`, which says
what its price bounds mean, or which of several kinds of price it compares.
"""

from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from flask import Response, after_this_request, request
from werkzeug.datastructures import MultiDict

from index.errors import BadRequest
from index.search.request import SearchRequest
from tussah_core.topic.rates import Rates, Terms, sale_unit, scaled
from webapp.language import remember
from webapp.params import parse_request, to_params

_COOKIE = "terms"


def term_params(terms: Terms) -> list[tuple[str, str]]:
    return to_params(SearchRequest(**terms._asdict()))


def _read(params: dict[str, str]) -> Terms:
    return parse_request(MultiDict({key: params.get(key, "") for key in Terms._fields})).terms


def _remembered() -> Terms:
    if cookie := request.cookies.get(_COOKIE):
        with suppress(BadRequest):
            return _read(dict(parse_qsl(cookie)))
    return Terms()


def chosen_terms(path: str) -> Terms:
    """Those in the address change those in the cookie, which is kept for the pages under `path`."""
    if not (given := {key: request.args[key] for key in Terms._fields if key in request.args}):
        return _remembered()
    terms = _read(dict(term_params(_remembered())) | given)

    @after_this_request
    def keep(response: Response) -> Response:
        remember(response, _COOKIE, urlencode(term_params(terms)), path)
        return response

    return terms


def on_terms(search: SearchRequest, chosen: Terms, rates: Rates) -> SearchRequest:
    """The search to run for a buyer, with its price bounds converted to their terms."""
    if not search.basis:
        return replace(search, **chosen._asdict())
    code, _, name = search.basis.partition("/")
    currency, unit = code.upper() or rates.currency, sale_unit(name)
    # Terms that the basis cannot be put in give way to it, unless they have only now been chosen.
    before, fitted = _remembered(), rates.fit(chosen, currency, unit)
    in_currency = chosen.currency and chosen.currency != before.currency
    in_unit = chosen.unit and chosen.unit != before.unit
    terms = Terms(
        chosen.currency if in_currency or fitted.currency == chosen.currency else currency,
        chosen.unit if in_unit or fitted.unit == chosen.unit else unit,
    )
    factor = rates.factor(currency, unit, terms) or rates.factor(currency, terms.unit, terms) or 1
    low, high = (end and scaled(end, factor) for end in (search.price_min, search.price_max))
    return replace(
        search,
        price_min=low,
        price_max=high,
        basis=None,
        currency=terms.currency,
        unit=terms.unit,
        quantity=chosen.quantity if chosen.unit in (None, terms.unit) else None,
    )
