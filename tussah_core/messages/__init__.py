"""What Tussah tells people, as a code and parameters that can be worded in either language.

Each TOML file here is a group of messages: `topic.unknown` is the table `[unknown]` in
`topic.toml`. Its `en` and `zh` are for the terminal and the site. Where the console needs other
words, because its editors have forms and not files, it also has `console_en` and `console_zh`.
"""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

_FOLDER = Path(__file__).parent
_LIST_SEPARATORS = {"en": ", ", "zh": "、"}


@cache
def wordings(group: str) -> dict[str, dict[str, str]]:
    path = _FOLDER / f"{group}.toml"
    known = group.isidentifier() and path.is_file()
    return tomllib.loads(path.read_text("utf-8")) if known else {}


@dataclass(init=False, slots=True)
class Message:
    """A parameter is text, a number, another message, or a list of these."""

    code: str
    params: dict[str, Any]

    def __init__(self, code: str, /, **params: Any) -> None:
        self.code, self.params = code, params

    def text(self, language: str = "en", *, console: bool = False) -> str:
        group, _, name = self.code.partition(".")
        if not (wording := wordings(group).get(name)):
            return self.code  # Text that was stored without a code.

        def worded(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return _LIST_SEPARATORS[language].join(str(worded(each)) for each in value)
            return value.text(language, console=console) if isinstance(value, Message) else value

        template = wording.get(f"console_{language}" if console else language, wording[language])
        return template.format_map({name: worded(value) for name, value in self.params.items()})

    def dump(self) -> str:
        """One line for the catalog or a file. Equal messages give equal lines."""
        return json.dumps(self, ensure_ascii=False, sort_keys=True, default=_plain)

    @classmethod
    def load(cls, line: str) -> Self:
        if not line.startswith('{"'):
            return cls(line)
        found: Self = json.loads(line, object_hook=lambda params: cls(params.pop("@"), **params))
        return found

    def __str__(self) -> str:
        return self.text()

    def __hash__(self) -> int:
        return hash(self.dump())


def _plain(value: object) -> object:
    return {"@": value.code} | value.params if isinstance(value, Message) else str(value)
