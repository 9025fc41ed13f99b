"""`scrapy crawl TOPIC`: Scrapy's own command, inside a run that prepares and finishes the crawl."""

import argparse
import logging
import sys

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from crawler.download.identity import user_agent
from tussah_core.errors import TussahError

logger = logging.getLogger(__name__)


class Command(crawl.Command):
    def syntax(self) -> str:
        return "[options] <topic> [-a seeds=URL,URL] [-a query=WORDS] [-a refresh=all]"

    def short_desc(self) -> str:
        return "Crawl a topic, and bring its search up to date"

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError("Name one topic. `scrapy list` shows them.")
        try:
            self._crawl(args[0], opts)
        except TussahError as error:
            print(f"Error: {error}", file=sys.stderr)
            self.exitcode = 1
        except KeyboardInterrupt:
            self.exitcode = 130

    def _crawl(self, name: str, opts: argparse.Namespace) -> None:
        from crawler.jobs.crawl import running
        from crawler.jobs.options import Options
        from crawler.jobs.summary import summary
        from tussah_core.topic.home import Home

        assert self.settings is not None
        with running(Home.find(), name, Options.parse(opts.spargs)) as run:
            self.settings.set("USER_AGENT", user_agent(run.topic.crawl.contact), "project")
            opts.spargs = {"run": run}
            super().run([name], opts)
        for line in summary(run):
            logger.info("%s", line)
