"""Signing in and out, and the guard before every page of the console."""

import math
from urllib.parse import quote

from flask import Response, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError  # type: ignore[import-untyped]

from index.usage.visitors import visitor_of
from webapp.console.attempts import Attempts
from webapp.console.password import Password
from webapp.security import MAX_BODY_BYTES, MAX_UPLOAD_BYTES


def _password() -> Password:
    return Password(current_app.extensions["home"])


def is_editor() -> bool:
    token = session.get("editor")
    return token is not None and _password().has_session(token)


def guard() -> ResponseReturnValue | None:
    if not _password().hashed():
        return render_template("console/closed.html"), 403
    reading = request.method in ("GET", "HEAD")
    request.max_form_memory_size = request.max_content_length  # A long topic must fit.
    if is_editor():
        if request.endpoint == "console.upload":
            request.max_content_length = MAX_UPLOAD_BYTES + MAX_BODY_BYTES
    elif request.endpoint != "console.sign_in":
        if _can_hold_form():
            return _admit() if "password" in request.form and _has_token() else _ask_password()
        back, language = here() if reading else None, request.args.get("lang")
        return redirect(url_for("console.sign_in", next=back, lang=language), 303)
    if reading or _has_token():
        return None
    if is_editor() and _can_hold_form():  # The editor has signed in again in another tab.
        return render_template("console/resend.html", held=_held()), 400
    message = gettext("This form is out of date. Go back, reload the page and try again.")
    return render_template("console/problem.html", message=message), 400


def _has_token() -> bool:
    try:
        validate_csrf(request.form.get("csrf_token"))
    except ValidationError:
        return False
    return True


def _can_hold_form() -> bool:
    """Whether a refused form may be offered for sending again. Another site's never is."""
    if source := request.headers.get("Sec-Fetch-Site"):
        is_ours = source == "same-origin"
    else:  # Over plain HTTP, browsers send only the origin.
        is_ours = not request.origin or request.origin.partition("://")[2] == request.host
    return (
        is_ours
        and request.endpoint not in ("console.sign_in", "console.sign_out")
        and request.mimetype == "application/x-www-form-urlencoded"  # A page cannot hold a file.
        and "csrf_token" in request.form
    )


def _held() -> list[tuple[str, str]]:
    """What was typed. The next page carries it, so the server stores nothing for a stranger."""
    sent = request.form.items(multi=True)
    return [(name, value) for name, value in sent if name not in ("csrf_token", "password")]


def _ask_password(problem: str = "") -> tuple[str, int]:
    return render_template("console/sign_in.html", problem=problem, held=_held()), 403


def _admit() -> ResponseReturnValue | None:
    """Signs the editor in, or else returns the page that says why not."""
    attempts: Attempts = current_app.extensions["attempts"]
    password, visitor = _password(), visitor_of(request.remote_addr)
    if wait := attempts.take(visitor, password.hashed()):
        problem = gettext(
            "Too many wrong passwords. Try again in %(minutes)s min.", minutes=math.ceil(wait / 60)
        )
        return _ask_password(problem)[0], 429, {"Retry-After": str(math.ceil(wait))}
    if not password.matches(request.form.get("password", "")):
        return _ask_password(gettext("That is not the password."))
    attempts.forgive(visitor)
    session.clear()
    session["editor"] = password.open_session()
    return None


def keep_private(response: Response) -> Response:
    # Not no-store, with which the Back button would forget what was typed.
    response.headers["Cache-Control"] = "private, no-cache"
    return response


def here() -> str:
    """This page's address, for coming back to."""
    query = request.query_string.decode("latin-1")
    return quote(request.script_root + request.path) + (f"?{query}" if query else "")


def go_back(otherwise: str) -> ResponseReturnValue:
    """To the address in `next`, as long as that is a page of the console."""
    target = request.values.get("next", "")
    inside = target.startswith(url_for("console.topics")) and target.isprintable()
    return redirect(target if inside else otherwise, 303)


def sign_in() -> ResponseReturnValue:
    if is_editor():
        return go_back(url_for("console.topics"))
    if request.method != "POST":
        return render_template("console/sign_in.html")
    return _admit() or go_back(url_for("console.topics"))


def sign_out() -> ResponseReturnValue:
    _password().close_session(session["editor"])
    session.clear()
    return redirect(url_for("console.sign_in"), 303)
