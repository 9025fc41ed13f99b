"""One-press changes to how a topic treats a site."""

import re

from flask import flash, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import select, union

from crawler.store.seeds import forget_typed_seed
from index.catalog.sites import site_names
from index.catalog.tables import hosts, pages, records
from index.writing import edits
from tussah_core.errors import TussahError
from tussah_core.topic.schema import Topic
from tussah_core.urls import clean_url, site_of
from webapp.console import seeds
from webapp.console.access import go_back
from webapp.console.context import ConsoleContext
from webapp.console.settings import change_settings, extend

_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?")


def block(name: str) -> ResponseReturnValue:
    console, typed = ConsoleContext(name), request.form["site"].strip()
    if "undo" in request.form:
        edits.unblock_site(console.database, typed)
        flash(gettext("%(site)s is no longer blocked.", site=typed), "good")
    elif (site := _meant(console, typed, known := _known_sites(console))) in known:
        seeds.block(console, site)
    else:
        edits.block_site(console.database, site)
        said = gettext(
            "This topic has not met %(site)s, so no record left search. It is blocked all the same,"
            " and will get no requests.",
            site=site,
        )
        flash(said, "good")
    return go_back(console.link("records"))


def remove_seed(name: str) -> ResponseReturnValue:
    console, url = ConsoleContext(name), request.form["url"]
    before = console.crawled.seeds
    removal = seeds.SeedChange(console, before, [seed for seed in before if seed != url])
    if not removal.is_answered:
        return console.page("remove_seed", url=url, leaving=removal.leaving)
    change_settings(console, lambda topic: {"seeds": [seed for seed in topic.seeds if seed != url]})
    forget_typed_seed(console.database, url)
    removal.carry_out()
    flash(gettext("The starting page is removed."), "good")
    return go_back(console.link("crawl"))


def allow(name: str) -> ResponseReturnValue:
    console = ConsoleContext(name)
    if console.topic.scope.allow:  # An empty list allows everything already.
        extend(console, "scope.allow", [request.form["site"]])
    flash(gettext("Saved. Start a crawl to fetch the site."), "good")
    return go_back(console.link("crawl"))


def use_browser(name: str) -> ResponseReturnValue:
    console, site = ConsoleContext(name), request.form["site"].removeprefix("www.")

    def changes(topic: Topic) -> dict[tuple[str, ...], object]:
        host = f"www.{site}" if f"www.{site}" in topic.sites else site
        return {("sites", host, "javascript"): True}

    change_settings(console, changes)
    flash(gettext("Saved. Press “Check this site now” to fetch it with a browser."), "good")
    return go_back(console.link("crawl"))


def _known_sites(console: ConsoleContext) -> set[str]:
    met = union(select(pages.c.host), select(hosts.c.host), select(records.c.site))
    with console.database.read() as connection:
        known = {host.removeprefix("www.") for host in connection.scalars(met) if host}
    return known.union(map(site_of, console.crawled.seeds))


def _meant(console: ConsoleContext, typed: str, known: set[str]) -> str:
    """The site, from any of its addresses, its host with or without the port, or its name."""
    url = clean_url(typed if "://" in typed else f"http://{typed}")
    if (site := site_of(url) if url else typed) in known:
        return site
    names = site_names(console.database).items()
    meant = {host.removeprefix("www.") for host, its in names if its.casefold() == typed.casefold()}
    meant |= {host for host in known if host.rpartition(":")[0] == site}
    if len(meant) == 1:
        return meant.pop()
    is_address = bool(url and _HOST.fullmatch(site))
    part = f".{site}" if is_address else site
    if similar := sorted(meant or (host for host in known if part and part in host))[:3]:
        raise TussahError("console.which_site", site=typed[:80], sites=similar)
    if not is_address:
        raise TussahError("console.no_such_site", site=typed[:80])
    return site
