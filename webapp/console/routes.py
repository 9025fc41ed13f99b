"""The console's addresses, and what it shows when something fails."""

from flask import Blueprint, Flask, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue, RouteCallable
from flask_wtf.csrf import generate_csrf

from index.collection import UnknownTopic
from tussah_core.errors import TussahError
from tussah_core.topic.file.problems import TopicError
from webapp.console import (
    access,
    crawls,
    facets,
    lists,
    marks,
    records,
    searches,
    settings,
    sites,
    suggestions,
    topics,
    words,
)
from webapp.console.attempts import Attempts
from webapp.console.jobs import Jobs
from webapp.console.uploads import Uploads
from webapp.language import worded
from webapp.site.cards import web_link

_GET, _POST, _BOTH = ["GET"], ["POST"], ["GET", "POST"]
_ROUTES: list[tuple[str, list[str], RouteCallable]] = [
    ("/", _GET, topics.topics),
    ("/sign-in", _BOTH, access.sign_in),
    ("/sign-out", _POST, access.sign_out),
    ("/new", _BOTH, settings.new),
    ("/topics/<name>/", _GET, crawls.crawl),
    ("/topics/<name>/start", _POST, crawls.start),
    ("/topics/<name>/stop", _POST, crawls.stop),
    ("/topics/<name>/apply", _POST, crawls.apply),
    ("/topics/<name>/manage", _GET, topics.manage),
    ("/topics/<name>/rename", _POST, topics.rename),
    ("/topics/<name>/hide", _POST, topics.hide),
    ("/topics/<name>/delete", _POST, topics.delete),
    ("/topics/<name>/settings", _BOTH, settings.edit),
    ("/topics/<name>/mend", _BOTH, settings.mend),
    ("/topics/<name>/seed", _POST, settings.add_seed),
    ("/topics/<name>/remove-seed", _POST, sites.remove_seed),
    ("/topics/<name>/allow", _POST, sites.allow),
    ("/topics/<name>/use-browser", _POST, sites.use_browser),
    ("/topics/<name>/dismiss", _POST, crawls.dismiss_notice),
    ("/topics/<name>/review", _GET, marks.review),
    ("/topics/<name>/mark", _POST, marks.mark),
    ("/topics/<name>/why", _GET, marks.why),
    ("/topics/<name>/searches", _GET, searches.searches),
    ("/topics/<name>/suggestions", _GET, suggestions.suggestions),
    ("/topics/<name>/accept-suggestions", _POST, suggestions.accept_suggestions),
    ("/topics/<name>/dictionary", _GET, words.dictionary),
    ("/topics/<name>/accept", _POST, words.accept),
    ("/topics/<name>/records", _GET, records.records),
    ("/topics/<name>/record", _BOTH, records.record),
    ("/topics/<name>/change", _POST, records.change),
    ("/topics/<name>/block", _POST, sites.block),
    ("/topics/<name>/filters", _GET, facets.facets),
    ("/topics/<name>/filter", _POST, facets.change_facet),
    ("/topics/<name>/find-filters", _POST, facets.switch_facets),
    ("/topics/<name>/lists", _GET, lists.lists),
    ("/topics/<name>/upload", _POST, lists.upload),
    ("/topics/<name>/upload/<token>", _BOTH, lists.preview),
    ("/topics/<name>/remove-list", _POST, lists.remove),
    ("/topics/<name>/undo-import", _POST, lists.undo),
]
_MAX_FLASHED = 300  # A message travels in the cookie.


def install(app: Flask) -> None:
    blueprint = Blueprint("console", __name__, url_prefix="/admin")
    for rule, methods, view in _ROUTES:
        blueprint.add_url_rule(rule, view_func=view, methods=methods)
    blueprint.before_request(access.guard)
    blueprint.after_request(access.keep_private)
    blueprint.register_error_handler(TussahError, _explain)
    blueprint.register_error_handler(413, lists.too_large)
    app.register_blueprint(blueprint)
    app.extensions.update(attempts=Attempts(), jobs=Jobs(app.extensions["home"]))
    app.extensions["is_editor"] = access.is_editor
    app.extensions["uploads"] = Uploads(app.extensions["home"])
    app.config["WTF_CSRF_TIME_LIMIT"] = None  # A form lasts as long as its session.
    app.jinja_env.globals.update(
        csrf_token=generate_csrf, is_editor=access.is_editor, here=access.here
    )
    app.jinja_env.filters["web_link"] = web_link


def _explain(error: TussahError) -> ResponseReturnValue:
    """Unlike a visitor, an editor is told the cause."""
    name = (request.view_args or {}).get("name")
    if isinstance(error, UnknownTopic):
        return render_template("error.html", status=404), 404
    if isinstance(error, TopicError) and name:
        return redirect(url_for("console.mend", name=name), 303)
    if request.method == "POST" and name:
        flash(worded(error.message)[:_MAX_FLASHED], "bad")
        return access.go_back(url_for("console.crawl", name=name))
    return render_template("console/problem.html", message=worded(error.message)), 503
