"""Finds out whether a parameter in an address names the page, or only the visit.

`?sid=5f3a…` is a session on one site and a product on the next, so the page is asked for again
without it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from crawler.analysis.results import PageAnalysis
from crawler.frontier.trouble import passing_trouble
from crawler.frontier.visit import Fetch, Visit
from crawler.store.pages import PageState
from crawler.store.parameters import Parameters
from tussah_core.urls import host_of, parameters_of, without_parameters

# The pages that must do without a parameter. One might be what the site shows when given no id.
_PROOFS = 2
_TOKEN = re.compile(r"(?=.*\d).{6,}|(?=.*[a-z][A-Z])[\w-]{8,}")


class _Met(NamedTuple):
    url: str
    is_new: bool
    gist: int


class Prober:
    def __init__(self, parameters: Parameters, ask: Callable[[Visit], None]) -> None:
        self._parameters, self._ask = parameters, ask
        # By host and name: the gists of the pages that were probed, and the choices on each.
        self._probed: dict[tuple[str, str], dict[int, set[str]]] = {}
        self._proofs: Counter[tuple[str, str]] = Counter()
        self._met: dict[tuple[str, int], _Met] = {}  # Products, by their path and content.
        self._tried: dict[str, set[str]] = {}  # Their bare addresses, and what those lack.
        self._telling: set[tuple[str, str]] = set()
        self.changed: set[str] = set()  # Hosts that may have pages stored under noisy addresses.

    def observe(self, url: str, analysis: PageAnalysis, links: list[str]) -> None:
        """Try the tokens in a page's address, for its whole host."""
        host = host_of(url)
        for name, value in _telling_apart(analysis, host):
            self._telling.add((host, name))
            if _TOKEN.fullmatch(value) and not self._parameters.is_decided(host, name):
                self._parameters.decide(host, name, is_noise=False)
        for name, value in parameters_of(url).items() if analysis.gist else ():
            if _TOKEN.fullmatch(value) and not self._parameters.is_decided(host, name):
                probed = self._probed.setdefault((host, name), {})
                if len(probed) == _PROOFS or analysis.gist in probed:
                    continue
                # A category's id may mean nothing on a product. But a menu repeats its values.
                choices = _choices(links, name)
                if any(len(choices & earlier) > 1 for earlier in probed.values()):
                    self._parameters.decide(host, name, is_noise=False)
                    continue
                probed[analysis.gist] = choices
                bare = without_parameters(url, [name])
                self._ask(Visit(bare, "probe", about=name, gist=analysis.gist))

    def compare(self, visit: Visit, state: PageState, analysis: PageAnalysis | None) -> None:
        """Try whatever sets a stored product's address apart from a new one of the same product.

        That holds for this product alone, since `p=2` may also turn the pages of a listing.
        """
        if state.kind != "product" or "?" not in visit.url:
            return
        this = _Met(visit.url, visit.before is None, analysis.gist if analysis else 0)
        for content in filter(None, [this.gist, state.digest]):  # A 304 has no gist.
            other = self._met.setdefault((visit.url.partition("?")[0], content), this)
            if other.is_new == this.is_new:
                continue
            differences = parameters_of(this.url).items() ^ parameters_of(other.url).items()
            names = {name for name, _ in differences}
            bare = without_parameters(this.url, names)
            tells = any((visit.host, name) in self._telling for name in names)
            if not tells and bare not in self._tried and self._parameters.strip(this.url) != bare:
                self._tried[bare] = names
                self._ask(Visit(bare, "probe", gist=this.gist or other.gist))

    def finish(self, fetch: Fetch) -> None:
        if passing_trouble(fetch):
            return
        visit = fetch.visit
        bare = visit.trail[0] if visit.trail else visit.url
        host, name = host_of(bare), visit.about
        is_same = fetch.analysis is not None and fetch.analysis.gist == visit.gist
        if not name:
            for lacking in self._tried[bare] if is_same else ():
                self._parameters.decide(bare, lacking, is_noise=True)
                self.changed.add(host)
        elif not self._parameters.is_decided(host, name):
            self._proofs[host, name] += is_same
            if not is_same or self._proofs[host, name] == _PROOFS:
                self._parameters.decide(host, name, is_noise=is_same)
                self.changed.add(host)


def _choices(links: list[str], name: str) -> set[str]:
    """The links that differ from another only in this parameter."""
    rests = {url: without_parameters(url, [name]) for url in links if name in parameters_of(url)}
    counts = Counter(rests.values())
    return {url for url, rest in rests.items() if counts[rest] > 1}


def _telling_apart(analysis: PageAnalysis, host: str) -> Iterator[tuple[str, str]]:
    """The parameters that alone make a page's cards or variants lead to different things."""
    shown = [(each.url, each.digest) for each in analysis.sightings]
    seen: dict[tuple[str, str], int] = {}
    for url, digest in shown + [(url, n) for n, url in enumerate(analysis.variant_urls)]:
        for name, value in parameters_of(url).items() if host_of(url) == host else ():
            if seen.setdefault((name, without_parameters(url, [name])), digest) != digest:
                yield name, value
