"""`tussah report`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tussah.terminal import show

if TYPE_CHECKING:
    from crawler.report.facts import HostFacts, Report

_TOP = 10


@click.command()
@click.argument("topic")
@click.option(
    "--picture",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the harvest curve, as SVG.  [default: data/TOPIC/harvest.svg]",
)
def report(topic: str, picture: Path | None) -> None:
    """Show how the crawls of TOPIC went: each shop, harvest, best and worst hosts, and problems."""
    from contextlib import closing

    from crawler.report import facts
    from crawler.report.curve import curve_svg
    from crawler.store.focus_state import as_crawled
    from index.catalog.database import Database
    from tussah_core.topic.home import Home

    home = Home.find()
    settings = home.topic(topic)
    with closing(Database.open(home, topic)) as database:
        found = facts.report(database, as_crawled(settings, database).seeds)
    if not found.hosts:
        click.echo(f"Nothing has been crawled yet. Run `scrapy crawl {topic}`.")
        show(map(str, found.source_problems))
        return
    picture = picture or home.data(topic) / "harvest.svg"
    picture.write_text(curve_svg(found.curve), encoding="utf-8")
    click.echo(f"{found.pages:,} pages are stored, and {found.curve[-1][1]:,} records are kept.")
    click.echo(f"Topic degree: {found.degree:.0%} of the pages gave a record.")
    click.echo(f"Harvest curve: {picture}")
    show(_lines(found))


def _lines(found: Report) -> Iterator[str]:
    for shop in found.shops:
        yield f"\n{_called(shop.name, shop.host)}"
        yield (
            f"  Products: {shop.seen:,} seen, {shop.kept:,} kept, {shop.left_out:,} left out. "
            f"Requests: {shop.requests:,}."
        )
        yield from (f"  - {skipped}" for skipped in shop.skipped)
    yield from _hosts("Best hosts", found.best_hosts(_TOP))
    yield from _hosts("Worst hosts (consider scope.deny)", found.worst_hosts(_TOP))
    if found.scripted_hosts:
        yield "\nThese look as if they need JavaScript (set `javascript: true` under `sites`)"
        yield from (f"  {host.scripted:>7,}  {host.host}" for host in found.scripted_hosts)
    if found.walled_hosts:
        yield "\nThese answer with a login, captcha or firewall, which Tussah does not work around"
        yield from (f"  {host.walled:>7,}  {host.host}" for host in found.walled_hosts)
    if troubled := [host for host in found.hosts if host.trouble]:
        yield "\nThese were failing when last asked"
        yield from (f"  {host.host}: {host.trouble}" for host in troubled[: 3 * _TOP])
    if found.source_problems:
        yield "\nIn the latest crawl"
        yield from (f"  - {problem}" for problem in found.source_problems)
    if found.problems:
        yield "\nPages that were not read"
        for problem in found.problems[: 3 * _TOP]:
            yield f"  {problem.count:>7,}  {problem.outcome}: {problem.cause} ({problem.example})"


def _hosts(title: str, hosts: list[HostFacts]) -> Iterator[str]:
    if hosts:
        yield f"\n{title}\n    pages    degree   records"
        for host in hosts:
            called = _called(host.name, host.host)
            yield f"  {host.pages:>7,}  {host.degree:>8.0%}  {host.records:>8,}  {called}"


def _called(name: str | None, host: str) -> str:
    return f"{name.removesuffix(f' ({host})')} ({host})" if name else host
