"""`tussah export`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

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
    from tussah_core.errors import TussahError, os_cause
    from tussah_core.messages import Message
    from tussah_core.processes import spare_the_collector
    from tussah_core.topic.home import Home

    extension = output.suffix.lower().lstrip(".") if output else ""
    if not form and extension in ("xls", "tsv", "ods", "json"):
        raise TussahError("export_command.extension", extension=extension)
    form = form or (extension if extension in FORMATS else "jsonl")
    if output is None and form == "xlsx" and sys.stdout.isatty():
        raise TussahError("export_command.needs_file")
    spare_the_collector()
    collection = Collection(Home.find(), topic)
    try:
        with _opened(output) as file:
            write_records(collection.records.where(), collection.topic, form, file)
            file.flush()
    except BrokenPipeError:
        raise  # The reader has had enough, and click ends quietly.
    except OSError as error:
        target = str(output) if output else Message("export_command.output")
        raise TussahError(
            "export_command.unwritable", target=target, cause=os_cause(error)
        ) from error


@contextmanager
def _opened(output: Path | None) -> Iterator[IO[bytes]]:
    if output is None:
        yield sys.stdout.buffer
    elif output.exists() and not output.is_file():  # A pipe or a device must not be replaced.
        with output.open("wb") as file:
            yield file
    else:
        # An export that fails leaves the last good one in place.
        target = output.resolve()
        partial = target.with_name(f"{target.name}.partial")
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
