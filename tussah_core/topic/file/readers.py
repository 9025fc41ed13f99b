"""The validators with which the schema reads a file's tree.

Each notes a mistake with its line and leaves the value out, so that one pass finds them all.
Values that come from code are not in a `Given`, and go straight to pydantic.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Self

from pydantic import ValidationError, WrapValidator
from pydantic_core import PydanticOmit, PydanticUseDefault

from tussah_core.messages import Message
from tussah_core.topic.file import values
from tussah_core.topic.file.lists import groups_of, items_of, pairs_of, text_of
from tussah_core.topic.file.problems import Mistake, Problem, Setting, nearest
from tussah_core.topic.file.tree import Node, Pairs, Text, is_empty

Validate = Callable[[Any], Any]
_BOUNDS = {"ge": "setting.at_least", "gt": "setting.above", "le": "setting.at_most"}


@dataclass
class Given:
    """What a file gives for one setting or item."""

    node: Node
    line: int
    setting: Setting = ()
    # Tells pydantic to go on without this value.
    skip: type[Exception] = PydanticOmit
    # These two are shared by the whole file.
    problems: list[Problem] = field(default_factory=list)
    lines: dict[Setting, int] = field(default_factory=dict)

    def note(self, message: Message) -> None:
        self.problems.append(Problem(self.line, message, self.setting))

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            self.note(mistake.message)

    def part(self, node: Node, line: int, *name: str) -> Self:
        setting = (*self.setting, *name)
        return replace(self, node=node, line=line, setting=setting, skip=PydanticOmit)

    def claim(self) -> None:
        if self.setting in self.lines and self.line:
            raise Mistake("setting.twice_on_line", first=self.lines[self.setting])
        if self.setting in self.lines:
            raise Mistake("setting.twice")
        self.lines[self.setting] = self.line


def setting_name(typed: str) -> str:
    """`Max pages` and `max-pages` are `max_pages`."""
    return re.sub(r"[ -]+", "_", unicodedata.normalize("NFKC", typed).lower())


def reader(read: Callable[[Given, Validate], Any]) -> WrapValidator:
    return WrapValidator(lambda it, then: read(it, then) if isinstance(it, Given) else then(it))


def scalar(check: Callable[[str], object] = str) -> WrapValidator:
    """One value, which `check` reads. It goes after any bounds, in order to report those too."""

    def read(given: Given, validate: Validate) -> Any:
        try:
            return validate(check(text_of(given.node)))
        except Mistake as mistake:
            given.note(mistake.message)
        except ValidationError as error:
            bounds = error.errors()[0].get("ctx", {})
            broken = (Message(_BOUNDS[b], limit=f"{bounds[b]:g}") for b in _BOUNDS if b in bounds)
            given.note(next(broken, Message("setting.invalid")))
        raise given.skip

    return reader(read)


def listed(*, addresses: bool = False) -> WrapValidator:
    """A list without repeats."""

    def read(given: Given, validate: Validate) -> Any:
        items = [given.part(item, item.line) for item in items_of(given.node, addresses)]
        return list(dict.fromkeys(validate(items)))

    return reader(read)


@reader
def grouped(given: Given, validate: Validate) -> Any:
    """Lists of two or more words."""
    groups = [given.part(group, group.line) for group in groups_of(given.node)]
    found = validate(groups)
    for group, words in zip(groups, found, strict=True):
        if words and len(items_of(group.node, False)) == 1:
            group.note(Message("setting.lone_synonym", word=words[0]))
    return [words for words in found if words]


def named(
    check: Callable[[str], str] = str, *, addresses: bool = False, holds: type | None = None
) -> WrapValidator:
    """A mapping whose names `check` reads. `holds` is float for weights, or Decimal or str."""
    numbers = holds in (float, Decimal)

    def read(given: Given, validate: Validate) -> Any:
        found: dict[str, Given] = {}
        for key, value in pairs_of(given.node, addresses, numbers):
            with given.part(key, key.line).noting():
                name = check(text_of(key))
                with (entry := given.part(value, key.line, name)).noting():
                    if is_empty(value) and holds is Decimal:
                        raise Mistake("setting.no_number", name=name)
                    if is_empty(value) and holds is str:
                        raise Mistake("setting.no_value")
                    if is_empty(value) and holds is float:
                        entry.node = Text(value="1")
                    # A word that is merely listed twice does no harm.
                    if numbers and name in found and _amount(found[name]) == _amount(entry):
                        continue
                    entry.claim()
                    found[name] = entry
        return validate(found)

    return reader(read)


def _amount(given: Given) -> object:
    text = text_of(given.node)
    try:
        return values.number(text)
    except Mistake:
        return text


def section(
    given: Given, known: list[str], every_setting: Callable[[], list[str]]
) -> dict[str, Given]:
    """Those of the `known` settings that are given."""
    if not all(isinstance(part, Pairs) for part in items_of(given.node, False)):
        given.note(Message("setting.section_expected", example=known[0], remedy=nearest("", known)))
        return {}
    found = {}
    for key, value in pairs_of(given.node, False, False):
        name = setting_name(key.value)
        with (entry := given.part(value, key.line, name)).noting():
            if name == "name" and not given.setting:
                raise Mistake("setting.named_by_file")
            if name not in known:
                raise _misplaced(name, known, every_setting())
            entry.claim()
            if not is_empty(value):
                found[name] = replace(entry, skip=PydanticUseDefault)
    return found


def _misplaced(name: str, known: list[str], settings: list[str]) -> Mistake:
    homes = [each.rpartition(".")[0] for each in settings if each.split(".")[-1] == name]
    if not homes:
        return Mistake("setting.unknown", remedy=nearest(name, known))
    if home := min(homes, key=len).replace("*", "NAME"):
        return Mistake("setting.belongs_under", section=home)
    return Mistake("setting.belongs_at_top")
