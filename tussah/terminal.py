"""Prints crawled text safely."""

import re
from collections.abc import Iterable

import click

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """One line without the escape codes by which a page could drive the reader's terminal."""
    return _CONTROLS.sub(" ", text)


def show(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo("\n".join(map(plain, line.split("\n"))))
