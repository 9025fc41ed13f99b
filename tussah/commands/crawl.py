"""`tussah crawl`, `tussah watch` and `tussah reprocess`."""

import click


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("topic")
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def crawl(topic: str, options: tuple[str, ...]) -> None:
    """Run `scrapy crawl TOPIC OPTIONS`, from any folder if TUSSAH_HOME is set."""
    from scrapy.cmdline import execute

    from crawler.jobs.launch import enter_home
    from tussah_core.topic.home import Home

    execute(["scrapy", "crawl", topic, *options], enter_home(Home.find()))


@click.command()
@click.argument("topics", nargs=-1)
def watch(topics: tuple[str, ...]) -> None:
    """Keep TOPICS (or every topic) fresh, each on its own schedule, until stopped."""
    from crawler.jobs.schedule import Watcher
    from tussah_core.processes import interrupt_on_terminate
    from tussah_core.topic.home import Home

    home = Home.find()
    for name in topics:
        home.topic(name)
    interrupt_on_terminate()  # So that its crawls stop with it.
    Watcher(home, topics, click.echo).run()


@click.command("reprocess")
@click.argument("topic")
def reprocess_topic(topic: str) -> None:
    """Apply a changed topic file to the stored pages of TOPIC, without fetching."""
    from crawler.jobs.reprocess import reprocess
    from tussah_core.topic.home import Home

    click.echo(reprocess(Home.find(), topic))
