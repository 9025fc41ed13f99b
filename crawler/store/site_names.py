"""Names each site by its own pages, so that no two sites are shown alike."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

from sqlalchemy import func, select

from crawler.focus.zones import title_parts
from index.catalog.database import Database, upsert
from index.catalog.tables import hosts, pages

MAX_NAME = 60
MAX_PAGES = 200  # Of each host.
_FEWEST_TITLES = 3


def name_sites(database: Database) -> None:
    # The shortest address comes first, since it is the home page's.
    place = func.row_number().over(
        partition_by=pages.c.host, order_by=(func.length(pages.c.url), pages.c.url)
    )
    stored = select(*pages.c["host", "title", "site_name"], place.label("place"))
    first = stored.where(pages.c.digest.is_not(None)).subquery()
    query = select(first).where(first.c.place <= MAX_PAGES).order_by(first.c.host, first.c.place)
    found = {}
    with database.read() as connection:
        for host, rows in groupby(connection.execute(query), key=lambda row: row.host):
            _, titles, stated, _ = zip(*rows, strict=True)
            found[host] = choose_name(stated, titles)
        before = {
            row.host: row.name for row in connection.execute(select(*hosts.c["host", "name"]))
        }
    changed = [{"host": h, "name": n} for h, n in distinct(found).items() if n != before.get(h)]
    with database.write() as connection:
        upsert(connection, hosts, changed)


def choose_name(stated: Sequence[str | None], titles: Sequence[str | None]) -> str | None:
    """The name that most pages state, or else a part that titles share, the home page's first."""
    votes = Counter(filter(None, map(_tidy, stated)))
    for name, count in votes.most_common(1):
        if count > votes.total() / 2:
            return name
    split = [list(map(_tidy, title_parts(title))) for title in dict.fromkeys(filter(None, titles))]
    counts = Counter(part for parts in split for part in dict.fromkeys(parts) if part)
    # Many shops leave their name out of products' titles, but the home page's has it.
    shared = (
        part
        for part, count in counts.items()
        if count >= _FEWEST_TITLES and (count > len(split) / 2 or part in split[0])
    )
    # Of several, such as a name and a slogan, the home page puts the name first.
    return next(shared, None)


def distinct(names: Mapping[str, str | None]) -> dict[str, str | None]:
    """A name that another site has too, or that holds another's host, is followed by its host."""
    uses = Counter(_letters(name or host) for host, name in names.items())

    def is_taken(host: str, name: str) -> bool:
        words = (word.strip("()") for word in name.lower().split())
        named = {each for word in words for each in (word, f"www.{word}") if each in names}
        return uses[_letters(name)] > 1 or bool(named - {host})

    return {
        host: f"{name} ({host})" if name and is_taken(host, name) else name
        for host, name in names.items()
    }


def _tidy(text: str | None) -> str | None:
    """Without control characters, which could reverse or hide the text around a name."""
    name = " ".join("".join(c for c in text or "" if c.isprintable() or c.isspace()).split())
    name = name.strip(" -–—·:|")  # Left by an empty slogan.
    return name if len(name) <= MAX_NAME and _letters(name) else None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
