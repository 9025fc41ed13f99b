"""`tussah new`: writes a commented topic file."""

import re
import sys

import click

from tussah_core.errors import TussahError

_ADDRESS = re.compile(r"\w+://|([a-z\d-]+\.)+(?!js$)[a-z]{2,}([:/]|$)|[\w.]+:\d{4,5}(/|$)")


@click.command()
@click.argument("topic")
@click.argument("words", metavar="[KEYWORD|URL]...", nargs=-1)
@click.option("--title", default="", help="What the site calls the topic, such as '茶叶 | Tea'.")
def new(topic: str, words: tuple[str, ...], title: str) -> None:
    """Write a commented file for TOPIC from a few keywords and URLs.

    \b
    Example: tussah new tea 茶叶 "green tea" https://shop.example/
    """
    from crawler.jobs.topics import create
    from tussah_core.topic.file.problems import MAX_SHOWN, TopicError, one_to_a_line
    from tussah_core.topic.home import Home
    from tussah_core.topic.summary import cautions, summary

    home = Home.find()
    seeds = [word for word in words if _ADDRESS.match(word)]
    keywords = [word for word in words if word not in seeds]
    if not words and sys.stdin.isatty():
        keywords = [click.prompt("Keywords, with commas between")]
        seeds = [click.prompt("Addresses to start from", default="", show_default=False)]
    settings = {
        "title": title,
        "keywords": "\n".join(keywords or [topic]),
        "seeds": "\n".join(seeds),
    }
    try:
        aside = create(home, topic, settings)
    except TopicError as error:
        shown = [problem.message for problem in error.problems[:MAX_SHOWN]]
        raise TussahError(one_to_a_line(shown)) from error
    if aside:
        click.echo(aside)
    made = home.topic(topic)
    click.echo(f"Wrote {home.topic_path(topic)} ({summary(made)}).")
    click.echo("\n".join(map(str, cautions(made))) or f"Next: scrapy crawl {topic}")
