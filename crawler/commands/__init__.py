"""Scrapy's commands, changed only to show users' errors without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from scrapy import commands

from tussah_core.errors import TussahError, naming_files


@contextmanager
def plain_errors(command: commands.ScrapyCommand) -> Iterator[None]:
    try:
        with naming_files():
            yield
    except TussahError as error:
        print(f"Error: {error}", file=sys.stderr)
        command.exitcode = 1
    except KeyboardInterrupt:
        command.exitcode = 130
