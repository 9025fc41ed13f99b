"""Making and changing a topic."""

from flask import abort, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import select

from index.catalog.tables import contents, records
from topics import editing
from topics.errors import TussahError
from topics.file.problems import TopicError
from topics.home import Home
from topics.loading import parse_topic
from topics.schema import Topic
from webapp.admin.access import go_back
from webapp.admin.desk import Desk
from webapp.admin.form.draft import Draft
from webapp.admin.form.inputs import RECORD_LABELS
from webapp.admin.form.kinds import address
from webapp.admin.inquiries import Trial, inquire, try_page
from webapp.admin.jobs import jobs
from webapp.admin.messages import reworded

# What a crawl learned holds only while these stay the same.
_WORDS = {"keywords", "exclude", "synonyms", "dictionary", "fields"}
_BEAR_ON_STORED_PAGES = _WORDS | {"prices", "sites", "scope", "examples"}


def new() -> ResponseReturnValue:
    home: Home = current_app.extensions["home"]
    draft = Draft(None, request.form if request.method == "POST" else None)
    if request.method != "POST":
        return _form(draft)
    with draft.noting_mistakes():
        name = draft.new_name(home)
        topic = draft.preview(home, name)
        if _wants_trial():
            return _trial(draft, home, topic, None, learned=False)
        editing.create_topic(home, name, draft.changes)
        flash(gettext("The topic is saved."), "good")
        return redirect(url_for("admin.crawl", name=name), 303)
    return _form(draft)


def edit(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    file = editing.open_topic(desk.home, name)
    saved = parse_topic(file.text, file.path)
    draft = Draft(saved, request.form if request.method == "POST" else None, file.version)
    if request.method != "POST" or draft.overtaken:
        return _form(draft, desk)
    with draft.noting_mistakes():
        topic = draft.preview(desk.home, name)
        if _wants_trial():
            activity, changed = desk.activity, _differences(saved, topic) & _WORDS
            learned = bool(activity.run) and not activity.pending and not changed
            return _trial(draft, desk.home, topic, desk, learned)
        _follow(desk, saved, editing.save_changes(desk.home, name, draft.changes, file.version))
        flash(gettext("The topic is saved."), "good")
        return redirect(desk.link("edit"), 303)
    return _form(draft, desk)


def mend(name: str) -> ResponseReturnValue:
    """The text of a file that has mistakes, and so cannot fill the form.

    A sound file is never offered as text. That keeps `${NAME}`, which sends the server's
    environment to a site, with those who can reach the file itself.
    """
    home: Home = current_app.extensions["home"]
    if name not in home.names():
        abort(404)
    try:
        file = editing.open_topic(home, name)
    except TopicError as error:  # It is not text at all.
        return render_template("admin/problem.html", message=str(error)), 503
    try:
        parse_topic(file.text, file.path)
        return redirect(url_for("admin.edit", name=name), 303)
    except TopicError as error:
        problems = error.problems
    text, trouble = request.form.get("text", file.text), ""
    if request.method == "POST":
        try:
            editing.save_text(home, name, text, request.form["version"])
        except TopicError as error:
            problems = error.problems
        except TussahError as error:
            trouble = reworded(str(error))
        else:
            _follow(Desk(name), None, home.topic(name))
            flash(gettext("The topic is saved."), "good")
            return redirect(url_for("admin.edit", name=name), 303)
    version = request.form.get("version", file.version)
    page = render_template(
        "admin/mend.html",
        topic=name,
        text=text,
        version=version,
        problems=problems,
        trouble=trouble,
    )
    return page, 400 if request.method == "POST" else 200


def add_seed(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    extend(desk, "seeds", [address(request.form["url"])])
    flash(gettext("Added to the starting pages. The next crawl will fetch it."), "good")
    return go_back(desk.link("crawl"))


def extend(desk: Desk, setting: str, items: list[str]) -> None:
    """Adds to one of the topic's lists."""
    file = editing.open_topic(desk.home, desk.name)
    saved = parse_topic(file.text, file.path)
    changes = {setting: [*getattr(saved, setting), *items]}
    try:
        _follow(desk, saved, editing.save_changes(desk.home, desk.name, changes, file.version))
    except TopicError as error:  # The mistake is in the items, and not in the file.
        raise TussahError(error.problems[0].message) from error


def _wants_trial() -> bool:
    """Enter presses the form's first button, which tries the address if there is one."""
    pressed = request.form.get("do")
    return pressed == "try" or (pressed == "enter" and bool(request.form.get("url", "").strip()))


def _trial(
    draft: Draft, home: Home, topic: Topic, desk: Desk | None, learned: bool
) -> ResponseReturnValue:
    try:
        trial = inquire(try_page, home, topic, address(request.form.get("url", "")), learned)
    except TussahError as error:
        return _form(draft, desk, failure=str(error))
    return _form(draft, desk, trial=trial, tried=topic)


def _form(draft: Draft, desk: Desk | None = None, **trial: Trial | Topic | str) -> tuple[str, int]:
    page = render_template(
        "admin/settings.html", draft=draft, desk=desk, labels=RECORD_LABELS, **trial
    )
    return page, 409 if draft.overtaken else 400 if draft.has_problems else 200


def _differences(before: Topic | None, after: Topic) -> set[str]:
    return {name for name, value in after if value != getattr(before, name, None)}


def _follow(desk: Desk, before: Topic | None, after: Topic) -> None:
    """Has the stored pages follow a change to the topic."""
    changed = _differences(before, after) & _BEAR_ON_STORED_PAGES
    with desk.database.read() as connection:
        stored = any(
            connection.execute(select(column).limit(1)).first()
            for column in (contents.c.url, records.c.key)
        )
    if changed and (stored or desk.activity.phase != "idle"):
        jobs().apply(desk.name, "reprocess" if "fields" in changed else "retrain")
