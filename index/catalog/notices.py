"""What has happened with nobody watching, and an editor should hear of."""

import time
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, select

from index.catalog.database import Database, upsert
from index.catalog.tables import notices
from tussah_core.messages import Message

Kind = Literal["shop", "price"]
SHOWN_DAYS = 30


class Notice(NamedTuple):
    kind: Kind
    about: str  # A shop's host, or a record's id.
    time: float
    message: Message


def notify(connection: Connection, notice: Notice) -> None:
    upsert(connection, notices, [notice._asdict() | {"message": notice.message.dump()}])


def dismiss(connection: Connection, kind: Kind, about: str) -> None:
    connection.execute(delete(notices).where(notices.c.kind == kind, notices.c.about == about))


def current_notices(database: Database) -> list[Notice]:
    """Shops first, and then the latest."""
    query = select(notices).where(notices.c.time > time.time() - SHOWN_DAYS * 86400)
    with database.read() as connection:
        rows = connection.execute(query.order_by(notices.c.kind.desc(), notices.c.time.desc()))
        return [Notice(row.kind, row.about, row.time, Message.load(row.message)) for row in rows]
