"""The `tussah` command: gathers the subcommands and shows users' errors without a traceback."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from tussah import commands
from tussah_core import __version__
from tussah_core.errors import TussahError, naming_files


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with naming_files():
                return super().invoke(ctx)
        except TussahError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tussah")
def main() -> None:
    """Turn a topic file into a search engine."""
    # A redirected stream on Windows would otherwise refuse Chinese.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


for found in pkgutil.iter_modules(commands.__path__):
    module = importlib.import_module(f"{commands.__name__}.{found.name}")
    for value in vars(module).values():
        if isinstance(value, click.Command):
            main.add_command(value)
