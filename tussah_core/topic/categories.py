"""Which of a topic's fields takes a shop's own categories."""

from tussah_core.text.words import normalize
from tussah_core.topic.schema import Topic

# The built-in field of a topic that has none for them.
CATEGORY = "category"
CATEGORY_NAMES = (CATEGORY, "categories", "分类", "品类")


def category_field(topic: Topic) -> str | None:
    for name, field in topic.fields.items():
        words = [name, *field.title.replace("｜", "|").split("|"), *field.labels]
        if not field.unit and any(normalize(word).strip() in CATEGORY_NAMES for word in words):
            return name
    return None
