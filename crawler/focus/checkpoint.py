"""A crawl's state as one file of plain arrays, so that a restart need not replay every page."""

import json
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from crawler.focus.classifier import Classifier
from crawler.focus.explanation import Explainer, conclusions
from crawler.focus.graph import NO_NODES, NONE, Graph, UrlState
from crawler.focus.selector import LinkSelector
from crawler.focus.table import Table, pack, unpack
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of

_DAMAGED = OSError, ValueError, KeyError, EOFError, BadZipFile


class Checkpoint:
    """Holds what was observed, which a crawl learns from again, and what explains its choices."""

    def __init__(
        self, topic: Topic, graph: Graph, classifier: Classifier, selector: LinkSelector
    ) -> None:
        self._graph, self._classifier, self._selector = graph, classifier, selector
        self._tables: dict[str, Table] = {
            "nodes": graph.nodes,
            "pages": classifier.pages,
            "mentions": classifier.keywords.mentions,
            "evidence": selector.model.nodes,
            "trials": selector.model.trials,
            "shops": selector.shops.nodes,
            "copies": selector.shops.copies.nodes,
            "allowances": selector.tunneling.nodes,
        }
        layouts = [str(table.rows.dtype) for table in self._tables.values()]
        words = topic.keywords, topic.exclude, topic.synonyms, topic.dictionary
        limits = topic.scope.model_dump(), topic.crawl.tunneling, topic.crawl.tunnel_steps
        self._signature = [json.dumps([words, limits, layouts])]

    def write(self, path: Path) -> None:
        graph = self._graph
        arrays = {name: table.rows for name, table in self._tables.items()} | {
            "signature": pack(self._signature),
            "judged": pack(list(self._classifier.rows)),
            "sources": np.array(list(graph.links), np.int32),
            "ends": np.cumsum([0, *map(len, graph.links.values())]),
            "targets": np.concatenate([NO_NODES, *graph.links.values()]),
        }
        arrays |= conclusions(graph, self._selector, self._classifier)
        partial = path.with_name(f"{path.name}.partial")
        with partial.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        partial.replace(path)

    def read(self, path: Path) -> bool:
        """Fill a new crawl's parts, unless the file is missing, damaged or for other settings."""
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                if unpack(archive["signature"]) != self._signature:
                    return False
                arrays = dict(archive)
        except _DAMAGED:
            return False
        for name, table in self._tables.items():
            table.restore(arrays[name])
        graph, ends = self._graph, arrays["ends"].tolist()
        graph.urls = unpack(arrays["urls"])
        graph.numbers = {url: number for number, url in enumerate(graph.urls)}
        graph.numbers.update(dict.fromkeys(unpack(arrays["refused"]), NONE))
        for place, source in enumerate(arrays["sources"].tolist()):
            graph.links[source] = arrays["targets"][ends[place] : ends[place + 1]]
        graph.nodes["state"][graph.having(UrlState.TAKEN)] = UrlState.NEW
        self._classifier.rows = {url: row for row, url in enumerate(unpack(arrays["judged"]))}
        self._selector.shops.restore()
        self._selector.queue.extend(list(map(host_of, graph.urls)))
        return True


def read_explainer(path: Path, topic: Topic) -> Explainer | None:
    """Reads only its own part of a checkpoint. None if the file is missing or damaged."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            return Explainer(topic, archive)
    except _DAMAGED:
        return None
