"""A topic file as a tree of text, lists and mappings that remember their lines.

Every scalar stays text, so `no` and `010` are words until the schema says otherwise.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from tussah_core.topic.file.problems import Mistake
from tussah_core.topic.file.repair import as_yaml, unmask

MAX_DEPTH = 12
MAX_VALUES = 50_000

# A phrase of the YAML parser's, and what it means for an editor.
_REMEDIES = {
    "quoted scalar": "topic_file.open_quote",
    "flow sequence": "topic_file.open_bracket",
    "flow mapping": "topic_file.open_brace",
    "simple key": "topic_file.no_colon",
    "mapping values": "topic_file.stray_colon",
    "escape": "topic_file.backslash",
}


@dataclass
class Node:
    # The first and last line, from 1.
    line: int = 0
    end: int = 0
    # Written in quotes or brackets, or as an alias, and so not one entry to a line.
    enclosed: bool = False


@dataclass
class Text(Node):
    value: str = ""


@dataclass
class Items(Node):
    items: list[Node] = field(default_factory=list)


@dataclass
class Pairs(Node):
    pairs: list[tuple[Text, Node]] = field(default_factory=list)


def is_empty(node: Node) -> bool:
    if not isinstance(node, Text):
        return False
    return not node.value or (not node.enclosed and node.value in ("~", "null"))


def tree_of(value: object) -> Node:
    """The tree for settings that come from a form or a command instead of a file."""
    if isinstance(value, Mapping):
        return Pairs(pairs=[(Text(0, 0, True, str(key)), tree_of(value[key])) for key in value])
    if isinstance(value, list | tuple):
        return Items(items=[tree_of(item) for item in value])
    return Text(enclosed=True, value="" if value is None else str(value).strip())


def read_tree(lines: list[str]) -> Node:
    """Raises Mistake if the tidy lines are not YAML, or hold too much."""
    source = as_yaml(lines)
    try:
        return _Composer(source).document()
    except MarkedYAMLError as error:
        said = f"{error.context} {error.problem}"
        if "escape character" in said or "escape sequence" in said:
            said = "escape"
        known = next((phrase for phrase in _REMEDIES if phrase in said), None)
        mark = (known and error.context_mark) or error.problem_mark
        remedy = _REMEDIES[known] if known else "topic_file.unreadable_line"
        raise Mistake(remedy, min(mark.line + 1, len(lines))) from error
    except ReaderError as error:
        line = source.count("\n", 0, error.position) + 1
        raise Mistake("topic_file.control_character", line) from error
    except (ValueError, OverflowError, AssertionError) as error:
        # The parser lets these out for a bad \U escape or %YAML version.
        raise Mistake("topic_file.not_yaml", 1) from error


class _Composer:
    def __init__(self, source: str) -> None:
        self._lines = source.split("\n")
        self._events: Iterator[Any] = YAML(typ="base", pure=True).parse(source)
        # Each anchor's node, and how many values an alias to it stands for.
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._values = 0

    def document(self) -> Node:
        roots = [
            self._node(event, 0, False)
            for event in self._events
            if isinstance(event, events.NodeEvent)
        ]
        roots = [root for root in roots if not is_empty(root)]
        if len(roots) > 1:
            raise Mistake("topic_file.two_topics", roots[1].line)
        return roots[0] if roots else Pairs(1)

    def _node(self, event: Any, depth: int, in_brackets: bool) -> Node:
        line, before = event.start_mark.line + 1, self._values
        if depth > MAX_DEPTH:
            raise Mistake("topic_file.too_deep", line, depth=MAX_DEPTH)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise Mistake("topic_file.early_alias", line, anchor=event.anchor)
            node, size = self._anchors[event.anchor]
            self._count(size, line)
            return replace(node, line=line, end=line, enclosed=True)
        self._count(1, line)
        if event.tag and not re.fullmatch(r"tag:yaml.org,2002:\w+", event.tag):
            raise Mistake("topic_file.tag", line)
        if isinstance(event, events.ScalarEvent):
            node = self._text(event, in_brackets)
            # Long text counts for more, or aliases could multiply it unnoticed.
            self._count(len(event.value) // 100, line)
        else:
            node = self._collection(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._values - before)
        return node

    def _count(self, values: int, line: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise Mistake("topic_file.too_many_values", line, count=MAX_VALUES)

    def _text(self, event: Any, in_brackets: bool) -> Text:
        start, end, value = event.start_mark, event.end_mark, event.value
        if not (event.style or event.anchor or event.tag or in_brackets) and end.line > start.line:
            # YAML would run these lines together, but editors mean one entry to a line.
            lines = self._lines[start.line : end.line + 1]
            lines[0], lines[-1] = lines[0][start.column :], lines[-1][: end.column]
            value = "\n".join(line.strip() for line in lines)
        # JSON writes a rare character as two escapes.
        value = unmask(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        last = end.line + bool(end.column)
        return Text(start.line + 1, last, event.style in ("'", '"'), value.strip())

    def _collection(self, start: Any, depth: int) -> Node:
        line, brackets = start.start_mark.line + 1, bool(start.flow_style)
        children: list[Node] = []
        is_mapping = isinstance(start, events.MappingStartEvent)
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            child = self._node(event, depth + 1, brackets)
            if is_mapping and len(children) % 2 and child == Text(child.line, child.end):
                # The parser places a missing value at whatever follows it.
                child.line = child.end = children[-1].end
            children.append(child)
        end = event.end_mark.line + 1 if brackets else children[-1].end
        if not is_mapping:
            return Items(line, end, brackets, children)
        pairs, inherited = [], []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Text):
                raise Mistake("topic_file.no_name", key.line)
            if key.value == "<<" and isinstance(value, Pairs):
                inherited += value.pairs
            else:
                pairs.append((key, value))
        own = {key.value for key, _ in pairs}
        pairs += [pair for pair in inherited if pair[0].value not in own]
        return Pairs(line, end, brackets or bool(inherited), pairs)
