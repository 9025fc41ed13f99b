"""What a crawl says when it ends: why it stopped, and what to run next."""

from collections.abc import Iterator

from crawler.jobs.crawl import Run
from crawler.jobs.failures import failures
from crawler.store.runs import results_of
from crawler.store.sources import source_problems
from index.catalog.notices import current_notices
from index.catalog.records import Records
from tussah_core.messages import Message

MAX_PROBLEMS_SHOWN = 10


def summary(run: Run) -> Iterator[Message]:
    name = run.topic.name
    yield Message("crawl.done", tally=run.tally.message)
    yield {
        "finished": Message("crawl.ended_finished"),
        "budget": Message("crawl.ended_budget", name=name),
        "time": Message("crawl.ended_time"),
        "shutdown": Message("crawl.ended_shutdown", name=name),
        "nothing due": Message("crawl.ended_nothing_due", name=name),
        "nothing on topic": Message("crawl.ended_off_topic"),
        "hosts away": Message("crawl.ended_hosts_away", name=name),
    }.get(run.reason, Message("crawl.ended_otherwise", reason=run.reason))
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
    yield from failures(run)
    notices = [each.message for each in current_notices(run.database) if each.time >= run.started]
    yield from notices[:MAX_PROBLEMS_SHOWN]
    with run.database.read() as connection:
        problems = source_problems(connection)
    yield from problems[:MAX_PROBLEMS_SHOWN]
    if more := len(problems[MAX_PROBLEMS_SHOWN:]):
        yield Message("sources.more_problems", count=more, name=name)
    if records := Records(run.database).count():
        yield Message("crawl.searchable", records=records)
    else:
        yield Message("crawl.nothing_searchable", name=name)
    if run.topic.uses_sample:
        yield Message("crawl.sample", name=name)
