from pathlib import Path

from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

import webapp
from webapp.language import TRANSLATIONS


def test_every_string_is_translated_and_every_translation_is_used():
    jinja = {"trimmed": "true", "silent": "false"}
    found = extract_from_dir(
        Path(webapp.__file__).parent,
        [("**.py", "python"), ("templates/**", "jinja2"), ("**/templates/**", "jinja2")],
        {"templates/**": jinja, "**/templates/**": jinja},
        keywords=DEFAULT_KEYWORDS | {"lazy_gettext": None},
    )
    used = {message if isinstance(message, str) else message[0] for _, _, message, *_ in found}
    translated = set()
    for path in (TRANSLATIONS / "zh").glob("*.po"):
        with path.open("rb") as file:
            catalog = read_po(file, locale="zh", abort_invalid=True)
        assert list(catalog.check()) == []  # The placeholders agree.
        for message in catalog:
            if message.id and not message.fuzzy and message.string and all(message.string):
                translated.add(message.id[0] if message.pluralizable else message.id)
    assert used == translated
