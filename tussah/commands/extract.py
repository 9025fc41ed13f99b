"""`tussah extract`."""

import json
from typing import Any

import click


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--topic", "name", metavar="TOPIC", help="Use this topic's fields and site rules.")
@click.option("--url", metavar="URL", help="The address that a saved file came from.")
@click.option("--explain", is_flag=True, help="Add where each value came from, as `sources`.")
def extract(sources: tuple[str, ...], name: str | None, url: str | None, explain: bool) -> None:
    """Print the record of each page as a line of JSON.

    A SOURCE is a web address, a saved page or document, or a WARC file. Nothing is stored.
    The products in a price list are under `rows`. A page that cannot be read has an `error`.
    """
    from crawler.jobs.extract import extract_all
    from index.record import Record, id_for
    from tussah_core.errors import TussahError
    from tussah_core.messages import Message
    from tussah_core.topic.home import Home
    from tussah_core.topic.schema import Topic
    from tussah_core.urls import clean_url

    if url and not (url := clean_url(url)):
        raise click.BadParameter(str(Message("page.bad_url")), param_hint="--url")
    topic = Home.find().topic(name) if name else Topic(keywords={})
    any_read = False
    for address, extraction, problem in extract_all(topic, sources, url):
        line: dict[str, Any]
        if extraction:
            any_read = True
            line, *rows = (record.to_json() for record in extraction.records)
            if rows:
                line["rows"] = rows
            if explain:
                line["sources"] = {
                    part: ", ".join(map(str, found)) for part, found in extraction.sources.items()
                }
        else:
            click.echo(f"{address}: {problem}", err=True)
            line = Record(id_for(address), address, "other").to_json() | {"error": str(problem)}
        click.echo(json.dumps(line, ensure_ascii=False))
    if not any_read:
        raise TussahError("page.none_read")
