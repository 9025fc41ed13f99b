"""The results of link ranking, kept in the catalog for every machine that serves the topic."""

import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import delete, select

from index.catalog.database import Database
from index.catalog.tables import hubs, link_scores


def save_ranking(
    database: Database, scores: NDArray[np.float32], best: Sequence[tuple[str, float]]
) -> None:
    """Replace the scores, which are at each record's key, and the hubs, which are best first."""
    with database.write() as connection:
        connection.execute(delete(link_scores))
        row = {"version": time.time_ns(), "scores": scores.astype("<f4").tobytes()}
        connection.execute(link_scores.insert(), row)
        connection.execute(delete(hubs))
        if rows := [{"place": n, "url": url, "score": s} for n, (url, s) in enumerate(best)]:
            connection.execute(hubs.insert(), rows)


def newer_scores(database: Database, version: int) -> tuple[int, NDArray[np.float32]] | None:
    """The stored scores with their version, unless that is the one given."""
    with database.read() as connection:
        query = select(link_scores).where(link_scores.c.version != version)
        row = connection.execute(query).first()
    return (row.version, np.frombuffer(row.scores, "<f4")) if row else None


def best_hubs(database: Database, limit: int) -> list[str]:
    """The pages that point to the most good pages, and so deserve early revisits."""
    with database.read() as connection:
        return list(connection.scalars(select(hubs.c.url).order_by(hubs.c.place).limit(limit)))
