"""Makes the documents of many records, with the help of a second core if there are enough."""

import os
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import repeat

from index.catalog.records import Change
from index.engines.protocol import Document
from index.search.documents import DocumentMaker
from index.search.impacts import TermMaker, Terms
from tussah_core.processes import Worker

# Fewer records are done before a child process has repaid its start.
WORTH_A_PROCESS = 15_000
_AHEAD = 3  # The batches that the child is given at a time.


def documents_of(
    maker: DocumentMaker, batches: Iterable[list[Change]], count: int
) -> Generator[tuple[list[Document], list[int]]]:
    """For each batch in turn, its documents and the keys of the records that have left search.

    `count` is roughly how many changes there are.
    """
    with ExitStack() as stack:
        child = None
        if count >= WORTH_A_PROCESS and (os.cpu_count() or 1) > 1:
            child = stack.enter_context(Worker(TermMaker, maker.analyzer))
        waiting: deque[tuple[list[Change], Future[list[Terms]]]] = deque()
        for changes in batches:
            texts = [maker.texts(change.record) for change in changes if change.record]
            if child and child.ready and child.backlog < _AHEAD:
                terms = child.submit(texts)
            else:  # Rather than wait for it.
                terms = Future()
                terms.set_result(maker.term_maker(texts))
            waiting.append((changes, terms))
            while waiting and (waiting[0][1].done() or len(waiting) > 2 * _AHEAD):
                yield _finished(maker, *waiting.popleft())
        while waiting:
            yield _finished(maker, *waiting.popleft())


def _finished(
    maker: DocumentMaker, changes: list[Change], terms: Future[list[Terms]]
) -> tuple[list[Document], list[int]]:
    # If the child was killed, the terms are made here.
    made = repeat(None) if terms.exception() else iter(terms.result())
    documents = [maker.document(key, record, next(made)) for _, key, record in changes if record]
    return documents, [key for _, key, record in changes if not record]
