"""Reads 1.280 and 1,280 by how the rest of the file writes its numbers."""

import re
from collections.abc import Iterable

from index.exchange.values import BadRow
from tussah_core.messages import Message
from tussah_core.trade.currencies import DOT_GROUPS_THOUSANDS

_EITHER_WAY = re.compile(r"(?<![\d.,])([1-9]\d{0,2})([.,])(\d{3})(?![\d.,])")
_DECIMAL = {
    mark: re.compile(rf"\d[{mark}](?:\d\d?|\d{{4,}})(?![\d.,])|(?:(?<![\d.,])0|\d{{4}})[{mark}]\d")
    for mark in ".,"
}


class Notation:
    def __init__(self) -> None:
        self._examples: dict[str, str] = {}  # For each mark, a number whose decimals it starts.
        self._taken: dict[str, tuple[str, str]] = {}  # For each, a doubtful number read that way.
        self.doubts: dict[str, Message] = {}  # By column.

    @property
    def known_marks(self) -> int:
        return len(self._examples)

    def learn(self, texts: Iterable[str]) -> None:
        for text in texts:
            for mark, pattern in _DECIMAL.items():
                if mark in text and mark not in self._examples and pattern.search(text):
                    self._examples[mark] = text

    def plain(self, text: str, column: str, currency: str | None, is_count: bool = False) -> str:
        """Text whose numbers can be read only one way. Raises `BadRow` where nothing decides."""
        if "." not in text and "," not in text:
            return text
        self.learn([text])
        comma, point = self._examples.get(","), self._examples.get(".")
        if comma and (earlier := self._taken.pop(".", None)):
            raise BadRow("row.ambiguous_number", text=earlier[0], column=earlier[1], example=comma)
        if not (found := _EITHER_WAY.search(text)):
            return text
        groups = not point and (is_count or currency in DOT_GROUPS_THOUSANDS)
        if comma and not (found[2] == "." and groups):
            raise BadRow("row.ambiguous_number", text=text, column=column, example=comma)
        if found[2] == "," or not groups:
            self._taken.setdefault(".", (text, column))
        if found[2] == ",":
            return text
        # A fourth decimal keeps the point from being taken for a thousands mark later.
        plain = _EITHER_WAY.sub(r"\1\3" if groups else r"\1.\g<3>0", text)
        if not point:
            read = found[1] + found[3] if groups else f"{float(found[0]):g}"
            doubt = Message("table.doubtful_number", column=column, text=found[0], number=read)
            self.doubts.setdefault(column, doubt)
        return plain
