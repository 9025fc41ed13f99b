"""Headers, cookies and the secret key."""

import os
import secrets

from flask import Flask, Request, Response, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface

from tussah_core.topic.home import Home

MAX_BODY_BYTES = 2_000_000
MAX_UPLOAD_BYTES = 20_000_000  # For a signed-in editor's price list.

# Pictures come from the sellers' own sites. Nothing else does, and nothing inline runs.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' http: https:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class _Sessions(SecureCookieSessionInterface):
    """Keeps the cookie to the site's own path, and to HTTPS wherever the site is on HTTPS."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        # Flask sets up its signer before it looks for the cookie, which most requests lack.
        if self.get_cookie_name(app) not in request.environ.get("HTTP_COOKIE", ""):
            return self.session_class()
        return super().open_session(app, request)

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def install(app: Flask, home: Home) -> None:
    app.secret_key = _secret_key(home)
    app.session_interface = _Sessions()
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES,
        SESSION_COOKIE_NAME="tussah",
        SESSION_COOKIE_SAMESITE="Lax",
    )
    app.after_request(_protect)


def _protect(response: Response) -> Response:
    response.headers.add("X-Content-Type-Options", "nosniff")
    if request.blueprint != "api":
        response.headers.add("Content-Security-Policy", _POLICY)
        # Sellers do not learn what a buyer searched for.
        response.headers.add("Referrer-Policy", "same-origin")
    return response


def _secret_key(home: Home) -> str:
    """Made on first use, and readable by its owner alone."""
    path = home.root / "data" / "secret.key"
    path.parent.mkdir(exist_ok=True)
    with open(path, "a+", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if not file.tell():
            file.write(secrets.token_hex(32))
        # Of two servers that start together, both read the key that was written first.
        file.seek(0)
        return file.read(64)
