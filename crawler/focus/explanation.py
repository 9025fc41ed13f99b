"""Why a URL was fetched, or was not."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np

from crawler.focus.classifier import ON_TOPIC, Classifier
from crawler.focus.features import ANCHOR_TERMS, Features
from crawler.focus.graph import NONE, Graph, UrlState
from crawler.focus.links import PRIOR_WEIGHTS
from crawler.focus.queue import ABSENT
from crawler.focus.selector import SWEEP, LinkSelector
from crawler.focus.table import Array, Table, pack, unpack
from crawler.focus.terms import TermCutter
from index.record import Kind
from tussah_core.topic.schema import Topic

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


def conclusions(graph: Graph, selector: LinkSelector, classifier: Classifier) -> dict[str, Array]:
    """All that an `Explainer` needs, so that it has nothing to learn again."""
    table = Table(
        state=np.int8,
        seed=np.bool_,
        parent=np.int32,
        score=np.float32,  # Of the page, or else the one expected of it.
        allowance=np.float32,
        via=np.int32,
        start=np.bool_,
        is_read=np.bool_,
        is_cut_off=np.bool_,
        shop_reason=np.int8,  # Its place in `ShopReason`, from 1.
        original=np.int32,
        anchor=(np.int32, ANCHOR_TERMS),
        evidence=(np.float32, len(PRIOR_WEIGHTS)),
    )
    model, copies = selector.model, selector.shops.copies
    table.append(
        len(graph.urls),
        **{name: graph.nodes[name] for name in ("state", "seed", "parent", "score")},
        **{name: selector.tunneling.nodes[name] for name in ("allowance", "via", "start")},
        anchor=model.nodes["anchor"],
    )
    table["is_read"][list(graph.links)] = True
    unread = np.flatnonzero(~table["is_read"])
    for start in range(0, len(unread), SWEEP):
        nodes = unread[start : start + SWEEP]
        table["score"][nodes] = model.scores(nodes)
        table["evidence"][nodes] = model.evidence(nodes) * model.weights
        cut = nodes[
            graph.having(UrlState.NEW)[nodes] & (selector.queue.priorities[nodes] == ABSENT)
        ]
        spent = selector.novelty.are_spent(cut)
        reasons = [copies.are_needless(cut), spent & selector.shops.are_products(cut), spent]
        table["is_cut_off"][cut], table["shop_reason"][cut] = True, np.select(reasons, [1, 2, 3])
        table["original"][cut] = copies.nodes["fetched"][copies.products_of(cut)]
    return {
        "conclusions": table.rows,
        "urls": pack(graph.urls),
        "refused": pack([url for url, number in graph.numbers.items() if number == NONE]),
        **classifier.lessons(),
    }


class Explainer:
    def __init__(self, topic: Topic, arrays: Mapping[str, Array]) -> None:
        """`arrays` hold a crawl's `conclusions`."""
        self._nodes = arrays["conclusions"]
        self.urls = unpack(arrays["urls"]) + unpack(arrays["refused"])  # All that were met.
        self._classifier = Classifier(topic, TermCutter(topic))
        self._classifier.recall(arrays)

    def terms(self, features: Features, kind: Kind | None, url: str) -> list[tuple[str, float]]:
        return self._classifier.terms(features, kind, url)

    def explain(self, url: str) -> Explanation:
        if url not in self.urls:
            return Explanation("unknown")
        if (node := self.urls.index(url)) >= len(self._nodes):
            return Explanation("out of scope")
        row, hop = self._nodes[node], self._hop(node)
        reason = (None, *get_args(ShopReason))[row["shop_reason"]]
        return Explanation(
            "cut off" if row["is_cut_off"] else _STATES[row["state"]],
            float(row["score"]),
            None if hop.score is None else hop.score >= ON_TOPIC,
            hop.allowance,
            [self._hop(page) for page in self._path(node)],
            {name: float(x) for name, x in zip(PRIOR_WEIGHTS, row["evidence"], strict=True) if x},
            self._classifier.keywords.words_in(row["anchor"]),
            reason,
            self.urls[row["original"]] if reason == "copy" else "",
        )

    def _hop(self, node: int) -> Hop:
        row = self._nodes[node]
        score = float(row["score"]) if row["is_read"] else None
        return Hop(self.urls[node], score, max(float(row["allowance"]), -1))

    def _path(self, node: int) -> list[int]:
        """Back along the tunnel that the allowance came by, then by the way each page was found."""
        path, nodes = [node], self._nodes
        in_tunnel = True
        while not nodes["seed"][node]:
            via = int(nodes["via"][node])
            in_tunnel = in_tunnel and via != NONE and via not in path
            node = via if in_tunnel else int(nodes["parent"][node])
            if node == NONE:
                break
            # The two ways may cross, and the loop between the crossings explains nothing.
            path = path[: path.index(node) + 1] if node in path else [*path, node]
            in_tunnel &= (self._hop(node).score or 0) < ON_TOPIC and not nodes["start"][node]
        return path[:0:-1]
