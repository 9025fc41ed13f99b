"""The words that a reader of Chinese ("zh") or English ("en") sees for a topic's names."""

import re
from collections.abc import Sequence

from tussah_core.text.han import has_han
from tussah_core.topic.schema import Topic, TopicField


def _choose(words: Sequence[str], language: str) -> str:
    """The first word in the language, or else the first."""
    chinese = language.startswith("zh")
    return next((word for word in words if has_han(word) == chinese), words[0])


def _halves(title: str) -> list[str]:
    return [half.strip() for half in re.split("[|｜]", title) if half.strip()]


def topic_title(topic: Topic, language: str) -> str:
    return _choose(_halves(topic.title) or [topic.name], language)


def field_title(topic: Topic, name: str, language: str) -> str:
    """The field's title, or without one its name or a label."""
    field = topic.fields.get(name, TopicField())
    title = _choose(_halves(field.title) or [name.replace("_", " "), *field.labels], language)
    return title[:1].upper() + title[1:]


def value_title(topic: Topic, name: str, value: str, language: str) -> str:
    """A field's value, or the first of its other words that is in the reader's language."""
    others = topic.fields[name].values.get(value, []) if name in topic.fields else []
    if not others and name in topic.fields:
        others = next((group for group in topic.synonyms if value in group), [])
    title = _choose([value, *others], language)
    return title if title == value else title[:1].upper() + title[1:]
