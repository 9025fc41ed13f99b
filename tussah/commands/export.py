"""`tussah export`."""

import sys
from pathlib import Path

import click

FORMATS = ("jsonl", "csv", "xlsx")


@click.command()
@click.argument("topic")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead of standard output.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS),
    help="By default the file's extension, or else jsonl.",
)
def export(topic: str, output: Path | None, form: str | None) -> None:
    """Write every searchable record of TOPIC."""
    from index.collection import Collection
    from index.exchange.exporting import write_records
    from topics.errors import TussahError
    from topics.home import Home

    extension = output.suffix.lower().lstrip(".") if output else ""
    form = form or (extension if extension in FORMATS else "jsonl")
    collection = Collection(Home.find(), topic)
    records = collection.records.where()
    if output is None:
        if form == "xlsx" and sys.stdout.isatty():
            raise TussahError("A workbook needs a file. Add `-o FILE.xlsx`.")
        write_records(records, collection.topic, form, sys.stdout.buffer)
        return
    # An export that fails leaves the last good one in place.
    partial = output.with_name(f"{output.name}.partial")
    try:
        with partial.open("wb") as file:
            write_records(records, collection.topic, form, file)
        partial.replace(output)
    except OSError as error:
        raise TussahError(f"Cannot write {output}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)
