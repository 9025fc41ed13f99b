"""Which answers are worth downloading, by their content type."""

from collections.abc import Callable

from tussah_core.topic.schema import Topic

# What a document's content type holds, for each entry of scope.types.
_MARKS = {
    "html": ("html", "text/plain"),
    "pdf": ("pdf",),
    "docx": ("msword", "wordprocessingml"),
    "pptx": ("ms-powerpoint", "presentationml"),
    "xlsx": ("ms-excel", "spreadsheetml"),
}
_UNLABELLED = ("octet-stream", "download", "application/zip")


def accepted_types(topic: Topic) -> Callable[[str], bool]:
    # HTML is always read, since its links lead to the documents.
    marks = [mark for name in {"html", *topic.scope.types} for mark in _MARKS[name]]
    if set(topic.scope.types) - {"html"}:
        marks += _UNLABELLED
    return lambda content_type: not content_type or any(m in content_type.lower() for m in marks)
