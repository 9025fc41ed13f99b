"""A second process makes the same documents as the first would, and may be lost."""

import time

import pytest

from index.catalog.records import Change
from index.record import Record
from index.search import bulk
from index.search.documents import DocumentMaker
from tussah_core.topic.analyzer import Analyzer
from tussah_core.topic.schema import Topic


@pytest.mark.parametrize("killed", [False, True])
def test_documents_are_the_same_and_in_order(monkeypatch, killed):
    topic = Topic(keywords={"素绉缎": 1})
    maker, given = DocumentMaker(topic, Analyzer(topic), {}), []

    class Helper(bulk.Worker):
        def __enter__(self):
            while not self.ready:
                time.sleep(0.02)
            return self

        def submit(self, texts):
            given.append(super().submit(texts))
            if killed:
                self._child.kill()
            return given[-1]

    monkeypatch.setattr(bulk, "Worker", Helper)
    monkeypatch.setattr(bulk.os, "cpu_count", lambda: 2)
    changes = [
        Change(n, n, Record(f"r{n}", name=f"素绉缎 {n}", sku=f"SK-{n}") if n % 7 else None)
        for n in range(200)
    ]
    batches = [changes[at : at + 10] for at in range(0, 200, 10)]
    made = list(bulk.documents_of(maker, batches, bulk.WORTH_A_PROCESS))
    assert given
    assert made == [
        (
            [maker.document(key, record) for _, key, record in batch if record],
            [key for _, key, record in batch if not record],
        )
        for batch in batches
    ]
