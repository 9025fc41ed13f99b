"""Prints crawled text safely."""

import re
from collections.abc import Iterable

import click

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def show(lines: Iterable[str]) -> None:
    """A page's escape codes could otherwise drive the reader's terminal."""
    for line in lines:
        click.echo(_CONTROLS.sub(" ", line))
