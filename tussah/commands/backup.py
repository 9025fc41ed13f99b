"""`tussah backup` and `tussah migrate`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def backup(folder: Path) -> None:
    """Copy this home to a new FOLDER, even during a crawl. The copy is a home, ready to use."""
    from index.backup import back_up
    from tussah_core.processes import interrupt_on_terminate
    from tussah_core.topic.home import Home

    interrupt_on_terminate()  # So that it clears up.
    names = back_up(Home.find(), folder)
    click.echo(f"Backed up {', '.join(names) or 'the topic files'} to {folder}.")


@click.command()
@click.argument("topics", nargs=-1)
def migrate(topics: tuple[str, ...]) -> None:
    """Copy TOPICS (or every topic) from SQLite to the PostgreSQL in TUSSAH_DATABASE_URL."""
    from contextlib import closing

    from index.catalog.copying import copy_catalog
    from index.catalog.database import Database, embedded_topics
    from index.catalog.postgres import VARIABLE, database_url
    from index.locking import sole_embedded_crawler
    from tussah_core.errors import TussahError
    from tussah_core.topic.home import Home

    home = Home.find()
    if not database_url():
        raise TussahError("home.no_database", variable=VARIABLE)
    stored = embedded_topics(home)
    if missing := [name for name in topics if name not in stored]:
        raise TussahError("home.nothing_stored", names=missing)
    for name in topics or stored:
        with (
            sole_embedded_crawler(home, name),
            closing(Database.embedded(home, name)) as source,
            closing(Database.open(home, name)) as target,
        ):
            try:
                counts = copy_catalog(source, target)
            except TussahError as error:
                raise TussahError("home.not_migrated", name=name, cause=error.message) from error
        click.echo(
            f"{name}: copied and verified {counts['records']:,} records, {counts['pages']:,} pages."
        )
    click.echo(f"The SQLite files are untouched. They are not used while {VARIABLE} is set.")
