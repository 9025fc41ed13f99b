"""What a crawl says when it ends: its figures, and then its verdict."""

from collections.abc import Iterator
from dataclasses import replace

from crawler.jobs.crawl import Run
from crawler.report.verdict import verdict
from crawler.store.runs import latest_runs, results_of
from index.catalog.notices import current_notices
from tussah_core.messages import Message

MAX_NOTICES_SHOWN = 10


def summary(run: Run) -> Iterator[Message]:
    name = run.topic.name
    yield Message("crawl.done", tally=run.tally.message)
    state = replace(latest_runs(run.database)[0], stop_reason=run.reason)  # Others may go on.
    judged = verdict(run.database, run.topic, state)
    assert judged
    if judged.ending:
        yield judged.ending
    results = results_of(run.database, run.id)
    setbacks = {
        "error": Message("crawl.count_error", count=results["error"]),
        "missing": Message("crawl.count_missing", count=results["missing"]),
        "gone": Message("crawl.count_gone", count=results["gone"]),
        "refused": Message("crawl.count_refused", count=results["refused"]),
        "unreadable": Message("crawl.count_unreadable", count=results["unreadable"]),
        "wall": Message("crawl.count_wall", count=results["wall"]),
        "trap": Message("crawl.count_trap", count=results["trap"]),
    }
    if counts := [count for outcome, count in setbacks.items() if results[outcome]]:
        yield Message("crawl.other_pages", counts=counts, name=name)
    lapsed = [n for n in current_notices(run.database) if n.kind == "price"]
    yield from [n.message for n in lapsed if n.time >= int(state.started)][:MAX_NOTICES_SHOWN]
    yield from (cause.message for cause in (*judged.minor, *judged.causes))
    yield judged.headline
    if run.topic.uses_sample:
        yield Message("crawl.sample", name=name)
