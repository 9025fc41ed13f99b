"""The Flask application: the buyers' site, the API and the console for every topic of a home."""

from flask import Flask

from index.collection import Collections
from topics.home import Home
from webapp import api, errors, language, monitoring, security, shop
from webapp.admin import console


def create_app(home: Home) -> Flask:
    # No topic's name starts with an underscore.
    app = Flask(__name__, static_url_path="/_static")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.extensions["home"] = home
    app.extensions["collections"] = Collections(home)
    security.install(app, home)
    language.install(app)
    errors.install(app)
    monitoring.install(app)
    app.register_blueprint(api.blueprint)
    shop.install(app)
    console.install(app)
    return app
