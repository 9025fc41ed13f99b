"""The form that corrects a record."""

from dataclasses import replace
from typing import Any

from flask_babel import gettext

from index.catalog.corrections import OF_PRICE
from index.choices import every_choice, variant_keys, variant_name
from index.record import Record
from index.writing import edits
from index.writing.typed import tier_lines
from tussah_core.topic.fields import FieldFiller
from webapp.console.context import ConsoleContext
from webapp.console.form.controls import Control, Input, Posted
from webapp.console.form.inputs import RECORD
from webapp.console.form.kinds import Number, Prose, Words


class RecordForm:
    def __init__(self, console: ConsoleContext, edit: edits.Edited, posted: Posted) -> None:
        self._console, self._edit = console, edit
        self._undone = posted.get("undo") if posted else None
        data, self._stated = _as_boxes(edit.record), _as_boxes(edit.original)
        self.controls = [Control(each, data, posted) for each in self._inputs()]

    def original(self, box: Control) -> str:
        """What the box would show without any correction."""
        return Control(box.input, self._stated, None).saved_text

    def save(self) -> None:
        """Only what the editor changed, so that the rest goes on following the page."""
        changes: dict[str, Any] = {}
        for box in self.controls:
            if box.touched and box.name != self._undone:
                *steps, last = box.setting
                place = changes
                for step in steps:
                    place = place.setdefault(step, {})
                place[last] = box.value
        undo = next((box.setting for box in self.controls if box.name == self._undone), ())
        filler = FieldFiller(self._console.topic)
        edits.correct(self._console.database, self._edit.record.id, changes, filler, undo)

    def sets_aside(self, saved: edits.Edited) -> bool:
        """Whether a new price has left no room for the tiers or the range that there were."""
        typed = {box.name for box in self.controls if box.touched}.intersection(OF_PRICE)
        before, after = self._edit.record, saved.record
        is_lost = (before.tiers and not after.tiers) or (before.price_max and not after.price_max)
        return typed == {"price"} and bool(is_lost) and not before.variants

    def _inputs(self) -> list[Input]:
        console, record = self._console, self._edit.record
        fields = [
            Input(("fields", name), Words(), console.field_title(name), console.field_unit(name))
            for name in console.topic.fields
        ]
        hint = gettext(
            "One to a line, such as “1-99: 52” and “100+: 48”. The price follows the cheapest."
        )
        tiers = Input(("tiers",), Prose(), gettext("Price tiers"), hint)
        inputs = [*RECORD[:-2], *fields, tiers, *RECORD[-2:]]
        return _with_variants(inputs, record) if record.variants else inputs


def _as_boxes(record: Record) -> dict[str, Any]:
    variants = [choice.variant.to_json() for choice in every_choice(record)]
    keyed = dict(zip(variant_keys(record), variants, strict=True))
    return record.to_json() | {"variants": keyed, "tiers": tier_lines(record.tiers)}


def _with_variants(inputs: list[Input], record: Record) -> list[Input]:
    """A box for each variant's price, in place of the range that follows from them."""
    hint = gettext(
        "A price typed here holds for every option, apart from samples and packs of other sizes."
    )
    inputs = [replace(each, hint=hint) if each.setting == ("price",) else each for each in inputs]
    place = [each.setting for each in inputs].index(("price_max",))
    inputs[place : place + 1] = [
        Input(
            ("variants", key, "price"),
            Number(),
            gettext("Price of %(option)s", option=variant_name(variant)),
        )
        for key, variant in zip(variant_keys(record), record.variants, strict=True)
    ]
    return inputs
