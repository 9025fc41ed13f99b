"""What a running crawl is waiting for, noted so that the console can say."""

from index.catalog.database import Database, note, set_note
from tussah_core.messages import Message

_NOTE = "waiting for"


def note_wait(database: Database, wait: Message | None) -> None:
    with database.write() as connection:
        set_note(connection, _NOTE, wait.dump() if wait else "")


def current_wait(database: Database) -> Message | None:
    with database.read() as connection:
        noted = note(connection, _NOTE)
    return Message.load(noted) if noted else None
