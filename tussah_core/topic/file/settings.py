"""Reads the tree against the schema, and notes every mistake on the way."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, Literal, get_args, get_origin

from tussah_core.topic.file import values
from tussah_core.topic.file.lists import groups_of, items_of, pairs_of, text_of
from tussah_core.topic.file.problems import Mistake, Problem, Setting
from tussah_core.topic.file.tree import Node, Pairs, Text, is_empty
from tussah_core.topic.schema import Section, Topic, setting_names

_TRUTHS = dict.fromkeys("true yes y on 1 是 开".split(), True)
_TRUTHS |= dict.fromkeys("false no n off 0 否 关".split(), False)


def setting_name(typed: str) -> str:
    """`Max pages` and `max-pages` are `max_pages`."""
    return re.sub(r"[ -]+", "_", unicodedata.normalize("NFKC", typed).lower())


def nearest(typed: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choice, or else all of them."""
    choices = list(choices)
    close = get_close_matches(typed.lower()[:100], choices, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from {', '.join(choices)}."


def _unknown(name: str, known: list[str], form: str) -> str:
    homes = [each.rpartition(".")[0] for each in setting_names() if each.split(".")[-1] == name]
    if name == "name" and not form:
        return "A topic takes its name from its file. For the name that readers see, use `title`."
    if homes:
        home = min(homes, key=len).replace("*", "NAME")
        place = f"under `{home}`" if home else "at the start of a line"
        return f"This setting belongs {place}. Move it, or check its indentation."
    return f"There is no such setting. {nearest(name, known)}"


def _number(text: str, kind: type) -> object:
    plain = unicodedata.normalize("NFKC", text)
    if kind is int:
        if not re.fullmatch(r"[+-]?(\d{1,12}|\d{1,3}([, _]\d{3}){1,3})(\.0)?", plain):
            raise Mistake(f"{text!r} is not a whole number. Write digits alone, such as 5000.")
        return int(re.sub(r"[, _]|\.0", "", plain))
    if not re.fullmatch(r"[+-]?(\d{1,15}\.?\d*|\.\d+)([eE][+-]?\d\d?)?", plain):
        raise Mistake(f"{text!r} is not a number. Write digits and a point alone, such as 1.5.")
    return kind(plain)


class SettingsReader:
    """`setting` is where a value is, and `form` the same with * for names the editor chose."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.lines: dict[Setting, int] = {}

    def read(self, root: Node) -> dict[str, Any]:
        with self._noting(root, ()):
            return self._section(root, Topic, (), "")
        return {}

    @contextmanager
    def _noting(self, node: Node, setting: Setting) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            self.problems.append(Problem(node.line, str(mistake), setting))

    def _value(self, node: Node, kind: Any, setting: Setting, form: str) -> object:
        origin, inner = get_origin(kind), get_args(kind)
        if origin is dict:
            return self._mapping(node, inner[1], setting, form)
        if origin is list and get_origin(inner[0]) is list:
            return self._groups(node, setting, form)
        if origin is list:
            return self._list(node, setting, form)
        if isinstance(kind, type) and issubclass(kind, Section):
            return self._section(node, kind, setting, f"{form}.")
        text = text_of(node)
        if kind in (int, float, Decimal):
            return _number(text, kind)
        if kind is bool:
            if text.lower() not in _TRUTHS:
                raise Mistake(f"{text!r} is neither yes nor no. Write true or false.")
            return _TRUTHS[text.lower()]
        if origin is Literal:
            if (choice := re.sub("[ _]", "-", text.lower())) not in inner:
                raise Mistake(f"{text!r} is not one of the choices. {nearest(text, inner)}")
            return choice
        return values.CHECKS.get(form, str)(text)

    def _section(
        self, node: Node, model: type[Section], setting: Setting, prefix: str
    ) -> dict[str, Any]:
        known = [name for name in model.model_fields if name != "name"]
        parts = items_of(node, False)
        if not all(isinstance(part, Pairs) for part in parts):
            raise Mistake(
                f"Settings are expected here, one to a line, such as `{known[0]}: ...`. "
                f"{nearest('', known)}"
            )
        found: dict[str, Any] = {}
        for key, value in pairs_of(node, False, False):
            name = setting_name(key.value)
            with self._noting(key, here := (*setting, name)):
                if name not in known:
                    raise Mistake(_unknown(name, known, prefix))
                self._claim(here, key)
                if not is_empty(value):
                    kind = model.model_fields[name].annotation
                    found[name] = self._value(value, kind, here, prefix + name)
        return found

    def _claim(self, setting: Setting, key: Text) -> None:
        if setting in self.lines:
            where = f", first on line {self.lines[setting]}" if key.line else ""
            raise Mistake(f"This is set twice{where}. Join the two, or remove one.")
        self.lines[setting] = key.line

    def _mapping(self, node: Node, kind: Any, setting: Setting, form: str) -> dict[str, object]:
        check = values.NAME_CHECKS.get(form, str)
        numeric = kind in (float, Decimal)
        found: dict[str, object] = {}
        for key, value in pairs_of(node, check in values.ADDRESS_CHECKS, numeric):
            with self._noting(key, setting):
                name = check(text_of(key))
                with self._noting(key, here := (*setting, name)):
                    if is_empty(value) and form == "keywords":
                        value = Text(value="1")
                    if is_empty(value) and numeric:
                        raise Mistake(f"A number is missing. Write it like `{name}: 7.5`.")
                    if is_empty(value) and kind is str:
                        raise Mistake(
                            "The value is missing. If it starts with #, put it in quotes."
                        )
                    # A word that is merely listed twice does no harm.
                    if numeric and found.get(name) == _number(text_of(value), kind):
                        continue
                    self._claim(here, key)
                    found[name] = self._value(value, kind, here, f"{form}.*")
        return found

    def _list(self, node: Node, setting: Setting, form: str) -> list[str]:
        check = values.CHECKS.get(form, str)
        found = []
        for item in items_of(node, check in values.ADDRESS_CHECKS):
            with self._noting(item, setting):
                found.append(check(text_of(item)))
        return list(dict.fromkeys(found))

    def _groups(self, node: Node, setting: Setting, form: str) -> list[list[str]]:
        found = []
        for group in groups_of(node):
            with self._noting(group, setting):
                words = self._list(group, setting, form)
                if len(items_of(group, False)) == 1 and words:
                    raise Mistake(f"{words[0]!r} is alone. Put its synonyms on the same line.")
                found.append(words)
        return [words for words in found if words]
