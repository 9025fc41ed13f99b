"""Starting, stopping and following crawls."""

import time

from flask import flash, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from crawler.jobs.options import Options
from crawler.jobs.schedule import next_crawl
from crawler.store.runs import latest_runs, request_stop
from crawler.store.waits import current_wait
from index.catalog.notices import current_notices, dismiss
from index.writing.edits import blocked
from webapp.charts import line_chart
from webapp.console.context import ConsoleContext
from webapp.console.jobs import crawl_notes, jobs
from webapp.formats import number

RUNS_SHOWN = 8


def crawl(name: str) -> ResponseReturnValue:
    from crawler.report.facts import report
    from crawler.report.verdict import ending

    console = ConsoleContext(name)
    activity = console.activity  # First, so that the figures of a crawl that has ended are final.
    facts = report(console.database, console.crawled.seeds)
    return console.page(
        "crawl",
        activity=activity,
        report=facts,
        curve=line_chart(facts.curve, _whole, _whole),
        runs=latest_runs(console.database, RUNS_SHOWN),
        next_crawl=next_crawl(console.database, console.topic),
        now=time.time(),
        blocked=blocked(console.database),
        can_start=console.crawled.has_start,
        lapsed=[each for each in current_notices(console.database) if each.kind == "price"],
        wait=current_wait(console.database) if activity.phase == "crawling" else None,
        ending=lambda run: ending(run.stop_reason, name),
        log=crawl_notes(console.home, name),
    )


def start(name: str) -> ResponseReturnValue:
    """With `q`, a short crawl for those words. With `refresh`, one that checks pages now."""
    console = ConsoleContext(name)
    console.home.topic(name)  # The crawl reads the file itself, so the last good one will not do.
    if not console.crawled.has_start:
        flash(gettext("A crawl needs somewhere to start. Add a starting page first."), "bad")
        return redirect(console.link("edit", _anchor="seeds"), 303)
    given = {"query": request.form.get("q"), "refresh": request.form.get("refresh")}
    arguments = {key: text.replace("\0", " ") for key, text in given.items() if text is not None}
    Options.parse(arguments)
    jobs().crawl(name, console.database, **arguments)
    return redirect(console.link("crawl"), 303)


def stop(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    request_stop(console.database)
    flash(gettext("The crawl was asked to stop. What it has found is kept."), "good")
    return redirect(console.link("crawl"), 303)


def apply(name: str) -> ResponseReturnValue:
    """Another try at changes that failed to reach the stored pages."""
    console = ConsoleContext(name)
    console.home.topic(name)  # A mistake in the file leads to the page that mends it.
    jobs().apply(name, "retrain")
    return redirect(console.link("crawl"), 303)


def dismiss_notice(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    with console.database.write() as connection:
        dismiss(connection, "price", request.form["id"])
    return redirect(console.link("crawl"), 303)


def _whole(pages: float) -> str:
    return number(pages) if pages == int(pages) else ""
