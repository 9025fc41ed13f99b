"""Starting, stopping and following crawls."""

from flask import current_app, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from crawler.control import log_path
from crawler.options import Options
from crawler.store.runs import latest_runs, request_stop
from index.catalog.edits import blocked
from topics.errors import TussahError
from topics.schema import Topic
from topics.scope import ScopeRules
from webapp.admin.desk import Desk
from webapp.admin.jobs import jobs, tail
from webapp.charts import line_chart
from webapp.formats import number

RUNS_SHOWN = 8


def topics() -> ResponseReturnValue:
    desks, broken = [], []
    for name in current_app.extensions["home"].names():
        try:
            desks.append(Desk(name))
        except TussahError:
            broken.append(name)
    return render_template("admin/topics.html", desks=desks, broken=broken)


def crawl(name: str) -> ResponseReturnValue:
    from crawler.report.facts import report

    desk = Desk(name)
    activity = desk.activity  # First, so that the figures of a crawl that has ended are final.
    facts, rules = report(desk.database), ScopeRules(desk.topic)
    seeds = [] if desk.topic.uses_sample else desk.topic.seeds
    return desk.page(
        "crawl",
        activity=activity,
        report=facts,
        curve=line_chart(facts.curve, _whole, _whole),
        runs=latest_runs(desk.database, RUNS_SHOWN),
        blocked=blocked(desk.database),
        can_start=_with_all_seeds(desk).has_start,
        refused_seeds={seed: rule for seed in seeds if (rule := rules.refusal(seed))},
        log=tail(log_path(desk.home, name)),
    )


def start(name: str) -> ResponseReturnValue:
    """With `q`, a short crawl for those words."""
    desk = Desk(name)
    desk.home.topic(name)  # The crawl reads the file itself, so the last good one will not do.
    if not _with_all_seeds(desk).has_start:
        flash(gettext("A crawl needs somewhere to start. Add a starting page first."), "bad")
        return redirect(desk.link("edit", _anchor="seeds"), 303)
    query = Options.parse({"query": request.form["q"]}).query if "q" in request.form else ""
    jobs().crawl(name, desk.database, query.replace("\0", ""))
    return redirect(desk.link("crawl"), 303)


def stop(name: str) -> ResponseReturnValue:
    desk = Desk(name)
    request_stop(desk.database)
    flash(gettext("The crawl was asked to stop. What it has found is kept."), "good")
    return redirect(desk.link("crawl"), 303)


def apply(name: str) -> ResponseReturnValue:
    """Another try at changes that failed to reach the stored pages."""
    desk = Desk(name)
    desk.home.topic(name)  # A mistake in the file leads to the page that mends it.
    jobs().apply(name, "retrain")
    return redirect(desk.link("crawl"), 303)


def _with_all_seeds(desk: Desk) -> Topic:
    from crawler.store.knowledge import with_typed_seeds

    return with_typed_seeds(desk.topic, desk.database)


def _whole(pages: float) -> str:
    return number(pages) if pages == int(pages) else ""
