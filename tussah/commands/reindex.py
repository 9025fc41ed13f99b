"""`tussah reindex`."""

import click


@click.command()
@click.argument("topics", nargs=-1, metavar="[TOPIC]...")
def reindex(topics: tuple[str, ...]) -> None:
    """Rebuild the search index from the catalog, for every topic unless some are named.

    Searches go on with the old index until the new one is whole.
    """
    from index import indexer
    from tussah_core.processes import spare_the_collector
    from tussah_core.topic.home import Home

    spare_the_collector()
    home = Home.find()
    for name in topics or home.names():
        click.echo(f"{name}: {indexer.reindex(home, name):,} records indexed.")
