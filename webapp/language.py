"""Chinese or English: the reader's choice, or else the browser's."""

import io
from functools import cache, lru_cache
from gettext import NullTranslations
from pathlib import Path
from urllib.parse import urlencode

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask import Flask, Response, g, request
from flask_babel import Babel, Domain
from markupsafe import Markup

from tussah_core.messages import Message

LANGUAGES = {"en": "English", "zh": "中文"}
TRANSLATIONS = Path(__file__).parent / "translations"
_COOKIE = "lang"
_YEAR = 365 * 86400


def install(app: Flask) -> None:
    Babel(app, locale_selector=language).domain_instance = _PoFiles()
    # Straight to the catalog: Flask-Babel's own way there is slow for a page full of labels.
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]
        lambda text: _catalog(language()).gettext(text),
        lambda one, many, count: _catalog(language()).ngettext(one, many, count),
        newstyle=True,
    )
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.globals.update(language=language, other_language=other_language, _=_in_page)
    app.jinja_env.filters["worded"] = worded
    app.after_request(_remember)


def language() -> str:
    """The current request's language, "zh" or "en"."""
    if (chosen := g.get("language")) is None:
        chosen = request.args.get("lang") or request.cookies.get(_COOKIE)
        if chosen not in LANGUAGES:
            accepted = (tag.lower().partition("-")[0] for tag in request.accept_languages.values())
            chosen = next((tag for tag in accepted if tag in LANGUAGES), "en")
        g.language = chosen
    return str(chosen)


def gettext(text: str, **values: object) -> str:
    """As Flask-Babel's, but quick enough for every card of a page or row of a file."""
    translated = _catalog(language()).gettext(text)
    return translated % values if values else translated


def _in_page(text: str, **values: object) -> Markup:
    """A template's `_`. Jinja's own takes several calls, and a page has dozens of fixed texts."""
    return _markup(language(), text) % values if values else _fixed(language(), text)


def _markup(code: str, text: str) -> Markup:
    return Markup(_catalog(code).gettext(text))


@lru_cache(4096)
def _fixed(code: str, text: str) -> Markup:
    return _markup(code, text) % {}


def worded(said: Message | list[Message] | str) -> str:
    """In the reader's language, and in the console's terms there. Plain text is shown as it is."""
    if isinstance(said, Message):
        return said.text(language(), console=request.blueprint == "console")
    return " · ".join(dict.fromkeys(map(worded, said))) if isinstance(said, list) else said


def other_language() -> tuple[str, str, str]:
    """The other language's code and name, and the address of this page in it."""
    code = next(code for code in LANGUAGES if code != language())
    kept = [(key, value) for key, value in request.args.items(multi=True) if key != "lang"]
    return code, LANGUAGES[code], "?" + urlencode([*kept, ("lang", code)])


def _remember(response: Response) -> Response:
    if "language" in g:
        response.headers.add("Vary", "Accept-Language, Cookie")
        if request.args.get("lang") in LANGUAGES:
            remember(response, _COOKIE, g.language, request.script_root or "/")
    return response


def remember(response: Response, name: str, value: str, path: str) -> None:
    """Keeps a reader's choice in a cookie. The address of a feed or a file is no choice."""
    if response.mimetype == "text/html" and response.status_code < 500:
        response.set_cookie(
            name, value, _YEAR, path=path, secure=request.is_secure, httponly=True, samesite="Lax"
        )


class _PoFiles(Domain):  # type: ignore[misc]
    def get_translations(self) -> NullTranslations:
        return _catalog(language())


@cache
def _catalog(code: str) -> Translations:
    """Every .po file of a language, compiled in memory so that there is nothing to build."""
    merged = Translations()
    for path in sorted((TRANSLATIONS / code).glob("*.po")):
        compiled = io.BytesIO()
        with path.open("rb") as file:
            write_mo(compiled, read_po(file, locale=code))
        compiled.seek(0)
        part = Translations(compiled)
        merged.merge(part)
        merged.plural = part.plural  # `merge` leaves it out.
    return merged
