"""Reads a step of an address, a parameter's name or a button's label as the roles of its words."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

Roles = frozenset[str]

SOURCE = (Path(__file__).parent / "words.toml").read_text("utf-8")
NAME: Roles = frozenset()  # Of text with any other word, such as "Add-on cart wheels".
_LONGEST = 60
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])")
_DIGIT = re.compile(r"\d")


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text.casefold()))


_WORDS: defaultdict[str, set[str]] = defaultdict(set)
KEYS: dict[str, str] = {}  # The role of each parameter that has one.
for _role, _languages in tomllib.loads(SOURCE).items():
    for _word in (word for listed in _languages.values() for word in listed):
        if _role.endswith("_key"):
            KEYS[_word] = _role
        else:
            _WORDS[_letters(_word)].add(_role)
_KNOWN = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))


@lru_cache(maxsize=16384)
def roles_of(text: str) -> Roles:
    """The roles of its words, and "number" if it has one, provided that it has no other word."""
    if len(text) > _LONGEST:
        return NAME
    letters, place = _letters(text), 0
    roles = {"number"} if _DIGIT.search(text) else set()
    while place < len(letters):
        if not (word := _KNOWN.match(letters, place)):
            return NAME
        roles |= _WORDS[word[0]]
        place = word.end()
    return frozenset(roles)


@lru_cache(maxsize=4096)
def roles_among(identifier: str) -> Roles:
    """The roles in a programmer's name, which may have other words: `yith-compare-add`."""
    return roles_of(identifier) or NAME.union(*map(roles_of, _WORD_BREAK.split(identifier)))


def says_change(roles: Roles) -> bool:
    """Whether words that stand together ask for a change."""
    has_target = not roles.isdisjoint(("list", "private", "owner"))
    return (
        "command" in roles
        or ("verb" in roles and (has_target or "object" in roles))
        or ("weak_verb" in roles and has_target)
        or ("switch" in roles and "setting" in roles)
    )
