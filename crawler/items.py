"""The item: one for each record, with the keys and values that `tussah export` gives it."""

from functools import cache
from typing import Any

from itemadapter import ItemAdapter
from pydantic import TypeAdapter, ValidationError

from index.record import Record, id_for
from tussah_core.errors import TussahError


class RecordItem(dict[str, Any]):
    """A pipeline may add keys of its own. Feeds get them, and the catalog does not."""


def item_of(record: Record) -> RecordItem:
    return RecordItem(record.to_json())


@cache
def _validator() -> TypeAdapter[Record]:
    return TypeAdapter(Record)


def record_of(item: Any) -> Record:
    """The record that any kind of item stands for. Amounts may be text or numbers."""
    values = item if isinstance(item, dict) else ItemAdapter(item).asdict()
    values = {name: value for name, value in values.items() if value is not None}
    if "id" not in values and "url" in values:
        values["id"] = id_for(str(values["url"]))
    try:
        return _validator().validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise TussahError("crawl.bad_item", key=key, value=repr(first["input"])[:60]) from None
