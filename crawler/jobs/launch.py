"""Starts Scrapy for a home, with that home's own settings, from any folder."""

import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.processes import spare_the_collector, start_spare
from tussah_core.topic.home import Home

if TYPE_CHECKING:
    from scrapy.crawler import AsyncCrawlerProcess, Crawler
    from scrapy.settings import Settings


def enter_home(home: Home) -> "Settings":
    """Make Scrapy find the home, as it does when it is run there. Returns the home's settings."""
    from scrapy.settings import Settings

    os.environ["TUSSAH_HOME"] = os.fspath(home.root)
    os.environ["SCRAPY_SETTINGS_MODULE"] = module = home.settings_module()
    if os.fspath(home.root) not in sys.path:
        sys.path.append(os.fspath(home.root))
    settings = Settings()
    try:
        settings.setmodule(module, "project")
    except ModuleNotFoundError as error:
        raise TussahError("project.no_module", module=module, missing=str(error.name)) from None
    if "TOPIC_COMPONENTS" not in settings:
        raise TussahError("project.foreign_settings", module=module)
    return settings


def prepare_to_crawl() -> None:
    """Before the spider is loaded, which takes as long as a small shop's crawl."""
    start_spare("crawler.analysis.analyzer")
    spare_the_collector()
    # The matrices are small, and idle BLAS threads would spin on the analyzer's core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def run_spider(home: Home, name: str, **arguments: Any) -> None:
    """Scrapy's reactor cannot be restarted, so a process can do this once."""
    from scrapy.crawler import AsyncCrawlerProcess

    settings = enter_home(home)
    prepare_to_crawl()
    process = AsyncCrawlerProcess(settings)
    run_to_end(process, process.create_crawler(name), arguments)


def run_to_end(
    process: "AsyncCrawlerProcess", crawler: "Crawler", arguments: dict[str, Any]
) -> None:
    """Raises what kept the spider from starting or finishing, which Scrapy would only log."""
    task = process.crawl(crawler, **arguments)
    process.start()
    failure = task.exception() if task.done() and not task.cancelled() else None
    if failure := failure or getattr(crawler.spider, "failure", None):
        raise failure


def crawl(home: Home, name: str, notes: Path | None = None, **arguments: Any) -> None:
    """For a `Job`. `notes` gets a line for each message logged, to be worded for any reader."""
    os.chdir(home.root)
    if notes:
        notes.write_bytes(b"")
        # Scrapy closes every handler as it starts, and only one that appends opens its file again.
        handler = logging.FileHandler(notes, "a", "utf-8")
        handler.addFilter(lambda record: isinstance(record.msg, Message))
        handler.format = lambda record: record.msg.dump()  # type: ignore[method-assign,union-attr]
        logging.getLogger("crawler").addHandler(handler)
    run_spider(home, name, **arguments)
