"""The Flask application: the buyers' site, the API and the console for every topic of a home."""

import mimetypes

from flask import Flask

from index.collection import Collections
from tussah_core.topic.home import Home
from webapp import api, errors, language, monitoring, security, site, visibility
from webapp.console import routes

_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(home: Home) -> Flask:
    # Windows takes these from its registry, where they are often wrong, and browsers then refuse.
    for extension, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, extension)
    # No topic's name starts with an underscore.
    app = Flask(__name__, static_url_path="/_static")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.extensions["home"] = home
    app.extensions["collections"] = Collections(home)
    security.install(app, home)
    language.install(app)
    errors.install(app)
    monitoring.install(app)
    visibility.install(app)
    app.register_blueprint(api.blueprint)
    site.install(app)
    routes.install(app)
    return app
