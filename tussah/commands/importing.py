"""`tussah import` and `tussah lists`."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tussah.terminal import plain, show
from tussah_core.errors import TussahError
from tussah_core.messages import Message

if TYPE_CHECKING:
    from index.lists.report import ImportReport
    from index.record import Record


@click.command("import")
@click.argument("topic")
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--list", "name", metavar="NAME", help="The list that the file adds to or updates.")
@click.option("--withdraw", is_flag=True, help="Withdraw the list's records that the file lacks.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="HEADER=MEANING",
    help="What a column means, such as price, spec or ignore. The list remembers it until "
    "it is given as auto.",
)
@click.option("--hidden", is_flag=True, help="Import hidden rows and unpublished products too.")
@click.option("--encoding", help="A CSV file's encoding, if it is not recognised: big5, cp1251...")
@click.option("--dry-run", is_flag=True, help="Show the columns and the changes; store nothing.")
@click.option("--undo", is_flag=True, help="Take back the last import, or removal of a list.")
def import_records(
    topic: str,
    file: Path | None,
    name: str | None,
    withdraw: bool,
    columns: tuple[str, ...],
    hidden: bool,
    encoding: str | None,
    dry_run: bool,
    undo: bool,
) -> None:
    """Add or update TOPIC's records from FILE: a spreadsheet, a shop's export, JSON or WARC."""
    from tussah_core.topic.home import Home

    has_options = name is not None or withdraw or columns or hidden or encoding
    if undo == bool(file) or (undo and has_options):
        raise TussahError("lists.file_or_undo")
    home = Home.find()
    if file and file.name.lower().endswith((".warc", ".warc.gz")):
        if has_options or dry_run:
            raise TussahError("lists.warc_options")
        from crawler.jobs.reprocess import import_warc

        click.echo(import_warc(home, topic, file))
        return

    from index.collection import Collection
    from index.exchange.importing import ImportOptions, import_file
    from index.indexer import catch_up_if_possible
    from index.lists.store import last_import, undo_import
    from tussah_core.processes import spare_the_collector

    spare_the_collector()
    collection = Collection(home, topic)
    if file:
        mapping = dict(map(_column, columns))
        options = ImportOptions(name, withdraw, mapping, hidden, encoding, dry_run)
        report = import_file(collection, file, options)
        lines = [*(_preview(report) if dry_run else ()), str(report)]
    elif dry_run and (last := last_import(collection.database)):
        lines = [str(Message("lists.would_undo", what=last.title))]
    elif dry_run:
        raise TussahError("lists.nothing_to_undo")
    else:
        lines = [str(undo_import(collection))]
    collection.close()
    if not dry_run:
        catch_up_if_possible(home, topic)
    show(lines)


@click.command()
@click.argument("topic")
@click.option("--remove", metavar="NAME", help="Remove this list, and its records from search.")
def lists(topic: str, remove: str | None) -> None:
    """Show the lists that were imported into TOPIC, or remove one."""
    from index.collection import Collection
    from index.indexer import catch_up_if_possible
    from index.lists.report import counted
    from index.lists.store import last_import, price_lists, remove_list
    from tussah_core.topic.home import Home

    collection = Collection(Home.find(), topic)
    if remove is not None:
        said = [remove_list(collection, remove)]
        catch_up_if_possible(collection.home, topic)
    else:
        said = [
            Message(
                "lists.line",
                list=each.name,
                records=counted(each.records),
                day=date.fromtimestamp(each.imported).isoformat(),
                file=each.file,
            )
            for each in price_lists(collection.database)
        ] or [Message("lists.none", topic=topic)]
    if last := last_import(collection.database):
        said.append(Message("lists.would_undo", what=last.title))
    show(map(str, said))


def _column(text: str) -> tuple[str, str]:
    header, _, meaning = text.rpartition("=")
    if not header.strip():
        raise TussahError("lists.bad_column", text=text)
    return header.strip(), meaning.strip()


def _preview(report: "ImportReport") -> Iterator[str]:
    yield str(Message("lists.columns"))
    for column in report.columns:
        why = f" ({column.left_out})" if column.left_out else ""
        yield plain(f"  {column.header} → {column.meaning}{why}: {column.example}").rstrip(": ")
    for code, tally in {
        "lists.to_add": report.added,
        "lists.to_change": report.changed,
        "lists.to_correct": report.corrected,
        "lists.not_in_file": report.missing,
    }.items():
        if tally.count:
            yield str(Message(code, count=tally.count))
        for example in tally.examples:
            price = _price(example.record)
            if example.before and example.repriced:
                price = f"{_price(example.before)} → {price}"
            parts = f"  ({', '.join(example.parts)})" if example.parts else ""
            yield plain(f"  {example.record.name}  {price}{parts}")
        if tally.count > len(tally.examples):
            yield "  …"


def _price(record: "Record") -> str:
    if record.price is None:
        return "-"
    amount = "-".join(f"{end.normalize():f}" for end in (record.price, record.price_max) if end)
    return f"{amount or 0} {record.currency or ''}".strip() + f"/{record.unit}" * bool(record.unit)
