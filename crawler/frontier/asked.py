"""Which pages this run has asked for, or means to, so that each is asked for once."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class AskedPages:
    sent: set[str] = field(default_factory=set)  # In this round.
    claimed: set[str] = field(default_factory=set)  # Left to a component's own request.
    taken: set[str] = field(default_factory=set)  # Out of the link queue, and not yet answered.

    def claim(self, url: str) -> bool:
        """Leave a page to a component's own request. False if it has been asked for already."""
        if url in self.sent or url in self.claimed:
            return False
        self.claimed.add(url)
        return True
