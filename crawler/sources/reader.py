"""Picks the reader for a source's answer. This runs in a sandboxed process."""

from crawler.analysis.results import RawPage
from crawler.sources.engines import read_results, read_target
from crawler.sources.forms import fill_search_form
from crawler.sources.found import Found
from crawler.sources.lists import read_list


class SourceReader:
    def __init__(self, queries: list[str]) -> None:
        self._queries = queries

    def __call__(self, purpose: str, raw: RawPage, query: str) -> list[Found]:
        if purpose == "form":
            return fill_search_form(raw, [query] if query else self._queries)
        if purpose == "engine":
            return read_results(raw, query)
        return read_target(raw) if purpose == "result" else read_list(raw)
