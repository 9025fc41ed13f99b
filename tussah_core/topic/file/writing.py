"""Writes changed settings into a file's lines, and leaves every other line as it was typed."""

import json
import re
from decimal import Decimal
from typing import Any

from tussah_core.topic.file.readers import setting_name
from tussah_core.topic.file.repair import comment_on
from tussah_core.topic.file.tree import Items, Node, Pairs, read_tree

_WIDTH = 80
# Text that both this loader and any other YAML reader take as it stands.
_PLAIN = re.compile(r"[^\W\d_][\w.|/ -]*(?<! )|https?://[\w./%=&~+:-]*(?<!:)")
_NOT_PLAIN = re.compile(r"^(null|true|false|yes|no|on|off)$|[^ -~] +[^ -~]|  ", re.IGNORECASE)


def _scalar(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Decimal):
        return format(Decimal(str(value)).normalize(), "f")
    text = str(value)
    if _PLAIN.fullmatch(text) and not _NOT_PLAIN.search(text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)


def _inline(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return "{}" if value == {} else _scalar(value)


def _entry(key: str, value: Any, indent: str) -> list[str]:
    head = f"{indent}{_scalar(key)}:"
    if isinstance(value, dict) and value:
        return [head, *_entries(value, f"{indent}  ")]
    line = f"{head} {_inline(value)}"
    # Addresses and groups of words read best one to a line.
    if isinstance(value, list) and (len(line) > _WIDTH or "://" in line or "[[" in line):
        return [head, *(f"{indent}  - {_inline(item)}" for item in value)]
    return [line]


def _entries(settings: dict[str, Any], indent: str) -> list[str]:
    return [line for key, value in settings.items() for line in _entry(key, value, indent)]


def rewrite(lines: list[str], old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Tidy `lines`, which say `old`, changed to say `new`."""
    root, edit = read_tree(lines), _Edit(lines)
    # Keywords stay a plain list until one of them needs a weight.
    pairs = root.pairs if isinstance(root, Pairs) else []
    if not any(key.value == "keywords" and isinstance(node, Pairs) for key, node in pairs):
        old, new = _unweighted(old), _unweighted(new)
    if not edit.mapping(root, old, new):
        edit.replace(root.line, root.end, _entries(new, ""))
    return [line for slot in edit.slots for line in slot]


def _unweighted(settings: dict[str, Any]) -> dict[str, Any]:
    keywords = settings.get("keywords", {})
    return settings | {"keywords": list(keywords)} if set(keywords.values()) == {1} else settings


class _Edit:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        # What stands in place of each line, by its number. Slot 0 comes before the first line.
        self.slots = [[], *([line] for line in lines)]

    def _indent(self, line: int) -> str:
        text = self._lines[line - 1]
        return text.removesuffix(text.lstrip())

    def replace(self, first: int, last: int, lines: list[str]) -> None:
        """Comments among the old lines stay."""
        for number in range(first, last + 1):
            comment = comment_on(self._lines[number - 1])
            self.slots[number] = [self._indent(number) + comment] if comment else []
        if lines and self.slots[first]:
            lines = [f"{lines[0]}  {self.slots[first].pop().strip()}", *lines[1:]]
        self.slots[first] += lines

    def mapping(self, node: Node, old: dict[str, Any], new: dict[str, Any]) -> bool:
        """Changes only the entries that differ. False if they do not have lines of their own."""
        if not isinstance(node, Pairs) or node.enclosed or not new:
            return False
        names = [
            key.value if key.value in old else setting_name(key.value) for key, _ in node.pairs
        ]
        if not set(old) <= set(names):
            return False
        indent = self._indent(node.pairs[0][0].line)
        for name, (key, value) in zip(names, node.pairs, strict=True):
            before, after = old.get(name), new.get(name)
            if before == after or self._within(value, before, after):
                continue
            self.replace(key.line, value.end, [] if after is None else _entry(name, after, indent))
        for name in new:
            if name not in names:
                self.slots[node.end] += [""] * (not indent) + _entry(name, new[name], indent)
        return True

    def _within(self, node: Node, old: object, new: object) -> bool:
        if isinstance(old, dict) and isinstance(new, dict):
            return self.mapping(node, old, new)
        return isinstance(old, list) and isinstance(new, list) and self._list(node, old, new)

    def _list(self, node: Node, old: list[Any], new: list[Any]) -> bool:
        """Keeps the lines of the items that stay."""
        if not isinstance(node, Items) or node.enclosed or len(node.items) != len(old):
            return False
        if not all(self._lines[item.line - 1].lstrip().startswith("- ") for item in node.items):
            return False
        indent, waiting = self._indent(node.line), list(new)
        for item, value in zip(node.items, old, strict=True):
            if value in waiting:
                place = waiting.index(value)
                self.slots[item.line][:0] = [
                    f"{indent}- {_inline(each)}" for each in waiting[:place]
                ]
                del waiting[: place + 1]
            else:
                self.replace(item.line, item.end, [])
        self.slots[node.end] += [f"{indent}- {_inline(each)}" for each in waiting]
        return True
