"""robots.txt, by RFC 9309."""

import math
from collections import OrderedDict
from dataclasses import dataclass

from protego import Protego

from crawler.download.identity import ROBOT_NAME

MAX_BYTES = 500 << 10
LIFETIME = 24 * 3600
MAX_ORIGINS = 5000
DISALLOWED = "robots.txt disallows it"


def origin_of(url: str) -> str:
    return url[: url.index("/", len("https://"))]


@dataclass(frozen=True, slots=True)
class Rules:
    parsed: Protego | None = None
    refusal: str | None = None  # Why nothing here may be fetched.

    @classmethod
    def parse(cls, body: bytes) -> "Rules":
        if len(body) > MAX_BYTES:
            body = body[:MAX_BYTES].rpartition(b"\n")[0]  # Half a rule means something else.
        return cls(Protego.parse(body.decode("utf-8-sig", errors="replace")))

    def refuses(self, url: str) -> str | None:
        if self.parsed and not self.parsed.can_fetch(url, ROBOT_NAME):
            return DISALLOWED
        return self.refusal

    @property
    def crawl_delay(self) -> float:
        delay = self.parsed.crawl_delay(ROBOT_NAME) if self.parsed else None
        return delay if delay and math.isfinite(delay) else 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self.parsed.sitemaps) if self.parsed else []


class Robots:
    """The rules of the origins asked most lately."""

    def __init__(self) -> None:
        self._rules: OrderedDict[str, tuple[float, Rules]] = OrderedDict()

    def get(self, origin: str, now: float) -> Rules | None:
        expiry, rules = self._rules.get(origin, (0, None))
        if now >= expiry:
            return None
        self._rules.move_to_end(origin)
        return rules

    def put(self, origin: str, rules: Rules, now: float) -> None:
        self._rules[origin] = (now + LIFETIME, rules)
        if len(self._rules) > MAX_ORIGINS:
            self._rules.popitem(last=False)
