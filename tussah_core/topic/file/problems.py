"""Mistakes in a topic file."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any

from tussah_core.errors import TussahError
from tussah_core.messages import Message

# Where a setting is, such as ("crawl", "delay").
Setting = tuple[str, ...]

MAX_SHOWN = 50


@dataclass(frozen=True)
class Problem:
    # From 1, or 0 for what is on no line.
    line: int
    message: Message
    setting: Setting = ()

    def located(self, path: Path) -> Message:
        parts = [f"{path}:{self.line}" if self.line else str(path), ".".join(self.setting)]
        return Message("topic_file.at", place=": ".join(filter(None, parts)), problem=self.message)


class Mistake(TussahError):
    """Something wrong with one value. Whoever catches it adds the place, unless `line` has it."""

    def __init__(self, code: str | Message, line: int = 0, /, **params: Any) -> None:
        super().__init__(code, **params)
        self.line = line


class TopicError(TussahError):
    """Every mistake found in one topic file."""

    def __init__(self, path: Path, problems: list[Problem]) -> None:
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.line)
        lines = [problem.located(path) for problem in self.problems[:MAX_SHOWN]]
        if len(self.problems) > MAX_SHOWN:
            lines.append(Message("topic_file.more", count=len(self.problems) - MAX_SHOWN))
        super().__init__(one_to_a_line(lines or [Message("topic_file.mistaken", path=str(path))]))


def one_to_a_line(messages: list[Message]) -> Message:
    return reduce(lambda first, rest: Message("topic_file.lines", first=first, rest=rest), messages)


def nearest(typed: str, choices: Iterable[str]) -> Message:
    """A sentence that offers the closest choice, or else all of them."""
    choices = list(choices)
    if close := get_close_matches(typed.lower()[:100], choices, n=1):
        return Message("setting.did_you_mean", choice=close[0])
    return Message("setting.choose_from", choices=choices)
