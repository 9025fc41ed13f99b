"""Decides how a redirect's target is asked for: at once, or in its turn among the other links."""

from collections.abc import Callable

from crawler.frontier.asked import AskedPages
from crawler.frontier.visit import Visit
from crawler.store.focus_state import FocusState


class Moves:
    def __init__(
        self, focus_state: FocusState, asked: AskedPages, ask: Callable[[Visit], None]
    ) -> None:
        self._focus_state, self._asked, self._ask = focus_state, asked, ask
        self._trails: dict[str, tuple[str, ...]] = {}

    def clean_address(self, visit: Visit) -> str | None:
        """An address with noise in it, such as a session id, counts as moved to the one without."""
        address = self._focus_state.parameters.address_of(visit.url)
        return None if visit.request or address == visit.url else address

    def follow(self, visit: Visit, target: str) -> None:
        trail = (*visit.trail, visit.url)
        if target in trail:
            # Sent back to where it began, now with a cookie.
            self._ask(Visit(target, before=self._focus_state.page(target), trail=trail))
        elif visit.is_move or (visit.before and visit.before.digest is not None):
            self._follow_stored_page(target, trail)
        else:
            self._trails[target] = trail

    def pop_trail(self, url: str) -> tuple[str, ...]:
        """The URLs that redirected to a link whose turn has come."""
        return self._trails.pop(url, ())

    def _follow_stored_page(self, target: str, trail: tuple[str, ...]) -> None:
        """Only the target can say whether the page has moved or gone, so it need not compete."""
        before = self._focus_state.page(target)
        sent_here = before and before.outcome == "redirect" and before.detail in trail
        if (target not in self._asked.sent or sent_here) and not self._focus_state.refusal(target):
            self._asked.sent.add(target)
            self._focus_state.focus.reserve(target)
            self._asked.taken.add(target)
            self._ask(Visit(target, before=before, trail=trail, is_move=True))
