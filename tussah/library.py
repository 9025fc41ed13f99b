"""What `tussah.open` returns."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from index.collection import Collection
from index.engines.protocol import Range
from index.engines.sorts import Sort
from index.record import Record
from index.search.request import DEFAULT_SIZE, SearchRequest
from index.search.result import SearchResult
from index.search.suggestions import DEFAULT_SUGGESTIONS
from tussah_core.errors import TussahError
from tussah_core.topic.home import Home

if TYPE_CHECKING:
    from index.lists.report import ImportReport
    from index.lists.store import PriceList


class Library:
    """One topic's records. Each search sees all that was committed before it."""

    def __init__(self, topic: str, home: str | os.PathLike[str] | None) -> None:
        if home is not None and not (Path(home) / "topics").is_dir():
            raise TussahError("search.not_a_home", folder=str(home))
        found = Home.find() if home is None else Home(Path(home).resolve())
        self._collection = Collection(found, topic)

    def search(
        self,
        query: str = "",
        *,
        filters: Mapping[str, str | Sequence[str]] | None = None,
        ranges: Mapping[str, tuple[float | None, float | None]] | None = None,
        price_min: float | None = None,
        price_max: float | None = None,
        basis: str | None = None,
        currency: str | None = None,
        unit: str | None = None,
        quantity: float | None = None,
        sort: Sort = "relevance",
        page: int = 1,
        size: int = DEFAULT_SIZE,
        exact: bool = False,
        histogram: bool = False,
        explain: bool = False,
    ) -> SearchResult:
        request = SearchRequest(
            query=query,
            filters={n: [v] if isinstance(v, str) else v for n, v in (filters or {}).items()},
            ranges={name: Range(*ends) for name, ends in (ranges or {}).items()},
            price_min=price_min,
            price_max=price_max,
            basis=basis,
            currency=currency,
            unit=unit,
            quantity=quantity,
            sort=sort,
            page=page,
            size=size,
            exact=exact,
            histogram=histogram,
            explain=explain,
        )
        self._collection.update()
        return self._collection.search(request)

    def suggest(self, typed: str, size: int = DEFAULT_SUGGESTIONS) -> list[str]:
        self._collection.update()
        return self._collection.suggest(typed, size)

    def get(self, record_id: str) -> Record | None:
        return self._collection.records.get(record_id)

    def records(self) -> Iterator[Record]:
        """Every searchable record, in the order first stored."""
        return self._collection.records.where()

    def import_file(
        self,
        path: str | os.PathLike[str],
        list_name: str | None = None,
        *,
        withdraw: bool = False,
        mapping: Mapping[str, str] | None = None,
        hidden: bool = False,
        encoding: str | None = None,
        dry_run: bool = False,
    ) -> "ImportReport":
        # These methods load their modules late, since most programs only search.
        from index.exchange.importing import ImportOptions, import_file

        options = ImportOptions(list_name, withdraw, mapping or {}, hidden, encoding, dry_run)
        return import_file(self._collection, Path(path), options)

    def lists(self) -> "list[PriceList]":
        from index.lists.store import price_lists

        return price_lists(self._collection.database)

    def remove_list(self, name: str) -> None:
        from index.lists.store import remove_list

        remove_list(self._collection, name)

    def undo_import(self) -> None:
        from index.lists.store import undo_import

        undo_import(self._collection)

    def close(self) -> None:
        self._collection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
