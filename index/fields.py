"""Fills a record's topic fields."""

from index.record import Record
from tussah_core.topic.fields import FieldFiller


def fill_fields(filler: FieldFiller, record: Record) -> None:
    """From its specs, brand, categories and name. What it has, as from a site's rules, wins."""
    specs = record.specs | {"brand": record.brand} if record.brand else record.specs
    record.fields = filler.fill(record.name, specs, record.categories) | record.fields
