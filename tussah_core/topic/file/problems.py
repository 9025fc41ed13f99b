"""Mistakes in a topic file."""

from dataclasses import dataclass
from pathlib import Path

from tussah_core.errors import TussahError

# Where a setting is, such as ("crawl", "delay").
Setting = tuple[str, ...]

MAX_SHOWN = 50


@dataclass(frozen=True)
class Problem:
    # From 1, or 0 for what is on no line.
    line: int
    message: str
    setting: Setting = ()

    def describe(self, path: Path) -> str:
        parts = [f"{path}:{self.line}" if self.line else str(path), ".".join(self.setting)]
        return ": ".join([*filter(None, parts), self.message])


class Mistake(Exception):
    """Something wrong with one value. Whoever catches it adds the place, unless `line` has it."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class TopicError(TussahError):
    """Every mistake found in one topic file."""

    def __init__(self, path: Path, problems: list[Problem]) -> None:
        super().__init__("topic.mistakes")
        self.path = path
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.line)

    def __str__(self) -> str:
        lines = [problem.describe(self.path) for problem in self.problems[:MAX_SHOWN]]
        if len(self.problems) > MAX_SHOWN:
            lines.append(f"... and {len(self.problems) - MAX_SHOWN} more.")
        return "\n".join(lines)
