"""Wording by which a thing is said to be only like something, or to be without it."""

import re

# By language. The first kind stands before the thing's name, and the second after it.
_BEFORE = {
    "en": "faux|fake|imitation|artificial|art|vegan|synthetic|mock|non|not|no|without|like"
    "|(?:look|feel|drape|sheen|shine|touch) of|(?:alternative|similar|compared) to"
    "|(?:soft|smooth) as|instead of|than",
    "zh": "仿|非|假|不含|不是|人造|媲美|堪比|类似|如|似",
}
_AFTER = {
    "en": "like|free|look|feel|touch|effect|imitation|alternative|substitute",
    "zh": "般|手?感|质感|触感|光泽|效果",
}
_ENDS_BEFORE = re.compile(
    rf"(?:\b(?:{_BEFORE['en']})[ -](?:(?:real|pure|genuine) )?|(?:{_BEFORE['zh']})真?)$"
)
_STARTS_AFTER = re.compile(rf"[ -]?(?:{_AFTER['en']})\b|{_AFTER['zh']}")
_REACH = 24


def is_imitation(text: str, start: int, end: int) -> bool:
    """Whether the word at this place in normalised text is denied: "faux silk", 真丝感."""
    before = _ENDS_BEFORE.search(text, max(0, start - _REACH), start)
    return bool(before or _STARTS_AFTER.match(text, end))
