"""What a crawl says when it ends: why it stopped, and what to run next."""

from crawler.jobs.crawl import Run
from crawler.store.focus_state import start_urls
from crawler.store.pages import page_state
from crawler.store.runs import results_of
from index.catalog.records import Records

MAX_SEEDS_CHECKED = 100
_WHY = {
    "finished": "no promising links are left.",
    "budget": "it reached its page limit. Run `scrapy crawl {name}` again to go on.",
    "time": "it reached the time limit of a crawl on demand.",
    "shutdown": "it was asked to. Run `scrapy crawl {name}` again to go on.",
    "nothing due": "no page is new or due. `scrapy crawl {name} -a refresh=all` revisits them all.",
    "nothing on topic": (
        "none of its last 1,000 pages was on topic. "
        "Add seeds that are nearer the topic, or keywords that the sites really use."
    ),
    "hosts away": (
        "the remaining sites are not answering, or asked it to wait. "
        "Run `scrapy crawl {name}` again later."
    ),
}
_SETBACKS = {
    "error": "failed",
    "missing": "not found",
    "gone": "gone",
    "refused": "refused",
    "unreadable": "unreadable",
    "wall": "behind a login or captcha",
    "trap": "skipped as traps",
}


def summary(run: Run) -> list[str]:
    name = run.topic.name
    why = _WHY.get(run.reason, f"Scrapy closed it ({run.reason}).").format(name=name)
    lines = [f"Done: {run.tally}.", f"The crawl stopped because {why}"]
    results = results_of(run.database, run.id)
    if counts := [f"{results[key]:,} {text}" for key, text in _SETBACKS.items() if results[key]]:
        lines.append(f"Other pages: {', '.join(counts)}. See `tussah report {name}`.")
    for url in start_urls(run.topic)[:MAX_SEEDS_CHECKED]:
        state = page_state(run.database, url)
        if state and state.outcome in _SETBACKS:
            lines.append(f"Could not crawl the seed {url}: {state.detail}")
        elif state and state.outcome == "redirect" and run.focus_state.refusal(state.detail or ""):
            lines.append(f"The seed {url} redirects to {state.detail}, which is out of scope.")
    if records := Records(run.database).count():
        lines.append(f"{records:,} records are searchable. Next: `tussah serve`.")
    else:
        lines.append(f"Nothing is searchable yet. `tussah explain {name} URL` says why.")
    if run.topic.uses_sample:
        lines.append(
            f"This is sample data. Put your own sites under `seeds` in topics/{name}.yaml."
        )
    return lines
