"""Finds out whether a token in an address names the page, or only the visit.

`?sid=5f3a…` is a session on one site and a product on the next, so the page is asked for again
without it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from crawler.analysis.results import PageAnalysis
from crawler.frontier.answers import passing_trouble
from crawler.frontier.visit import Fetch, Visit
from crawler.store.parameters import Parameters
from tussah_core.urls import host_of, parameters_of, without_parameters

_PROOFS = 2  # One page may be what the site shows when it is given no id.
_TOKEN = re.compile(r"(?=.*\d).{6,}|(?=.*[a-z][A-Z])[\w-]{8,}")


class Prober:
    def __init__(self, parameters: Parameters, ask: Callable[[Visit], None]) -> None:
        self._parameters, self._ask = parameters, ask
        self._gists: dict[tuple[str, str], set[int]] = {}  # Of the pages that were probed.
        self._proofs: Counter[tuple[str, str]] = Counter()
        self.changed: set[str] = set()  # Hosts that may have pages stored under noisy addresses.

    def observe(self, url: str, analysis: PageAnalysis) -> None:
        host = host_of(url)
        for name in _telling_apart(analysis, host):
            if not self._parameters.is_decided(host, name):
                self._parameters.decide(host, name, is_noise=False)
        for name, value in parameters_of(url).items() if analysis.gist else ():
            if _TOKEN.fullmatch(value) and not self._parameters.is_decided(host, name):
                tried = self._gists.setdefault((host, name), set())
                if len(tried) < _PROOFS and analysis.gist not in tried:
                    tried.add(analysis.gist)
                    bare = without_parameters(url, [name])
                    self._ask(Visit(bare, "probe", about=name, gist=analysis.gist))

    def finish(self, fetch: Fetch) -> None:
        visit = fetch.visit
        host, name = host_of(visit.trail[0] if visit.trail else visit.url), visit.about
        if self._parameters.is_decided(host, name) or passing_trouble(fetch):
            return
        if not fetch.analysis or fetch.analysis.gist != visit.gist:
            self._parameters.decide(host, name, is_noise=False)
            return
        self._proofs[host, name] += 1
        if self._proofs[host, name] == _PROOFS:
            self._parameters.decide(host, name, is_noise=True)
            self.changed.add(host)


def _telling_apart(analysis: PageAnalysis, host: str) -> Iterator[str]:
    """The tokens that alone make a page's cards or variants lead to different things."""
    shown = [(each.url, each.digest) for each in analysis.sightings]
    seen: dict[tuple[str, str], int] = {}
    for url, digest in shown + [(url, n) for n, url in enumerate(analysis.variant_urls)]:
        for name, value in parameters_of(url).items() if host_of(url) == host else ():
            rest = name, without_parameters(url, [name])
            if _TOKEN.fullmatch(value) and seen.setdefault(rest, digest) != digest:
                yield name
