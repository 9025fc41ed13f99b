"""Hands out one request at a time, as late as possible, and takes in what came of it."""

import time
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import chain

from crawler.download.redirects import endless
from crawler.download.robots import is_search_api
from crawler.focus import Features, Focus
from crawler.focus.focus import GIVE_UP_AFTER
from crawler.frontier.answers import Answers
from crawler.frontier.asked import AskedPages
from crawler.frontier.hosts import Hosts, HostsWhere
from crawler.frontier.moves import Moves
from crawler.frontier.probes import Prober
from crawler.frontier.queues import RevisitQueue, VisitQueue
from crawler.frontier.robots import RobotsGate
from crawler.frontier.sources import SourcePoller
from crawler.frontier.traps import Traps
from crawler.frontier.trouble import free_host, passing_trouble, wall
from crawler.frontier.visit import Fetch, Visit
from crawler.store.focus_state import FocusState
from crawler.store.pages import MISSES_TO_GO, PageState, Result
from crawler.store.writer import BatchWriter, Outcome
from tussah_core.actions.addresses import action_refusal
from tussah_core.messages import Message
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of, site_of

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
        self.asked, self._robots = AskedPages(), RobotsGate(self.hosts)
        self._topic = topic
        self._in_flight = 0
        self._unstored: Counter[str] = Counter()  # By host: pages whose items are in the pipelines.
        self._focus_state, self._writer = focus_state, writer
        self._answers = Answers(run, topic.crawl.every_seconds, focus_state.parameters.strip)
        self.prober = Prober(focus_state.parameters, self.ask)
        self._traps, self._urgent = Traps(), VisitQueue()
        self._moves = Moves(focus_state, self.asked, self.ask)
        hosts, closed = self.hosts, () if not_leased is None else not_leased
        self._busy = HostsWhere(lambda h: h in hosts.busy or h in closed or hosts.is_crowded_out(h))
        self._away = HostsWhere(lambda h: h in hosts.away or h in closed or hosts.may_hang(h))
        self._unavailable = HostsWhere(lambda h: h in self._robots.unready or h in self._busy)
        self._only_urgent = HostsWhere(lambda h: h in self.held or h in self._unavailable)
        self._revisits = RevisitQueue(
            seed_sites, HostsWhere(lambda h: h in hosts.away or h in closed or hosts[h].silent)
        )
        self._read = 0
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

    def begin_round(self) -> None:
        """Pages that were fetched in this run may be due again."""
        self.asked.sent.clear()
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
                    self.asked.sent.add(visit.url)
                return visit
        return None

    def next_alarm(self) -> float | None:
        """When a host or a retry next becomes ready."""
        waiting = (self.hosts, self._robots.queue, self._urgent)
        return min(filter(None, (each.next_alarm() for each in waiting)), default=None)

    def waiting_hosts(self) -> set[str]:
        queued = (queue.hosts() for queue in (self._robots.queue, self._urgent, self._revisits))
        hosts = set(chain(*queued, () if self.gave_up else self._focus.waiting_hosts()))
        return hosts - self.hosts.blocked

    def working_hosts(self) -> set[str]:
        return self.waiting_hosts().union(
            self.held, self._robots.unready, self._unstored, self.hosts.active()
        )

    def given_up(self) -> set[str]:
        """The hosts that still have requests waiting, and that the crawl will not wait for."""
        return self.waiting_hosts() & self.hosts.away

    def has_urgent(self, host: str) -> bool:
        return host in self._urgent or host in self._robots.unready or not self.is_quiet(host)

    def is_quiet(self, host: str) -> bool:
        return not (self.hosts[host].active or host in self._unstored)

    def has_requests(self) -> bool:
        """Whether there is anything to ask of a host that is worth waiting for."""
        if self.sources.backlog or self.held.union(self._robots.queue.hosts()) - self.hosts.away:
            return True
        return bool(self.waiting_hosts() - self.hosts.away - self._robots.unready)

    def finish(self, fetch: Fetch) -> Outcome | None:
        """Learn from a fetch. For a page, returns what to store. Call `stored` when it is."""
        visit, trouble = fetch.visit, passing_trouble(fetch)
        self._in_flight -= 1
        free_host(self.hosts, fetch, trouble or wall(fetch))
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
        # A parameter of its address may have turned out to be noise while it was being fetched.
        if self._focus_state.parameters.strip(url) != url:
            self.prober.changed.add(host_of(url))

    def hand_over(self, fetch: Fetch) -> None:
        """A middleware has put another request in this one's place."""
        self._in_flight -= 1
        free_host(self.hosts, fetch, None)
        self.budget += fetch.visit.purpose == "page" and not fetch.reached_host

    def release(self) -> None:
        """Put back the links that were chosen but never asked for."""
        for url in self.asked.taken:
            self._focus.give_back(url)
        self.asked.taken.clear()

    def _candidate(self, now: float) -> Visit | None:
        if visit := self._robots.queue.take(self._busy, now):
            return visit
        if visit := self._urgent.take(self._unavailable, now):
            return visit
        # Revisits and new pages take turns, so that neither starves the other of the budget.
        self._revisits_first = not self._revisits_first
        if self._revisits_first and (visit := self._revisits.take(self._only_urgent, now)):
            return visit
        if not self.gave_up and (url := self._focus.take(self._only_urgent, self._away)):
            self.asked.taken.add(url)
            return Visit(url, trail=self._moves.pop_trail(url))
        return self._revisits.take(self._only_urgent, now)

    def _may_go(self, visit: Visit, now: float) -> bool:
        if visit.purpose == "robots" or is_search_api(self._topic, visit.url):
            return True
        claimed = visit.url in self.asked.claimed and not visit.request
        if visit.purpose == "page" and (claimed or visit.url in self._focus_state.done_by_others):
            self.asked.taken.discard(visit.url)
            return False
        if visit.is_listing and visit.host not in self.held:  # Its shop's refresh has gone on.
            return False
        if visit.purpose == "page" and (address := self._moves.clean_address(visit)):
            self.asked.taken.discard(visit.url)
            moved = self._answers.without_page(visit, "redirect", address, now, MISSES_TO_GO)
            self._writer.add(moved)
            self._redirect(visit, address)
            return False
        if not (rules := self._robots.rules_or_park(visit, now)):
            return False
        if visit.purpose == "custom":
            return True  # The download handler refuses it if need be, so that its errback is told.
        if cause := rules.refuses(visit.address or visit.url) or action_refusal(visit.url):
            self._drop(visit, "refused", cause, now)
        elif cause := self._trap(visit):
            self._drop(visit, "trap", cause, now)
        else:
            return True
        return False

    def _trap(self, visit: Visit) -> Message | None:
        if cause := endless(visit.trail, visit.url):
            return cause
        if visit.purpose != "page" or (visit.before and visit.before.digest is not None):
            return None
        return self._traps.refusal(visit.url, in_shop=self._focus.is_in_shop(visit.url))

    def _drop(self, visit: Visit, result: Result, cause: Message, now: float) -> None:
        if visit.purpose == "page":
            self.asked.taken.discard(visit.url)
            self._focus.done(visit.url)
            self._writer.add(self._answers.without_page(visit, result, cause, now))
        elif visit.purpose != "probe":
            self.sources.failed(visit, cause)

    def _queue_for(self, visit: Visit) -> VisitQueue:
        return self._robots.queue if visit.purpose == "robots" else self._urgent

    def _finish_robots(self, fetch: Fetch, trouble: Message | None) -> None:
        parked = self._robots.release(fetch.visit.about)
        if trouble:
            cause = self._robots.failed(fetch, trouble)
            for visit in parked:
                self._drop(visit, "error", cause, fetch.ended)
        else:
            rules = self._robots.read(fetch)
            for visit in parked:
                self._urgent.add(visit)
            self.sources.offer(fetch.visit.about, rules.sitemaps)

    def _finish_page(self, fetch: Fetch) -> Outcome:
        visit, outcome = fetch.visit, self._answers.outcome(fetch)
        state, analysis = outcome.state, outcome.analysis
        self.asked.taken.discard(visit.url)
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
        """The page's unseen links that may be followed, without other sites' share buttons."""
        for url in features.urls:
            own = host_of(url) == visit.host or "?" not in url
            if own and not (
                url in self._focus or self._focus_state.refusal(url) or self._robots.disallows(url)
            ):
                yield url

    def _redirect(self, visit: Visit, target: str) -> None:
        self._focus.redirected(visit.url, target)
        rules = self._robots.known_rules(target)
        self.sources.redirected(visit.url, target, rules.sitemaps if rules else ())
        self._moves.follow(visit, target)
