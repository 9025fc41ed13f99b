"""Shows the classifier's stems as a page writes them: "purple", and not "purpl"."""

import re

from tussah_core.text.words import stem

_WORD = re.compile(rb"[a-z]{3,30}")


def as_written(terms: list[tuple[str, float]], body: bytes) -> list[tuple[str, float]]:
    """Only the letters of `body` are read, so it needs no parser and no sandbox."""
    words = sorted(map(bytes.decode, set(_WORD.findall(body.lower()))), key=lambda w: (-len(w), w))
    written = {stem(word): word for word in words}  # The shortest spelling is the last.
    return [(written.get(term, term), weight) for term, weight in terms]
