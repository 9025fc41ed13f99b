"""Reads the JSON, and the JavaScript that is nearly JSON, in a page's scripts."""

import json
import re
from typing import Any

MAX_REPAIRED = 400_000  # Characters.

_TOKEN = re.compile(
    r""""[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|/\*.*?\*/|//[^\n]*|,(?=\s*[}\]])|"""
    r"""[\w$.+-]+|[\[\]{}]""",
    re.DOTALL,
)
_VALID = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_AS_KEY = re.compile(r"\s*:")
_DECODER = json.JSONDecoder(strict=False)


def literal_at(text: str, start: int, decoder: json.JSONDecoder = _DECODER) -> Any:
    """The array or object that begins at `start`, or None. What follows it is ignored."""
    try:
        try:
            return decoder.raw_decode(text, start)[0]
        except ValueError:
            return decoder.raw_decode(_repaired(text, start))[0]
    except (ValueError, RecursionError):
        return None


def _repaired(text: str, start: int) -> str:
    """Quotes bare words, and drops comments and trailing commas."""
    parts, depth, end = [], 0, start
    for match in _TOKEN.finditer(text, start, start + MAX_REPAIRED):
        token = match[0]
        if token[0] in ",/":
            token = ""
        elif token[0] == "'":
            token = '"' + re.sub(r'(?<!\\)"', r'\\"', token[1:-1].replace("\\'", "'")) + '"'
        elif token in "[]{}":
            depth += 1 if token in "[{" else -1
        elif token[0] != '"' and (not _VALID.fullmatch(token) or _AS_KEY.match(text, match.end())):
            token = f'"{token}"'
        parts += [text[end : match.start()], token]
        end = match.end()
        if depth <= 0:
            break
    return "".join(parts)
