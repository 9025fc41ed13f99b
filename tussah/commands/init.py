"""`tussah init`: makes a home."""

from pathlib import Path

import click

from tussah_core.errors import TussahError

EXAMPLES = Path(__file__).parents[2] / "topics"  # In a clone, and beside the installed package.
SHIPPED_TOPICS = ("silk", "bearings")
SETTINGS_MODULE = "crawler.settings"


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a home in DIR, with two example topics. No file is overwritten."""
    try:
        written = _fill(folder)
    except OSError as error:
        raise TussahError(f"Cannot write {error.filename or folder}: {error.strerror}.") from error
    if not written:
        click.echo(f"{folder} is a home already. Nothing was changed.")
        return
    click.echo(f"Wrote {', '.join(written)} in {folder}. To try the sample topic:\n")
    if folder.resolve() != Path.cwd():
        click.echo(f'  cd "{folder}"' if " " in str(folder) else f"  cd {folder}")
    click.echo("  scrapy crawl silk\n  tussah serve")


def _fill(folder: Path) -> list[str]:
    config = folder / "scrapy.cfg"
    if config.exists() and SETTINGS_MODULE.encode() not in config.read_bytes():
        raise TussahError(f"{config} belongs to another Scrapy project. Choose another folder.")
    for name in ("topics", "data"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    contents = {"scrapy.cfg": f"[settings]\ndefault = {SETTINGS_MODULE}\n".encode()}
    for name in SHIPPED_TOPICS:
        if not (folder / "topics" / f"{name}.yml").exists():
            contents[f"topics/{name}.yaml"] = (EXAMPLES / f"{name}.yaml").read_bytes()
    missing = [name for name in contents if not (folder / name).exists()]
    for name in missing:
        with (folder / name).open("xb") as file:
            file.write(contents[name])
    return missing
