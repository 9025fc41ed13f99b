"""`scrapy fetch`."""

import argparse

from scrapy.commands import fetch

from crawler.commands import plain_errors


class Command(fetch.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with plain_errors(self):
            super().run(args, opts)
