"""Hands out one request at a time, as late as possible, and takes in what came of it."""

import time
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import chain

from crawler.download.errors import BadRedirect
from crawler.download.redirects import endless
from crawler.download.responses import location
from crawler.download.robots import RobotsCache, Rules, is_search_api
from crawler.focus import Features, Focus
from crawler.focus.focus import GIVE_UP_AFTER
from crawler.frontier.answers import Answers, blame, passing_trouble, retry_after, wall
from crawler.frontier.hosts import PATIENCE, Hosts, HostsWhere
from crawler.frontier.probes import Prober
from crawler.frontier.queues import RevisitQueue, VisitQueue
from crawler.frontier.sources import SourcePoller
from crawler.frontier.traps import Traps
from crawler.frontier.visit import Fetch, Visit
from crawler.store.focus_state import FocusState
from crawler.store.pages import MISSES_TO_GO, PageState, Result
from crawler.store.writer import BatchWriter, Outcome
from tussah_core.actions.addresses import action_refusal
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of, origin_of, site_of

RETRY_SECONDS = 1


class Frontier:
    def __init__(
        self,
        topic: Topic,
        focus_state: FocusState,
        writer: BatchWriter,
        run: int,
        not_leased: Container[str] | None,
    ) -> None:
        self.budget = 0  # The requests for pages that may still be made.
        seed_sites = {site_of(url) for url in topic.seeds}
        self.hosts = Hosts(topic.crawl.delay, seed_sites)
        self.sources = SourcePoller(topic, focus_state, writer, self.ask)
        # Shops whose listings are being read. Their other pages wait to see what those show.
        self.held: set[str] = set()
        self._topic = topic
        self._in_flight = 0
        self._unstored: Counter[str] = Counter()  # By host: pages whose items are in the pipelines.
        self._asked: set[str] = set()  # The pages of this run.
        self._claimed: set[str] = set()  # Those that components have asked for.
        self._focus_state, self._writer = focus_state, writer
        self._answers = Answers(run, topic.crawl.every_seconds, focus_state.parameters.strip)
        self.prober = Prober(focus_state.parameters, self.ask)
        self._robots, self._traps = RobotsCache(), Traps()
        self._robots_queue, self._urgent = VisitQueue(), VisitQueue()
        # Visits whose origin's robots.txt is on its way, and their hosts, which get no more.
        self._parked: dict[str, list[Visit]] = {}
        self._unready: set[str] = set()
        hosts, closed = self.hosts, () if not_leased is None else not_leased
        self._busy = HostsWhere(lambda h: h in hosts.busy or h in closed or hosts.is_crowded_out(h))
        self._away = HostsWhere(lambda h: h in hosts.away or h in closed or hosts.may_hang(h))
        self._unavailable = HostsWhere(lambda h: h in self._unready or h in self._busy)
        self._only_urgent = HostsWhere(lambda h: h in self.held or h in self._unavailable)
        self._revisits = RevisitQueue(
            seed_sites, HostsWhere(lambda h: h in hosts.away or h in closed or hosts[h].silent)
        )
        self._trails: dict[str, tuple[str, ...]] = {}
        self._read = 0
        self._taken: set[str] = set()
        self._revisits_first = False

    @property
    def _focus(self) -> Focus:
        return self._focus_state.focus

    @property
    def gave_up(self) -> bool:
        """Each run gets its own chance, since the editor may have added better seeds."""
        return self._read >= GIVE_UP_AFTER and self._focus.gave_up

    @property
    def is_busy(self) -> bool:
        return bool(self._in_flight or self._unstored)

    def ask(self, visit: Visit) -> None:
        """Make a visit as soon as its host is free."""
        self._queue_for(visit).add(visit)

    def claim(self, url: str) -> bool:
        """Leave a page to a component's own request. False if this run has asked for it already."""
        if url in self._asked or url in self._claimed:
            return False
        self._claimed.add(url)
        return True

    def begin_round(self) -> None:
        """Pages that were fetched in this run may be due again."""
        self._asked.clear()
        self._focus_state.done_by_others.clear()

    def revisit(self, state: PageState, *, urgent: bool = False) -> None:
        (self._urgent if urgent else self._revisits).add(Visit(state.url, before=state))

    def next(self) -> Visit | None:
        now = time.time()
        self.hosts.wake(now)
        while self.budget > 0 and (visit := self._candidate(now)):
            if self._may_go(visit, now):
                self.hosts.start(visit.host, now)
                self._in_flight += 1
                if visit.purpose == "page":
                    self.budget -= 1
                    self._asked.add(visit.url)
                return visit
        return None

    def next_alarm(self) -> float | None:
        """When a host or a retry next becomes ready."""
        waiting = (self.hosts, self._robots_queue, self._urgent)
        return min(filter(None, (each.next_alarm() for each in waiting)), default=None)

    def waiting_hosts(self) -> set[str]:
        lines = (line.hosts() for line in (self._robots_queue, self._urgent, self._revisits))
        hosts = set(chain(*lines, () if self.gave_up else self._focus.waiting_hosts()))
        return hosts - self.hosts.blocked

    def working_hosts(self) -> set[str]:
        return self.waiting_hosts().union(
            self.held, self._unready, self._unstored, self.hosts.active()
        )

    def given_up(self) -> set[str]:
        """The hosts that still have requests waiting, and that the crawl will not wait for."""
        return self.waiting_hosts() & self.hosts.away

    def has_urgent(self, host: str) -> bool:
        return host in self._urgent or host in self._unready or not self.is_quiet(host)

    def is_quiet(self, host: str) -> bool:
        return not (self.hosts[host].active or host in self._unstored)

    def has_requests(self) -> bool:
        """Whether there is anything to ask of a host that is worth waiting for."""
        if self.sources.backlog or self.held.union(self._robots_queue.hosts()) - self.hosts.away:
            return True
        return bool(self.waiting_hosts() - self.hosts.away - self._unready)

    def finish(self, fetch: Fetch) -> Outcome | None:
        """Learn from a fetch. For a page, returns what to store. Call `stored` when it is."""
        visit, trouble = fetch.visit, passing_trouble(fetch)
        self._free_host(fetch, trouble or wall(fetch))
        if fetch.may_retry:
            when = fetch.ended + RETRY_SECONDS * 2**visit.failures
            self._queue_for(visit).add_at(replace(visit, failures=visit.failures + 1), when)
        if visit.purpose == "page":
            outcome = self._finish_page(fetch)
            self._unstored[host_of(visit.url)] += 1
            return outcome
        if visit.purpose == "robots" and not fetch.may_retry:
            self._finish_robots(fetch, trouble)
        elif visit.purpose == "probe":
            self.prober.finish(fetch)
        elif visit.purpose not in ("custom", "robots"):
            self.sources.finish(fetch)
        return None

    def stored(self, outcome: Outcome) -> None:
        url = outcome.state.url
        self._unstored -= Counter([host_of(url)])
        if self._focus_state.parameters.strip(url) != url:  # It was on its way as that was learned.
            self.prober.changed.add(host_of(url))

    def hand_over(self, fetch: Fetch) -> None:
        """A middleware has put another request in this one's place."""
        self._free_host(fetch, None)
        self.budget += fetch.visit.purpose == "page" and not fetch.reached_host

    def _free_host(self, fetch: Fetch, cause: Message | None) -> None:
        host = fetch.visit.host
        self._in_flight -= 1
        if not fetch.reached_host:
            self.hosts.spared(host, fetch.ended)
        elif cause:
            self.hosts.failed(
                host,
                fetch.ended,
                cause,
                blame(fetch),
                retry_after(fetch),
                silent=not fetch.response,
            )
        else:
            self.hosts.answered(host, fetch.ended)
            # Some firewalls redirect to a waiting room.
            if fetch.response and location(fetch.response) and (wait := retry_after(fetch)):
                self.hosts.ask_for_rest(host, fetch.ended + wait, fetch.ended)

    def disallows(self, url: str) -> bool:
        """Whether a robots.txt that has been read forbids something that a page's script wants."""
        rules = self._robots.get(origin_of(url), time.time())
        return bool(rules and rules.refuses(url))

    def release(self) -> None:
        """Put back the links that were chosen but never asked for."""
        for url in self._taken:
            self._focus.give_back(url)
        self._taken.clear()

    def _candidate(self, now: float) -> Visit | None:
        if visit := self._robots_queue.take(self._busy, now):
            return visit
        if visit := self._urgent.take(self._unavailable, now):
            return visit
        # Revisits and new pages take turns, so that neither starves the other of the budget.
        self._revisits_first = not self._revisits_first
        if self._revisits_first and (visit := self._revisits.take(self._only_urgent, now)):
            return visit
        if not self.gave_up and (url := self._focus.take(self._only_urgent, self._away)):
            self._taken.add(url)
            return Visit(url, trail=self._trails.pop(url, ()))
        return self._revisits.take(self._only_urgent, now)

    def _may_go(self, visit: Visit, now: float) -> bool:
        if visit.purpose == "robots" or is_search_api(self._topic, visit.url):
            return True
        claimed = visit.url in self._claimed and not visit.request
        if visit.purpose == "page" and (claimed or visit.url in self._focus_state.done_by_others):
            self._taken.discard(visit.url)
            return False
        if visit.is_listing and visit.host not in self.held:  # Its shop could not wait for it.
            return False
        if visit.purpose == "page" and self._has_another_address(visit, now):
            return False
        origin = origin_of(visit.address or visit.url)
        if not (rules := self._robots.get(origin, now)):
            if origin not in self._parked:
                self._robots_queue.add(Visit(f"{origin}/robots.txt", "robots", about=origin))
            self._parked.setdefault(origin, []).append(visit)
            self._unready.add(visit.host)
        elif visit.purpose == "custom":
            return True  # The download handler refuses it if need be, so that its errback is told.
        elif cause := rules.refuses(visit.address or visit.url) or action_refusal(visit.url):
            self._drop(visit, "refused", cause, now)
        elif cause := self._trap(visit):
            self._drop(visit, "trap", cause, now)
        else:
            return True
        return False

    def _has_another_address(self, visit: Visit, now: float) -> bool:
        """One with noise in it is taken to redirect to the one without, and is not asked for."""
        address = self._focus_state.parameters.address_of(visit.url)
        if visit.request or address == visit.url:
            return False
        self._taken.discard(visit.url)
        self._writer.add(self._answers.without_page(visit, "redirect", address, now, MISSES_TO_GO))
        self._redirect(visit, address)
        return True

    def _trap(self, visit: Visit) -> Message | None:
        if cause := endless(visit.trail, visit.url):
            return cause
        if visit.purpose != "page" or (visit.before and visit.before.digest is not None):
            return None
        return self._traps.refusal(visit.url, in_shop=self._focus.is_in_shop(visit.url))

    def _drop(self, visit: Visit, result: Result, cause: Message, now: float) -> None:
        if visit.purpose == "page":
            self._taken.discard(visit.url)
            self._focus.done(visit.url)
            self._writer.add(self._answers.without_page(visit, result, cause, now))
        elif visit.purpose != "probe":
            self.sources.failed(visit, cause)

    def _queue_for(self, visit: Visit) -> VisitQueue:
        return self._robots_queue if visit.purpose == "robots" else self._urgent

    def _finish_robots(self, fetch: Fetch, trouble: Message | None) -> None:
        origin, now = fetch.visit.about, fetch.ended
        host = host_of(f"{origin}/")
        parked = self._parked.pop(origin)
        self._unready.discard(host)
        if trouble:
            # RFC 9309: while robots.txt cannot be had, nothing may be fetched.
            self.hosts[host].trouble = cause = Message("fetch.robots", cause=trouble)
            self.hosts.rest(host, now + 5 * PATIENCE + self.hosts.delay, now)
            for visit in parked:
                self._drop(visit, "error", cause, now)
            return
        if fetch.reached_host and fetch.error and not isinstance(fetch.error, BadRedirect):
            rules = Rules(refusal=Message("fetch.robots", cause=fetch.error.message))
        else:  # If a middleware kept the file from us, the download handler will read it.
            rules = Rules.of(fetch.response) if fetch.response else Rules()
        self._robots.put(origin, rules, now)
        self.hosts[host].crawl_delay = max(self.hosts[host].crawl_delay, rules.crawl_delay)
        self.hosts.review(host, now)
        for visit in parked:
            self._urgent.add(visit)
        self.sources.offer(origin, rules.sitemaps)

    def _finish_page(self, fetch: Fetch) -> Outcome:
        visit, outcome = fetch.visit, self._answers.outcome(fetch)
        state, analysis = outcome.state, outcome.analysis
        self._taken.discard(visit.url)
        if analysis:
            self._read += 1
            features = Features.from_bytes(analysis.features)
            is_new = self._traps.is_new(visit.url, analysis.kind, analysis.digest, analysis.shape)
            if not visit.before or visit.before.digest is None:
                self._traps.learn(visit.url, is_new, self._new_links(visit, features))
            verdict = self._focus_state.observe(visit.url, features, analysis.kind)
            state.score, state.on_topic = verdict.score, verdict.on_topic
            self.prober.observe(visit.url, analysis, features.urls)
            if state.on_topic:
                self.sources.offer(visit.url, analysis.feeds, remember=True)
        elif state.outcome == "redirect" and state.detail:
            self._redirect(visit, state.detail)
        elif state.digest is None:
            self._focus.done(visit.url)
            if state.outcome == "wall":
                self._traps.learn(visit.url, False, ())
        if state.outcome == "ok":
            self._answers.plan(visit, state)
            self.prober.compare(visit, state, analysis)
        return outcome

    def _new_links(self, visit: Visit, features: Features) -> Iterator[str]:
        """Those that may be followed. A share button links somewhere new from every page."""
        for url in features.urls:
            own = host_of(url) == visit.host or "?" not in url
            if own and not (
                url in self._focus or self._focus_state.refusal(url) or self.disallows(url)
            ):
                yield url

    def _redirect(self, visit: Visit, target: str) -> None:
        trail = (*visit.trail, visit.url)
        self._focus.redirected(visit.url, target)
        rules = self._robots.get(origin_of(target), time.time())
        self.sources.redirected(visit.url, target, rules.sitemaps if rules else ())
        if target in trail:
            # Sent back to where it began, now with a cookie.
            self.ask(Visit(target, before=self._focus_state.page(target), trail=trail))
        elif visit.is_move or (visit.before and visit.before.digest is not None):
            self._follow_move(target, trail)
        else:
            self._trails[target] = trail

    def _follow_move(self, target: str, trail: tuple[str, ...]) -> None:
        """Only the target can say whether the page has moved or gone, so it need not compete."""
        before = self._focus_state.page(target)
        sent_here = before and before.outcome == "redirect" and before.detail in trail
        if (target not in self._asked or sent_here) and not self._focus_state.refusal(target):
            self._asked.add(target)
            self._focus.reserve(target)
            self._taken.add(target)
            self.ask(Visit(target, before=before, trail=trail, is_move=True))
