"""Weighs a page's evidence of its currency, which says what $, ¥, 元, lei or kr means on it."""

import re
from collections import Counter, defaultdict

from crawler.extract.layout import Layout
from crawler.extract.markup import Markup
from crawler.page import Page
from tussah_core.trade.currencies import CODES, OF_COUNTRY
from tussah_core.trade.prices import find_money, tidy
from tussah_core.urls import host_of

WEIGHTS = {
    "markup": 10.0,
    "fits_sign": 4.0,  # The sign on the prices nearest the name can mean it.
    "text": 3.5,  # Its code stands beside one of them.
    "script": 2.5,
    "domain": 2.0,
    "region": 1.0,  # Themes come with `en-US`, wherever the shop is.
    "language": 1.0,
}
NEAREST_LINES = 4

_OF_LANGUAGE = {"ja": "JPY", "nb": "NOK", "no": "NOK", "nn": "NOK", "da": "DKK", "is": "ISK"}
_IN_SCRIPT = re.compile(
    r"""urrency(?:_?(?:[cC]ode|[iI]so\w{0,5}))?\\?["']?\s?[:=]\s?"""
    r"""(?:\{\s?"(?:active|code|iso_code)":\s?)?\\?["']([A-Z]{3})\b"""
)
_BESIDE_AMOUNT = re.compile(r"\b([A-Z]{3}) ?\W?\d|\d\W{0,2}([A-Z]{3})\b")


def local_currency(layout: Layout, markup: Markup) -> str | None:
    places = sorted(layout.priced, key=layout.distance)[:NEAREST_LINES]
    lines = [tidy(layout.blocks[place].text) for place in places]
    stated = next((offer.currency for offer in markup.offers if offer.currency), None)
    beside = (a or b for line in lines for a, b in _BESIDE_AMOUNT.findall(line))
    evidence = {
        "markup": stated,
        "text": next((code for code in beside if code in CODES), None),
        "script": None if stated else _in_scripts(layout.page),
        **_of_locale(layout.page),
    }
    scores: dict[str, float] = defaultdict(float)
    for name, code in evidence.items():
        if code:
            scores[code] += WEIGHTS[name]
    if len(scores) > 1 and not stated:
        for code in scores:
            fits = any(one.currency == code for line in lines for one in find_money(line, code))
            scores[code] += WEIGHTS["fits_sign"] * fits
    return max(scores, key=scores.__getitem__, default=None)


def _in_scripts(page: Page) -> str | None:
    """The code that scripts name most. A list of currencies to choose from names none most."""
    scripts = page.tree.css("script:not([src])") if page.tree else []
    named = Counter(code for node in scripts for code in _IN_SCRIPT.findall(node.text()))
    leaders = [code for code, count in named.items() if count == max(named.values())]
    return leaders[0] if len(leaders) == 1 and leaders[0] in CODES else None


def _of_locale(page: Page) -> dict[str, str | None]:
    root = page.tree.root if page.tree else None
    tag = (root and root.attrs.get("lang")) or page.meta.get("og:locale", "")
    language, *regions = re.split("[-_]", tag.lower())
    is_japanese = re.search("[ぁ-んァ-ン]{2}", page.title)
    return {
        "domain": OF_COUNTRY.get(host_of(page.url).rpartition(".")[2] if "://" in page.url else ""),
        "region": OF_COUNTRY.get(regions[-1]) if regions else None,
        "language": _OF_LANGUAGE.get("ja" if is_japanese else language),
    }
