"""Whether the data under a name belongs to the topic file that now has that name.

A file that is written by hand may be a removed topic's own, put back, or a new topic. It is new if
it has none of the keywords and none of the seeds' sites that the data's topic ever had.
"""

import json
import logging
from contextlib import closing, suppress

from index.catalog.database import Database, StorageError, note, set_note
from index.storage import set_aside
from tussah_core.errors import naming_files
from tussah_core.text.words import normalize
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic
from tussah_core.urls import site_of

logger = logging.getLogger(__name__)

_NOTE = "topic traits"


def _sites(topic: Topic) -> set[str]:
    return set() if topic.uses_sample else set(map(site_of, topic.seeds))


def _traits(topic: Topic) -> set[str]:
    return _sites(topic).union(map(normalize, topic.keywords))


def _known(database: Database, topic: Topic) -> set[str]:
    """Data that has been moved to another name belongs to the first file of that name."""
    with database.read() as connection:
        name, traits = json.loads(note(connection, _NOTE) or '["", []]')
    return set(traits) if name == topic.name else set()


def vouch_for(database: Database, topic: Topic) -> None:
    """Takes this version of the topic for the data's own, whatever it says."""
    known, traits = _known(database, topic), _traits(topic)
    # Without seeds, a corrected keyword would pass for a new topic.
    if (known or _sites(topic)) and not known >= traits:
        with database.write() as connection:
            set_note(connection, _NOTE, json.dumps([topic.name, sorted(known | traits)]))


def recognises(database: Database, topic: Topic) -> bool:
    """Also follows a file that is changed a step at a time."""
    if (known := _known(database, topic)) and known.isdisjoint(_traits(topic)):
        return False
    with suppress(StorageError):  # A catalog that cannot be written is still searched.
        vouch_for(database, topic)
    return True


def open_own_catalog(home: Home, topic: Topic) -> Database:
    """First sets another topic's data aside, unless that one is still being crawled."""
    database = Database.open(home, topic.name)
    if recognises(database, topic):
        return database
    database.close()
    from filelock import FileLock  # Slow to load, and every search comes here.

    from index.locking import is_crawling

    with naming_files(), FileLock(home.root / "data" / ".owners.lock"):
        with closing(Database.open(home, topic.name)) as database:
            # Another process may have seen to it meanwhile.
            must_move = not (recognises(database, topic) or is_crawling(home, topic.name))
        if must_move and (said := set_aside(home, topic.name)):
            logger.warning("%s", said)
    return Database.open(home, topic.name)
