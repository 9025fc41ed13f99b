"""The engines that search is compared with, each set up for the same job."""

import json
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import tantivy
from tantivy import Occur, Query

from benchmarks.search_data import ANALYZER, FACETS, HITS, PRICE_MAX, PRICE_MIN, Product
from index.search.searcher import FACET_VALUES
from index.search.terms import all_units, pairs


def _tokens(text: str) -> tuple[list[str], list[str]]:
    sequence = all_units(ANALYZER.written_words(text))
    return sequence, pairs(sequence)


class Tantivy:
    """Given Tussah's tokens. It does no relaxing, spelling correction or highlighting."""

    def __init__(self, folder: Path, products: Sequence[Product]) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("tokens", tokenizer_name="whitespace", index_option="freq")
        builder.add_bytes_field("record", stored=True)
        builder.add_float_field("price", indexed=True, fast=True)
        for name in FACETS:
            builder.add_text_field(name, fast=True, tokenizer_name="raw")
        self._schema = builder.build()
        folder.mkdir()
        index = tantivy.Index(self._schema, str(folder))
        writer = index.writer(heap_size=1_000_000_000, num_threads=1)
        for product in products:
            sequence, together = _tokens(product["name"])
            document = tantivy.Document(tokens=" ".join(sequence + together))
            document.add_bytes("record", json.dumps(product).encode())
            if product.get("price") is not None:
                document.add_float("price", product["price"])
            for name in FACETS:
                if product.get(name):
                    document.add_text(name, product[name])
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, text: str, least: float = 0, faceted: bool = True) -> tuple[int, list[Any]]:
        """`least` is the part of the query's units that a match must have."""
        sequence, together = (
            [(Occur.Should, Query.term_query(self._schema, "tokens", t, "freq")) for t in set(ts)]
            for ts in _tokens(text)
        )
        words = Query.boolean_query(sequence, max(1, round(least * len(sequence))))
        clauses = [(Occur.Must, words), *together]
        if faceted:
            kind = tantivy.FieldType.Float
            price = Query.range_query(self._schema, "price", kind, 1.0 * PRICE_MIN, 1.0 * PRICE_MAX)
            clauses.append((Occur.Must, Query.const_score_query(price, 0)))
        query = Query.boolean_query(clauses)
        found: Any = self._searcher.search(query, HITS)
        if faceted:
            counts = {name: {"terms": {"field": name, "size": FACET_VALUES}} for name in FACETS}
            self._searcher.aggregate(query, counts)
        hits = [json.loads(self._searcher.doc(place)["record"][0]) for _, place in found.hits]
        return found.count, hits


class Client:
    """JSON over one kept-alive connection to a server on this machine."""

    def __init__(self, port: int, pid: int) -> None:
        self.port, self.pid = port, pid
        self._connection = HTTPConnection("127.0.0.1", port, timeout=600)

    def ask(self, method: str, path: str, body: Any = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        for last_try in (False, True):
            try:
                self._connection.request(method, path, data, {"Content-Type": "application/json"})
                response = self._connection.getresponse()
                break
            except ConnectionError:  # The server closed it while it was idle.
                self._connection.close()
                if last_try:
                    raise
        answer = json.loads(response.read())
        if response.status >= 400:
            raise RuntimeError(f"{path}: {answer}")
        return answer

    def close(self) -> None:
        self._connection.close()


@contextmanager
def serving(command: Sequence[str], folder: Path) -> Iterator[Client]:
    """Run a server on a free loopback port, which replaces {port} in its command."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    filled = [part.replace("{port}", str(port)) for part in command]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(filled, cwd=folder, stdout=quiet, stderr=quiet) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            else:
                raise RuntimeError(f"{filled[0]} exited with {server.returncode}.")
            with closing(Client(port, server.pid)) as client:
                yield client
        finally:
            server.terminate()


class Meilisearch:
    def __init__(self, client: Client, products: Sequence[Product]) -> None:
        self.client = client
        settings = {
            "searchableAttributes": ["name"],
            "filterableAttributes": ["price", *FACETS],
            "faceting": {"maxValuesPerFacet": FACET_VALUES, "sortFacetValuesBy": {"*": "count"}},
        }
        self._finish(client.ask("PATCH", "/indexes/bench/settings", settings))
        self._finish(client.ask("POST", "/indexes/bench/documents?primaryKey=id", products))

    def _finish(self, task: Any) -> None:
        while (state := self.client.ask("GET", f"/tasks/{task['taskUid']}"))["finishedAt"] is None:
            time.sleep(0.1)
        if state["error"]:
            raise RuntimeError(state["error"])

    def request(self, text: str, faceted: bool = True) -> tuple[str, str, Any]:
        body = {"q": text, "limit": HITS, "attributesToHighlight": ["name"]}
        if faceted:
            body |= {"facets": FACETS, "filter": f"price {PRICE_MIN} TO {PRICE_MAX}"}
        return "POST", "/indexes/bench/search", body

    def search(self, text: str, faceted: bool = True) -> tuple[int, list[Any]]:
        answer = self.client.ask(*self.request(text, faceted))
        return answer["estimatedTotalHits"], answer["hits"]


@contextmanager
def meilisearch(program: str, folder: Path, products: Sequence[Product]) -> Iterator[Meilisearch]:
    folder.mkdir()
    command = [program, "--http-addr", "127.0.0.1:{port}", "--no-analytics", "--log-level", "OFF"]
    with serving(command, folder) as client:
        yield Meilisearch(client, products)
