"""`tussah init`: makes a home."""

from pathlib import Path

import click

from tussah_core.errors import TussahError, os_cause

EXAMPLES = Path(__file__).parents[2] / "topics"  # In a clone, and beside the installed package.
SHIPPED_TOPICS = ("silk", "bearings")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a home in DIR, with two example topics. No file is overwritten."""
    try:
        written = _fill(folder)
    except OSError as error:
        raise TussahError(
            "home.cannot_write", path=str(error.filename or folder), cause=os_cause(error)
        ) from error
    if not written:
        click.echo(f"{folder} is a home already. Nothing was changed.")
        return
    click.echo(f"Wrote {', '.join(written)} in {folder}. To try the sample topic:\n")
    if folder.resolve() != Path.cwd():
        click.echo(f'  cd "{folder}"' if " " in str(folder) else f"  cd {folder}")
    click.echo("  scrapy crawl silk\n  tussah serve")


def _fill(folder: Path) -> list[str]:
    from tussah_core.topic.home import SETTINGS_MODULE

    config = folder / "scrapy.cfg"
    is_home = (folder / "topics").is_dir() or (
        config.exists() and SETTINGS_MODULE.encode() in config.read_bytes()
    )
    if config.exists() and not is_home:
        raise TussahError("home.other_project", path=str(config))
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
