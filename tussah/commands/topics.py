"""`tussah rename` and `tussah delete`."""

import click


@click.command()
@click.argument("topic")
@click.argument("new")
def rename(topic: str, new: str) -> None:
    """Rename TOPIC to NEW, with all its data. Its crawl is stopped, and its address changes."""
    from crawler.jobs import topics
    from tussah_core.topic.home import Home

    if aside := topics.rename(Home.find(), topic, new):
        click.echo(aside)
    click.echo(f"{topic} is now {new}.")


@click.command()
@click.argument("topic")
@click.confirmation_option(prompt="Delete the topic's file and all its data, for good?")
def delete(topic: str) -> None:
    """Delete TOPIC's file and all its data, or the data that a deleted file has left."""
    from crawler.jobs import topics
    from tussah_core.topic.home import Home

    topics.delete(Home.find(), topic)
    click.echo(f"{topic} is deleted.")
