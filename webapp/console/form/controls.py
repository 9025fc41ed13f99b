"""One control of a form: what is saved, what was typed, and whether the editor touched it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from werkzeug.datastructures import MultiDict
from xxhash import xxh64_hexdigest

from tussah_core.messages import Message
from tussah_core.topic.file.problems import Setting
from webapp.console.form.kinds import SingleLine

Posted: TypeAlias = "MultiDict[str, str] | None"


@dataclass(frozen=True, slots=True)
class Input:
    setting: Setting
    kind: SingleLine
    label: str
    hint: str = ""
    example: str = ""


def _tidy(text: str) -> str:
    """Browsers send line ends of their own."""
    return "\n".join(text.splitlines()).strip()


def _typed(posted: "MultiDict[str, str]", name: str) -> str:
    return _tidy("\n".join(posted.getlist(name)))


def _digest(text: str) -> str:
    return xxh64_hexdigest(text.encode(errors="replace"))


class Control:
    """The form carries a digest of what each box first showed.

    Only boxes that differ from it are saved. So a setting that the editor left alone is never
    rewritten, and follows a change that someone else made meanwhile.
    """

    def __init__(
        self, source: Input, data: Mapping[str, Any], posted: Posted, under: Setting = ()
    ) -> None:
        self.input, self.setting = source, (*under, *source.setting)
        self.name = "/".join(self.setting)
        self.problems: list[Message] = []
        self._saved: Any = data
        for step in source.setting:
            self._saved = (self._saved or {}).get(step)
        self.saved_text = _tidy(source.kind.show(self._saved))
        self.digest = _digest(self.saved_text)
        was = posted.get(f"was {self.name}") if posted else None
        typed = _typed(posted, self.name) if posted else ""
        self.touched = was is not None and was != _digest(typed)
        self.text = typed if self.touched else self.saved_text
        # Someone else changed this very setting, to something else.
        self.contested = self.touched and was != self.digest and typed != self.saved_text

    @property
    def value(self) -> Any:
        return self.input.kind.read(self.text, self._saved)


class Clash:
    """What saving would overwrite or drop, because someone else has saved meanwhile.

    If it is true, show the form again under `clash_notice`. That form can then be saved.
    """

    def __init__(self, boxes: Sequence[Control], posted: Posted) -> None:
        self.contested = [box for box in boxes if box.contested]
        self.orphans: list[str] = []  # Typed into boxes that the form no longer has.
        present = {box.name for box in boxes}
        for key, was in posted.items() if posted else ():
            name = key.removeprefix("was ")
            if posted and name != key and name not in present:
                typed = _typed(posted, name)
                if typed and was != _digest(typed):
                    self.orphans.append(typed)

    def __bool__(self) -> bool:
        return bool(self.contested or self.orphans)
