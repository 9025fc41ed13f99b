"""Why a URL was fetched, or was not."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from crawler.focus.classifier import ON_TOPIC
from crawler.focus.graph import NONE, Graph, UrlState
from crawler.focus.keywords import Keywords
from crawler.focus.links import PRIOR_WEIGHTS
from crawler.focus.queue import ABSENT
from crawler.focus.selector import LinkSelector

CrawlState = Literal[
    "fetched", "queued", "fetching", "cut off", "failed", "redirected", "out of scope", "unknown"
]
# Why a shop's link was cut off: its product is known, its card is off topic, or its like repeat.
ShopReason = Literal["copy", "card", "repeats"]
_STATES: dict[int, CrawlState] = {
    UrlState.NEW: "queued",
    UrlState.TAKEN: "fetching",
    UrlState.FETCHED: "fetched",
    UrlState.FAILED: "failed",
    UrlState.REDIRECTED: "redirected",
}


@dataclass(frozen=True, slots=True)
class Hop:
    """A page on the way to a URL."""

    url: str
    score: float | None
    allowance: float


@dataclass(frozen=True, slots=True)
class Explanation:
    state: CrawlState
    # The page's score once it is fetched. Until then, the score expected of it.
    score: float | None = None
    on_topic: bool | None = None
    allowance: float | None = None
    # From a seed or other find to the page that links here.
    path: list[Hop] = field(default_factory=list)
    # What each kind of evidence adds to the log-odds of the expected score.
    evidence: dict[str, float] = field(default_factory=dict)
    # The keywords and excluded words in the anchor of the first link to it.
    keywords: list[str] = field(default_factory=list)
    shop_reason: ShopReason | None = None
    original: str = ""  # For a copy, the address that was fetched.


def explain(url: str, graph: Graph, selector: LinkSelector, keywords: Keywords) -> Explanation:
    node = graph.numbers.get(url)
    if node is None or node == NONE:
        return Explanation("unknown" if node is None else "out of scope")
    model, step = selector.model, _step(node, graph, selector)
    state = _STATES[graph.nodes["state"][node]]
    if state == "queued" and selector.queue.priorities[node] == ABSENT:
        state = "cut off"
    score, evidence = step.score, {}
    if score is None:
        shares = model.evidence(np.array([node]))[0] * model.weights
        score = float(model.scores(np.array([node]))[0])
        evidence = {name: float(x) for name, x in zip(PRIOR_WEIGHTS, shares, strict=True) if x}
    return Explanation(
        state,
        score,
        None if step.score is None else step.score >= ON_TOPIC,
        step.allowance,
        [_step(page, graph, selector) for page in _path(node, graph, selector)],
        evidence,
        keywords.words_in(model.nodes["anchor"][node]),
        *(_shop_reason(node, graph, selector) if state == "cut off" else (None, "")),
    )


def _shop_reason(node: int, graph: Graph, selector: LinkSelector) -> tuple[ShopReason | None, str]:
    nodes, copies = np.array([node]), selector.shops.copies
    if copies.are_needless(nodes)[0]:
        return "copy", graph.urls[copies.nodes["fetched"][copies.products_of(nodes)[0]]]
    if selector.novelty.are_spent(nodes)[0]:
        return "card" if selector.shops.are_products(nodes)[0] else "repeats", ""
    return None, ""


def _step(node: int, graph: Graph, selector: LinkSelector) -> Hop:
    score = float(graph.nodes["score"][node]) if node in graph.links else None
    allowance = max(float(selector.tunneling.nodes["allowance"][node]), -1)
    return Hop(graph.urls[node], score, allowance)


def _path(node: int, graph: Graph, selector: LinkSelector) -> list[int]:
    """Back along the tunnel that the allowance came by, then by the way each page was found."""
    path, tunnel = [node], selector.tunneling.nodes
    in_tunnel = True
    while not graph.nodes["seed"][node]:
        via = int(tunnel["via"][node])
        in_tunnel = in_tunnel and via != NONE and via not in path
        node = via if in_tunnel else int(graph.nodes["parent"][node])
        if node == NONE:
            break
        # The two ways may cross, and the loop between the crossings explains nothing.
        path = path[: path.index(node) + 1] if node in path else [*path, node]
        in_tunnel &= bool(graph.nodes["score"][node] < ON_TOPIC and not tunnel["start"][node])
    return path[:0:-1]
