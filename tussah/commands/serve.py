"""`tussah serve`."""

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 opens the site to other computers.",
)
@click.option("--prefix", default="", help="The path that the site is under, such as /search.")
@click.option(
    "--proxy",
    metavar="ADDRESS",
    help="The reverse proxy whose X-Forwarded-For, -Proto and -Host headers to believe.",
)
@click.option("--no-crawl", is_flag=True, help="Start no crawls on schedule.")
@click.option(
    "--workers",
    type=click.IntRange(1),
    help="How many processes answer requests. On Linux the default is one for each core, as far as "
    "memory allows. Windows and macOS have one.",
)
def serve(
    port: int, host: str, prefix: str, proxy: str | None, no_crawl: bool, workers: int | None
) -> None:
    """Serve the site and the API of every topic, and crawl each again on its schedule."""
    from tussah_core.topic.home import Home
    from webapp.server import run_server

    run_server(
        Home.find(), host, port, prefix, proxy, click.echo, crawls=not no_crawl, workers=workers
    )
