"""`tussah import`."""

from pathlib import Path

import click


@click.command("import")
@click.argument("topic")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--encoding", help="A CSV file's encoding, if it is not recognised: big5, cp1251...")
def import_records(topic: str, file: Path, encoding: str | None) -> None:
    """Add the records in FILE (CSV, xlsx, xls, JSON, JSON Lines or WARC) to TOPIC."""
    from tussah_core.topic.home import Home

    home = Home.find()
    if file.name.lower().endswith((".warc", ".warc.gz")):
        from crawler.jobs.reprocess import import_warc

        click.echo(import_warc(home, topic, file))
        return

    from index.collection import Collection
    from index.exchange.importing import import_file
    from index.indexer import catch_up_if_possible

    summary = import_file(Collection(home, topic), file, encoding)
    catch_up_if_possible(home, topic)
    click.echo(summary)
