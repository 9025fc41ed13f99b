"""`scrapy crawl TOPIC`."""

import argparse

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from crawler.commands import plain_errors
from crawler.jobs.launch import prepare_to_crawl, run_to_end


class Command(crawl.Command):
    def syntax(self) -> str:
        return "[options] <topic> [-a seeds=URL,URL] [-a query=WORDS] [-a refresh=all|SITE|URL]"

    def short_desc(self) -> str:
        return "Crawl a topic, and bring its search up to date"

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError("Name one topic. `scrapy list` shows them.")
        prepare_to_crawl()
        with plain_errors(self):
            crawler = self._create_crawler(args[0])
            run_to_end(self.crawler_process, crawler, opts.spargs)  # type: ignore[arg-type]
            self.exitcode = int(crawler.stats.get_value("finish_reason_error", False))
