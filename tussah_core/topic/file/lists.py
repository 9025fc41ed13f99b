"""Lists as editors type them: on one line, with any separator, or as a single value."""

import re
from dataclasses import replace

from tussah_core.text.han import HAN
from tussah_core.topic.file.problems import Mistake
from tussah_core.topic.file.tree import Items, Node, Pairs, Text, is_empty

_BETWEEN_WORDS = re.compile(rf"(?<!\d),|,(?!\d)|[，、;；]|(?<=[{HAN}]) +(?=[{HAN}])")
# A comma or semicolon may be part of an address, unless another address plainly follows.
_BETWEEN_ADDRESSES = re.compile(
    r"[\s，、；]+|[,;](?=\s|$|https?://|\*|[\w-]+(?:\.[\w-]+)+/|www\.)|(?<=/)[,;]"
)
_WEIGHTED = re.compile(r"(.*[^\d\s]) *[:：=] *(\d+(?:\.\d+)?)")


def unquoted(text: str) -> str:
    """Without the curly quotes that word processors and Chinese keyboards put in."""
    return re.sub(r"""^[“”‘’「"]([^“”‘’「」"]*)[“”‘’」"]$""", r"\1", text.strip())


def lines_of(node: Text) -> list[Text]:
    """Text that runs over several lines, one node to a line."""
    return [
        Text(
            node.line and min(node.line + place, node.end), node.end, False, line.removeprefix("- ")
        )
        for place, line in enumerate(node.value.splitlines())
    ]


def _split(node: Text, addresses: bool) -> list[Text]:
    pieces = []
    for line in lines_of(node):
        for piece in (_BETWEEN_ADDRESSES if addresses else _BETWEEN_WORDS).split(line.value):
            # Bare site names hold no separators of their own.
            parts = re.split("[,;]", piece) if addresses and "/" not in piece else [piece]
            pieces += [replace(line, value=unquoted(part).rstrip("。")) for part in parts]
    return [piece for piece in pieces if piece.value]


def items_of(node: Node, addresses: bool) -> list[Node]:
    """The entries of a list. Quotes keep an item whole."""
    if isinstance(node, Text):
        return [] if is_empty(node) else [*_split(node, addresses)]
    if not isinstance(node, Items):
        return [node]
    items: list[Node] = []
    for item in node.items:
        if not isinstance(item, Text):
            items += items_of(item, addresses)
        elif item.enclosed and item.value:
            items.append(item)
        else:
            items += _split(item, addresses)
    return items


def pairs_of(node: Node, addresses: bool, weighted: bool) -> list[tuple[Text, Node]]:
    """The entries of a mapping, which may be typed as a list of its names."""
    pairs: list[tuple[Text, Node]] = []
    for item in items_of(node, addresses):
        if isinstance(item, Pairs):
            for key, value in item.pairs:
                # `丝绸, 真丝: 2` gives both words the weight.
                keys = _split(key, False) if weighted and not key.enclosed else [key]
                pairs += [(each, value) for each in keys]
        elif isinstance(item, Text):
            both = _WEIGHTED.fullmatch(item.value) if weighted and not item.enclosed else None
            name, weight = both.groups() if both else (item.value, "")
            pairs.append((replace(item, value=name), replace(item, value=weight, enclosed=False)))
    return pairs


def groups_of(node: Node) -> list[Node]:
    """The groups of a list of lists, each as something that `items_of` can read."""
    if isinstance(node, Pairs):
        return [Items(key.line, items=[key, value]) for key, value in node.pairs]
    groups: list[Node] = []
    for item in node.items if isinstance(node, Items) else [node]:
        if isinstance(item, Text):
            groups += [
                replace(line, value=line.value.replace("=", "，")) for line in lines_of(item)
            ]
        else:
            groups += groups_of(item) if isinstance(item, Pairs) else [item]
    # A plain list of words is one group.
    if groups and all(isinstance(each, Text) and len(_split(each, False)) == 1 for each in groups):
        return [Items(node.line, items=groups)]
    return groups


def text_of(node: Node) -> str:
    """The one value that a node holds."""
    if isinstance(node, Text):
        return unquoted(" ".join(node.value.splitlines()))
    if isinstance(node, Pairs) and len(node.pairs) == 1 and is_empty(node.pairs[0][1]):
        return node.pairs[0][0].value  # A label copied with its colon.
    raise Mistake("topic_file.one_value")
