"""Making and changing a topic."""

from collections.abc import Callable
from operator import attrgetter

from flask import abort, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import select

from crawler.jobs import topics
from index.catalog.tables import contents, records
from index.ownership import vouch_for
from tussah_core.errors import TussahError
from tussah_core.topic import editing
from tussah_core.topic.file.problems import TopicError
from tussah_core.topic.home import Home
from tussah_core.topic.loading import parse_topic
from tussah_core.topic.schema import Topic
from tussah_core.topic.selectors import RECORD_RULES
from tussah_core.urls import host_of
from webapp.console import effects
from webapp.console.access import go_back
from webapp.console.context import ConsoleContext
from webapp.console.form.draft import Draft, with_rules
from webapp.console.form.inputs import RECORD_LABELS
from webapp.console.form.kinds import address
from webapp.console.inquiries import inquire, try_page
from webapp.console.jobs import jobs
from webapp.console.seeds import SeedChange
from webapp.language import worded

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
        with jobs().halted(name):  # A removed topic's crawl may still be running.
            aside = topics.create(home, name, draft.changes)
        flash(gettext("The topic is saved."), "good")
        if aside:
            flash(worded(aside), "good")
        if request.form.get("do") == "crawl" and topic.has_start:
            jobs().crawl(name, ConsoleContext(name).database)
        return redirect(url_for("console.crawl", name=name), 303)
    return _form(draft)


def edit(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    file = editing.open_topic(console.home, name)
    saved = parse_topic(file.text, file.path)
    draft = Draft(saved, request.form if request.method == "POST" else None, file.version)
    if request.method != "POST" or draft.overtaken:
        return _form(draft, console)
    with draft.noting_mistakes():
        topic = draft.preview(console.home, name)
        if _wants_trial():
            activity, changed = console.activity, _differences(saved, topic) & _WORDS
            learned = bool(activity.run) and not activity.pending and not changed
            return _trial(draft, console.home, topic, console, learned)
        seeds = SeedChange(console, saved.seeds, topic.seeds)
        if not seeds.is_answered:
            return _form(draft, console, leaving=seeds.leaving)
        vouch_for(console.database, topic)
        _follow(
            console, saved, editing.save_changes(console.home, name, draft.changes, file.version)
        )
        flash(gettext("The topic is saved."), "good")
        seeds.carry_out()
        return redirect(console.link("edit"), 303)
    return _form(draft, console)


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
        return render_template("console/problem.html", message=worded(error.message)), 503
    problems, trouble = [], ""
    # Someone else's version is shown once, so that the next save may replace it.
    overtaken = request.form.get("version", file.version) != file.version
    try:
        parse_topic(file.text, file.path)
    except TopicError as error:
        problems = error.problems
    if not problems and not overtaken:
        return redirect(url_for("console.edit", name=name), 303)
    text = request.form.get("text", file.text)
    if request.method == "POST" and not overtaken:
        try:
            editing.save_text(home, name, text, file.version)
        except TopicError as error:
            problems = error.problems
        except TussahError as error:
            trouble = worded(error.message)
        else:
            _follow(ConsoleContext(name), None, home.topic(name))
            flash(gettext("The topic is saved."), "good")
            return redirect(url_for("console.edit", name=name), 303)
    page = render_template(
        "console/mend.html",
        topic=name,
        text=text,
        file=file,
        overtaken=overtaken,
        problems=problems,
        trouble=trouble,
    )
    return page, 409 if overtaken else 400 if request.method == "POST" else 200


def add_seed(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    extend(console, "seeds", [address(request.form["url"])])
    flash(gettext("Added to the starting pages. The next crawl will fetch it."), "good")
    return go_back(console.link("crawl"))


def extend(console: ConsoleContext, setting: str, items: list[str]) -> None:
    """Adds to one of the topic's lists."""
    change_settings(console, lambda saved: {setting: [*attrgetter(setting)(saved), *items]})


def change_settings(
    console: ConsoleContext, changes_to: Callable[[Topic], editing.Changes]
) -> None:
    file = editing.open_topic(console.home, console.name)
    saved = parse_topic(file.text, file.path)
    changes = changes_to(saved)
    try:
        _follow(
            console, saved, editing.save_changes(console.home, console.name, changes, file.version)
        )
    except TopicError as error:  # The mistake is in the change, and not in the file.
        raise TussahError(error.problems[0].message) from error


def _wants_trial() -> bool:
    """Enter presses the form's first button, which tries the address if there is one."""
    pressed = request.form.get("do")
    return pressed == "try" or (pressed == "enter" and bool(request.form.get("url", "").strip()))


def _trial(
    draft: Draft, home: Home, topic: Topic, console: ConsoleContext | None, learned: bool
) -> ResponseReturnValue:
    right = {
        name: typed
        for name in (*RECORD_RULES, *draft.saved.fields)
        if (typed := request.form.get(f"right {name}", "").strip())
    }
    try:
        url = address(request.form.get("url", ""))
        trial = inquire(try_page, home, topic, url, learned, right)
        if trial.written:
            posted = with_rules(request.form, draft, host_of(trial.url), trial.written)
            draft = Draft(draft.saved if console else None, posted, draft.version)
    except TussahError as error:
        return _form(draft, console, failure=worded(error.message))
    return _form(draft, console, trial=trial, tried=topic)


def _form(draft: Draft, console: ConsoleContext | None = None, **shown: object) -> tuple[str, int]:
    page = render_template(
        "console/settings.html", draft=draft, console=console, labels=RECORD_LABELS, **shown
    )
    return page, 409 if draft.overtaken else 400 if draft.has_problems else 200


def _differences(before: Topic | None, after: Topic) -> set[str]:
    return {name for name, value in after if value != getattr(before, name, None)}


def _follow(console: ConsoleContext, before: Topic | None, after: Topic) -> None:
    """Has the stored pages follow a change to the topic."""
    changed = _differences(before, after) & _BEAR_ON_STORED_PAGES
    with console.database.read() as connection:
        stored = any(
            connection.execute(select(column).limit(1)).first()
            for column in (contents.c.url, records.c.key)
        )
    if changed and (stored or console.activity.phase != "idle"):
        with console.database.write() as connection:
            effects.watch(connection, {})
        jobs().apply(console.name, "reprocess" if "fields" in changed else "retrain")
