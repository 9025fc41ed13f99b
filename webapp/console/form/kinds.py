"""How each kind of value is shown as text, and read back from what an editor types."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tussah_core.errors import TussahError
from tussah_core.text.han import HAN
from tussah_core.topic.file import values
from tussah_core.topic.file.lists import items_of, pairs_of, text_of, unquoted
from tussah_core.topic.file.tree import tree_of

# Not the colon of 20:22.
_COLON = re.compile(r"(?<!\d)[:：=]|[:：=](?!\d)")
# A slash or bar between words, or in a series such as S/M/L. Not that of 20/22D or A/C.
_BAR = "[/／|｜]"
_BETWEEN_WORDS = re.compile(
    rf"(?<=[{HAN}]){_BAR}|{_BAR}(?=[{HAN}])|\s{_BAR}\s|(?<=[A-Za-z]{{3}}){_BAR}(?=[A-Za-z]{{3}})"
)
_SERIES = re.compile(rf"[^\W\d]+(?:{_BAR}[^\W\d]+){{2,}}")
_QUOTED = re.compile(r'[“「"]([^“”「」"]+)[”」"](?: *[:：=] *(.+))?')
_PASSWORD, _MASK = re.compile(r"(?<=:)(?!//).*(?=@)"), "•••"


def filled(typed: str) -> str:
    if not typed.strip():
        raise TussahError("console.empty")
    return typed.strip()


def address(typed: str) -> str:
    """One address, read as leniently as a seed."""
    return values.url(filled(typed))


def _split(line: str, addresses: bool = False) -> list[str]:
    return [text_of(item) for item in items_of(tree_of(line), addresses)]


def _with_commas(line: str) -> str:
    """For a line of words, which quotes keep whole."""
    if unquoted(line) != line.strip():
        return line
    return re.sub(_BAR if _SERIES.fullmatch(line.strip()) else _BETWEEN_WORDS, "，", line)


def _plain(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


class SingleLine:
    """One value. The other kinds differ in their widget, `show` and `read`."""

    widget = "line"

    def show(self, saved: Any) -> str:
        return "" if saved is None else _plain(saved)

    def read(self, text: str, saved: Any) -> Any:
        return text


class Number(SingleLine):
    widget = "number"


class Prose(SingleLine):
    widget = "lines"


class Proxy(SingleLine):
    """Its password is never shown. `${NAME}` would send the server's environment anywhere."""

    def show(self, saved: Any) -> str:
        return _PASSWORD.sub(_MASK, saved or "")

    def read(self, text: str, saved: Any) -> Any:
        if _MASK in text:
            raise TussahError("console.password_again")
        if "${" in text:
            raise TussahError("console.variable")
        return text


class Switch(SingleLine):
    widget = "switch"

    def show(self, saved: Any) -> str:
        return "on" if saved else ""

    def read(self, text: str, saved: Any) -> Any:
        return bool(text)


@dataclass
class OneOf(SingleLine):
    options: Mapping[str, str]
    widget = "select"


@dataclass
class AnyOf(SingleLine):
    options: Mapping[str, str]
    widget = "ticks"

    def show(self, saved: Any) -> str:
        return "\n".join(option for option in self.options if option in saved)

    def read(self, text: str, saved: Any) -> Any:
        if not text:
            raise TussahError("console.nothing_chosen")
        return text.split()


class Lines(SingleLine):
    """A list, one entry to a line. Several words or addresses on a line are several entries.

    A line left as it was shown keeps its entry, even one such as "salt, coarse".
    """

    widget = "lines"

    def show(self, saved: Any) -> str:
        return "\n".join(self._entries(saved))

    def read(self, text: str, saved: Any) -> Any:
        known = self._entries(saved)
        lines = filter(None, map(str.strip, text.splitlines()))
        return [
            entry
            for line in lines
            for entry in ([known[line]] if line in known else self._new(line))
        ]

    def _entries(self, saved: Any) -> dict[str, Any]:
        """Each saved entry, by the line that shows it."""
        return {item: item for item in saved or ()}

    def _new(self, line: str) -> list[Any]:
        return _split(_with_commas(line))


class Words(Lines):
    """A short list, on one line unless an entry has a separator of its own."""

    widget = "words"

    def _new(self, line: str) -> list[Any]:
        return _split(line)  # Labels and units have slashes of their own.

    def show(self, saved: Any) -> str:
        joined = ", ".join(saved or ())
        return joined if _split(joined) == saved else super().show(saved)


class Addresses(Lines):
    widget = "addresses"

    def _new(self, line: str) -> list[Any]:
        return _split(line, addresses=True)


class Groups(Lines):
    def _entries(self, saved: Any) -> dict[str, Any]:
        return {", ".join(group): group for group in saved}

    def _new(self, line: str) -> list[Any]:
        return [_split(_with_commas(line).replace("=", "，"))]


@dataclass
class Amounts(Lines):
    """`name: number`. The `usual` number goes without saying."""

    usual: float | None = None

    def _entries(self, saved: Any) -> dict[str, Any]:
        return {
            name if amount == self.usual else f"{name}: {_plain(amount)}": {name: amount}
            for name, amount in saved.items()
        }

    def _new(self, line: str) -> list[Any]:
        pairs = pairs_of(tree_of(line), addresses=False, weighted=True)
        return [{name.value: text_of(amount)} for name, amount in pairs]


class KeywordLines(Amounts):
    def _new(self, line: str) -> list[Any]:
        if quoted := _QUOTED.fullmatch(line):
            return [{quoted[1]: quoted[2] or ""}]
        entries = super()._new(_with_commas(line))
        for (word,) in entries:
            if values.is_run_together(word):
                raise TussahError("console.run_together", word=word)
        return entries


class Choices(Lines):
    """`choice: other words for it`."""

    def _entries(self, saved: Any) -> dict[str, Any]:
        return {
            f"{name}: {', '.join(others)}" if others else name: {name: others}
            for name, others in (saved or {}).items()
        }

    def _new(self, line: str) -> list[Any]:
        name, *others = _COLON.split(line, maxsplit=1)
        if others:
            return [{name.strip(): _split(_with_commas(others[0]))}]
        return [{each: []} for each in super()._new(line)]


class Specs(Lines):
    """`label: value`."""

    def read(self, text: str, saved: Any) -> Any:
        return dict(super().read(text, saved))

    def _entries(self, saved: Any) -> dict[str, Any]:
        return {" ".join(f"{k}: {v}".split()): (k, v) for k, v in saved.items()}

    def _new(self, line: str) -> list[Any]:
        parts = re.split("[:：]", line, maxsplit=1)
        if len(parts) < 2 or not parts[0].strip():
            raise TussahError("console.spec_without_colon", line=line)
        return [tuple(parts)]
