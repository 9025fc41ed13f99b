"""Recognises pages that stand where the content should be."""

import re
from typing import Literal

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.layout import Layout
from crawler.extract.lexicon import words
from crawler.page.model import HEADINGS, Page

Obstacle = Literal["captcha", "login", "not found", "closed", "javascript"]

SHORT = 600  # Bytes of main text. A page that has more has something to say.
ENOUGH = 3.0

_CONTENT = {"price": -2.0, "buy_button": -2.0}
WEIGHTS: dict[Obstacle, dict[str, float]] = {
    "captcha": {
        "challenge_heading": 3.0,
        "challenge": 2.0,
        "captcha_word": 1.0,
        "captcha_widget": 1.0,
        "few_links": 1.0,
        "password": -4.0,
        "message_form": -2.0,
        **_CONTENT,
    },
    "login": {
        "password": 1.5,
        "login_heading": 1.5,
        "must_log_in": 2.0,
        "one_line": 1.0,
        "price_withheld": -2.0,
        **_CONTENT,
    },
    "not found": {"missing_heading": 3.0, "missing": 2.0, "few_words": 1.0, "buy_button": -2.0},
    "closed": {"closed_heading": 3.0, "closed": 2.0, "few_words": 1.0, **_CONTENT},
    "javascript": {"scripts": 1.0, "asks_for_scripts": 2.0, "unfilled": 2.0, "blank": 2.0},
}

_WIDGETS = (
    '[class*="captcha" i], [id*="captcha" i], [src*="captcha" i], [name*="captcha" i], '
    '[id*="challenge"], [class*="turnstile"], [class*="geetest"], .nc-container'
)
_MOUNTS = "#root, #app, #__next, #__nuxt, app-root, [ng-view]"
_STATUS = re.compile(r"(?:error )?404(?:$| ?[-|:–—])|not found\b")
_PLACEHOLDER = re.compile(r"\{\{.{1,60}\}\}")


def obstacle(page: Page) -> Obstacle | None:
    """What stands in the content's place, if anything does."""
    if page.tree is None or len(page.text.encode()) >= SHORT:
        return None
    present = _features(page, page.tree)
    if not _first_shown(present):
        return None
    # Signs of goods only ever speak against an obstacle, and cost the most to find.
    layout = Layout(page, None)
    priced = any(layout.owned[place] for place in layout.priced)
    return _first_shown(present | {"price": priced, "buy_button": layout.buy_buttons})


def _first_shown(present: dict[str, object]) -> Obstacle | None:
    for name, weights in WEIGHTS.items():
        if sum(weight for feature, weight in weights.items() if present.get(feature)) >= ENOUGH:
            return name
    return None


def _features(page: Page, tree: LexborHTMLParser) -> dict[str, object]:
    text = page.text.lower()
    own = (b.text.lower() for b in page.blocks if b.tag in HEADINGS and not b.boilerplate)
    headings = [page.title.lower(), next(own, "")]
    everything = " ".join(block.text for block in page.blocks).lower()
    links = sum(len(block.links) for block in page.blocks)

    def in_heading(name: str) -> bool:
        return any(map(words(name).search, headings))

    return {
        "challenge_heading": in_heading("obstacle.challenge"),
        "challenge": words("obstacle.challenge").search(text),
        "captcha_word": in_heading("obstacle.captcha") or words("obstacle.captcha").search(text),
        "captcha_widget": tree.css_first(_WIDGETS),
        "few_links": links < 8,
        "password": tree.css_first("input[type=password]"),
        "message_form": tree.css_first("textarea[name]:not([name*=captcha])"),
        "login_heading": in_heading("obstacle.log_in"),
        "must_log_in": words("obstacle.must_log_in").search(text),
        "price_withheld": words("kind.price_withheld").search(text),
        "one_line": len(text) < 100,
        "missing_heading": in_heading("obstacle.missing") or any(map(_STATUS.match, headings)),
        "missing": words("obstacle.missing").search(text) or _STATUS.match(text),
        "closed_heading": in_heading("obstacle.closed"),
        "closed": words("obstacle.closed").search(text),
        "few_words": len(text) < 150,
        **_script_features(tree, everything, links),
    }


def _script_features(tree: LexborHTMLParser, text: str, links: int) -> dict[str, object]:
    """Signs of an empty shell, which mean nothing on a page that has no script to fill it."""
    scripts = tree.css_first("script") is not None
    empty = any(not mount.text(strip=True) for mount in tree.css(_MOUNTS))
    return {
        "scripts": scripts,
        "asks_for_scripts": scripts and words("obstacle.enable_scripts").search(text),
        "unfilled": scripts and (empty or _PLACEHOLDER.search(text)),
        "blank": scripts and len(text) < 30 and not links,
    }
