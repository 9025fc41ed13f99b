"""Serves the site on every core, with the indexer, the schedule and the sample web beside it."""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

from flask import Flask

from crawler.sample import serving_sample_web
from index.indexer import following
from tussah_core.errors import TussahError
from tussah_core.processes import allow_more_open_files, interrupt_on_terminate, spare_the_collector
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic
from webapp.app import create_app
from webapp.console.password import Password
from webapp.console.schedule import crawling_on_schedule
from webapp.language import LANGUAGES
from webapp.server.capacity import CAN_FORK, usual_workers
from webapp.server.dispatch import Dispatcher
from webapp.server.gateway import Gateway
from webapp.server.port import Port
from webapp.server.workers import Tick, run_workers


def run_server(
    home: Home,
    host: str,
    port: int,
    prefix: str,
    proxy: str | None,
    say: Callable[[str], None],
    *,
    crawls: bool,
    workers: int | None = None,
) -> None:
    """Serves until Ctrl-C or SIGTERM. The port opens once searches are at full speed."""
    if not re.fullmatch(r"/?([\w.~-]+(/|$))*", prefix, re.ASCII):
        raise TussahError("process.bad_prefix", prefix=prefix)
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    if (workers or 1) > 1 and not CAN_FORK:
        raise TussahError("process.one_worker")
    interrupt_on_terminate()  # So that the indexer stops too and the search log is written.
    allow_more_open_files()

    app = create_app(home)
    collections, topics = app.extensions["collections"], _check_topics(home, say)
    with closing(collections):
        collections.warm()
        _warm_pages(app)
        count = workers or usual_workers(len(topics))
        if count > 1:  # The workers inherit code and dictionaries, but need files of their own.
            collections.close()
            gc.collect()
            gc.freeze()
        app.extensions["workers"].share(count)
        dispatcher = Dispatcher(app, count)

        @contextmanager
        def work(number: int, wait_for_port: Callable[[], None]) -> Iterator[Tick]:
            """Worker 0 also does all that must happen only once."""
            with ExitStack() as stack:
                stack.callback(collections.close)
                if number == 0:
                    stack.enter_context(following(home))
                    stack.enter_context(serving_sample_web(topics))
                collections.warm()
                spare_the_collector()
                wait_for_port()
                if number == 0 and crawls:
                    stack.enter_context(crawling_on_schedule(app, say))
                app.extensions["workers"].become(number)
                dispatcher.become(number)
                gateway = Gateway(dispatcher, prefix, proxy)
                stack.enter_context(gateway.serving(listening.sockets[number]))
                yield collections.release_removed

        with closing(Port(host, port, count)) as listening, suppress(KeyboardInterrupt):
            run_workers(count, work, partial(_open, listening, prefix, home, say))


def _open(port: Port, prefix: str, home: Home, say: Callable[[str], None]) -> None:
    address = port.open()
    if not Password(home).hashed():  # Its own page is public, so it names no command.
        say("The console at /admin/ is closed until you run `tussah password`.")
    say(f"Serving at {address}{prefix}/ until Ctrl-C.")


def _check_topics(home: Home, say: Callable[[str], None]) -> list[Topic]:
    """Reports broken topic files, and returns the others' topics."""
    topics = []
    for name in home.names():
        try:
            topics.append(home.topic(name))
            if topics[-1].uses_sample:
                say(f"{name} shows sample data until its topic file has real seeds.")
        except TussahError as error:
            say(f"{name} is unavailable until its topic file is mended: {error}")
    return topics


def _warm_pages(app: Flask) -> None:
    for name in app.jinja_env.list_templates():
        if not name.startswith("console/"):
            app.jinja_env.get_template(name)
    for code in LANGUAGES:
        app.test_client().get("/", query_string={"lang": code})
