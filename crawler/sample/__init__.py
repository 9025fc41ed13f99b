"""A small generated web on this computer, which `seeds: [sample]` stands for.

This is all that the crawler knows of it: `with_sample_web` makes such a topic an ordinary one, and
`serving_sample_web` answers its requests. For any other topic they do nothing.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext

from index.catalog.database import Database
from index.sample import drop_stale_sample
from tussah_core.topic.sample import SAMPLE_HOSTS, SAMPLE_START
from tussah_core.topic.schema import Topic


def with_sample_web(topic: Topic, database: Database | None = None) -> Topic:
    """With a catalog, sample data that the topic no longer asks for is dropped from it."""
    if database:
        drop_stale_sample(database, topic)
    if not topic.uses_sample:
        return topic
    changes = {
        "seeds": [SAMPLE_START],
        "scope": topic.scope.model_copy(update={"allow": list(SAMPLE_HOSTS)}),
    }
    if not (topic.examples.on_topic or topic.examples.off_topic):  # Those are on real sites.
        changes["crawl"] = topic.crawl.model_copy(update={"delay": 0})
    return topic.model_copy(update=changes)


def serving_sample_web(topics: Iterable[Topic]) -> AbstractContextManager[None]:
    if not any(topic.uses_sample for topic in topics):
        return nullcontext()
    from crawler.sample.server import serve_sample

    return serve_sample()
