"""`scrapy shell`."""

import argparse

from scrapy.commands import shell

from crawler.commands import plain_errors


class Command(shell.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with plain_errors(self):
            super().run(args, opts)
