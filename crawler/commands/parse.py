"""`scrapy parse`."""

import argparse

from scrapy.commands import parse

from crawler.commands import plain_errors


class Command(parse.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with plain_errors(self):
            super().run(args, opts)
