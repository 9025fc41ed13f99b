"""`tussah rank`."""

import click

from tussah.terminal import show


@click.command()
@click.argument("topic")
@click.option("--words", is_flag=True, help="List new words for the topic's dictionary instead.")
@click.option(
    "--top", default=10, show_default=True, type=click.IntRange(min=1), help="Lines in each list."
)
def rank(topic: str, words: bool, top: int) -> None:
    """Rank the stored pages of TOPIC by their links. Every crawl ends with this."""
    from tussah_core.topic.home import Home

    home = Home.find()
    home.topic(topic)  # A mistyped name must not get a data folder.
    if words:
        from crawler.jobs.proposals import propose_words

        proposals = propose_words(home, topic, top)
        for found in proposals:
            click.echo(
                f"{found.word}  now {' / '.join(found.pieces)}  pages: {found.pages}, "
                f"links between them: {found.linked}, visitors: {found.visitors}"
            )
            show(f"    {example}" for example in found.examples)
        advice = f"Add those you want to `dictionary` in {home.topic_path(topic)}."
        click.echo(advice if proposals else "No new words were found.")
        return

    from crawler.jobs.ranking import rank_topic

    ranking = rank_topic(home, topic)
    if not ranking.urls:
        click.echo(f"No pages are stored yet. Run `scrapy crawl {topic}`.")
        return
    click.echo(f"Ranked {len(ranking.urls):,} pages by {ranking.link_count:,} links.\n\nBest pages")
    for number in (-ranking.scores).argsort()[:top]:
        click.echo(f"  {ranking.scores[number]:.2f}  {ranking.urls[number]}")
    if ranking.hubs:
        click.echo("\nBest hubs, which make good seeds")
    for url, score in ranking.hubs[:top]:
        click.echo(f"  {score / ranking.hubs[0][1]:.2f}  {url}")
