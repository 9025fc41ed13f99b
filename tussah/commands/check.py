"""`tussah check`: reports the mistakes in topic files."""

from collections.abc import Callable
from pathlib import Path

import click

from tussah_core.errors import TussahError


@click.command()
@click.argument("topic", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print every setting as it was understood.")
def check(topic: str | None, as_json: bool) -> None:
    """Check TOPIC (a name or a file), or else every topic, for mistakes."""
    from tussah_core.topic.home import Home
    from tussah_core.topic.loading import load_topic
    from tussah_core.topic.summary import cautions, summary

    locate: Callable[[str], Path]
    if topic and Path(topic).suffix and Path(topic).is_file():
        names, locate = [topic], Path
    else:
        home = Home.find()
        names = [topic] if topic else sorted({*home.names(), *home.misnamed()})
        locate = home.require
    if not names:
        raise TussahError("topic.none")
    failed = False
    for name in names:
        try:
            loaded = load_topic(locate(name))
        except TussahError as error:
            click.echo(error, err=True)
            failed = True
            continue
        click.echo(
            loaded.model_dump_json() if as_json else f"{loaded.name}: OK ({summary(loaded)})"
        )
        for caution in cautions(loaded):
            click.echo(f"  {caution}", err=as_json)
    if failed:
        raise SystemExit(1)
