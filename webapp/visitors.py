"""Whose searches and clicks go into the usage log."""

from flask import current_app, request, session

from index.usage.visitors import visitor_of


def counted_visitor() -> str | None:
    """None for an editor, who tries things that no buyer asked for."""
    # Reading the session makes an answer vary by cookie, so it is read only if there is one.
    is_editor = current_app.config["SESSION_COOKIE_NAME"] in request.cookies and "editor" in session
    return visitor_of(request.remote_addr) if request.method == "GET" and not is_editor else None
