"""What an editor is asked, and what is done, when a topic's starting pages change."""

from flask import flash, request
from flask_babel import gettext

from crawler.store.seeds import seed_sites
from index.catalog.records import SEARCHABLE
from index.catalog.tables import records
from index.writing import edits
from tussah_core.topic.file.values import SAMPLE_SEED
from webapp.console.context import ConsoleContext
from webapp.formats import number


def record_count(console: ConsoleContext, site: str) -> int:
    return console.collection.records.count(SEARCHABLE & records.c.site.in_([site, f"www.{site}"]))


def block(console: ConsoleContext, site: str) -> None:
    count = record_count(console, site)
    edits.block_site(console.database, site)
    said = gettext(
        "%(site)s is blocked, and gets no more requests. Records that left search: %(count)s.",
        site=site,
        count=number(count),
    )
    flash(said, "good")


class SeedChange:
    def __init__(self, console: ConsoleContext, before: list[str], after: list[str]) -> None:
        self._console = console
        old, new = (
            seed_sites(console.database, [url for url in urls if url != SAMPLE_SEED])
            for urls in (before, after)
        )
        self._added = new - old
        # The sites that have records and lose their last starting page.
        self.leaving = {s: count for s in sorted(old - new) if (count := record_count(console, s))}

    @property
    def is_answered(self) -> bool:
        return all(f"products {site}" in request.form for site in self.leaving)

    def carry_out(self) -> None:
        """After the file is saved."""
        console = self._console
        for site in self.leaving:
            if request.form[f"products {site}"] == "remove":
                block(console, site)
        for site in self._added.intersection(edits.blocked(console.database)):
            edits.unblock_site(console.database, site)
            flash(gettext("%(site)s is no longer blocked.", site=site), "good")
