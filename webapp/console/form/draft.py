"""A topic's form: the saved topic with an editor's unsaved changes on top."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain

from werkzeug.datastructures import MultiDict

from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.topic import editing
from tussah_core.topic.file import values
from tussah_core.topic.file.problems import Problem, Setting, TopicError
from tussah_core.topic.home import Home
from tussah_core.topic.schema import NO_SITE, Site, Topic, TopicField
from tussah_core.topic.selectors import RECORD_RULES
from tussah_core.topic.titles import field_title
from tussah_core.urls import host_of
from webapp.console.form import inputs
from webapp.console.form.controls import Clash, Control, Input, Posted
from webapp.console.form.kinds import SingleLine, filled
from webapp.language import language

_NEW = "+"  # No field or site can be called this.
_MAX_NAME = 28
_EXAMPLE_RULES = {"name": "h1.title", "price": "#price", "image": "img.main::attr(src)"}


@dataclass(slots=True)
class Group:
    """The boxes of one field or site."""

    name: str
    title: str
    boxes: list[Control]
    remove: Control | None = None  # None for the blank group that adds one.

    @property
    def everything(self) -> list[Control]:
        return [*self.boxes, self.remove] if self.remove else self.boxes


class Draft:
    def __init__(self, saved: Topic | None, posted: Posted, version: str = "") -> None:
        self.saved = saved or Topic(keywords={})
        self.version, self._posted = version, posted
        # The file changed after this form was opened.
        self.overtaken = bool(posted and posted.get("version", "") != version)
        self.problems: list[Message] = []  # Those that belong to no box.
        data = self.saved.model_dump()
        self.sections = {
            section: [Control(each, data, posted) for each in asked]
            for section, asked in inputs.SECTIONS.items()
        }
        if not saved:
            title = self.sections["basics"].pop()
            self.sections["names"] = [title, Control(inputs.NAME, {}, posted)]
        self.fields = [self._field(name, field) for name, field in self.saved.fields.items()]
        self.fields.append(self._field(_NEW, TopicField(facet=True)))
        self.sites = [self._site(host, site) for host, site in self.saved.sites.items()]
        self.sites.append(self._site(_NEW, Site()))
        self.clash = Clash(self.boxes, posted)
        self.changes: dict[Setting, object] = {}

    @property
    def boxes(self) -> list[Control]:
        grouped = [group.everything for group in (*self.fields, *self.sites)]
        return [box for boxes in (*self.sections.values(), *grouped) for box in boxes]

    @property
    def has_problems(self) -> bool:
        return bool(self.problems) or any(box.problems for box in self.boxes)

    def field_title(self, name: str, topic: Topic | None = None) -> str:
        return field_title(topic or self.saved, name, language())

    def new_name(self, home: Home) -> str:
        """If the name is wrong, one that lets the rest of the form be checked all the same."""
        box, taken = self.sections["names"][1], [name.casefold() for name in home.names()]
        if not box.text:
            return _unused(self._name_from_keywords(), taken)
        try:
            if values.topic_name(box.text).casefold() not in taken:
                return box.text
            box.problems.append(Message("console.name_taken"))
        except TussahError as error:
            box.problems.append(error.message)
        return _unused("topic", taken)

    def _name_from_keywords(self) -> str:
        with suppress(TussahError):  # The box of keywords will say what is wrong.
            for (word,) in self.sections["basics"][0].value[:1]:
                return values.topic_name("-".join(_words(word))[:_MAX_NAME])
        return "topic"

    def preview(self, home: Home, name: str) -> Topic:
        """The topic that saving would give. This also works out `changes`."""
        self._name_new_field()
        self._name_new_site()
        plain = [*self.sections.values(), *(g.boxes for g in (*self.fields, *self.sites))]
        for box in chain(*plain):
            is_setting = box.input not in (inputs.NAME, inputs.HOST) and _NEW not in box.setting
            if box.touched and is_setting:
                try:
                    self.changes[box.setting] = box.value
                except TussahError as error:
                    box.problems.append(error.message)
        self._add_and_remove()
        topic = editing.preview(home, name, self.changes)
        self._check_port(topic)
        if self.has_problems:
            raise TopicError(home.topic_path(name), [])
        return topic

    @contextmanager
    def noting_mistakes(self) -> Iterator[None]:
        """Ends the block at an error, which the form then shows beside its cause."""
        try:
            yield
        except TopicError as error:
            for problem in error.problems:
                self._note(problem)
        except TussahError as error:
            self.problems.append(error.message)

    def _note(self, problem: Problem) -> None:
        message = problem.message
        for box in self.boxes:
            if problem.setting[: len(box.setting)] == box.setting:
                if entry := problem.setting[len(box.setting) :]:
                    message = Message("topic_file.at", place=entry[0], problem=message)
                if box.setting in self.changes or not box.problems:  # Or it could not be read.
                    box.problems.append(message)
                return
        self.problems.append(message)

    def _field(self, name: str, field: TopicField) -> Group:
        data, under = field.model_dump(), ("fields", name)
        boxes = [Control(each, data, self._posted, under) for each in inputs.FIELD]
        remove = Control(inputs.REMOVE_FIELD, {}, self._posted, under)
        return Group(name, self.field_title(name), boxes, None if name == _NEW else remove)

    def _site(self, host: str, site: Site) -> Group:
        labels = {name: inputs.RECORD_LABELS[name] for name in RECORD_RULES}
        labels |= {name: self.field_title(name) for name in self.saved.fields}
        asked = [
            Input(("rules", name), SingleLine(), label, example=_EXAMPLE_RULES.get(name, ""))
            for name, label in labels.items()
        ]
        asked = [*([inputs.HOST] if host == _NEW else []), *asked, inputs.JAVASCRIPT]
        data, under = site.model_dump(), ("sites", host)
        boxes = [Control(each, data, self._posted, under) for each in asked]
        remove = Control(inputs.REMOVE_SITE, {}, self._posted, under)
        return Group(host, host, boxes, None if host == _NEW else remove)

    def _name_new_field(self) -> None:
        """An editor gives only a title, and the name in addresses is made from it."""
        group = self.fields[-1]
        if not any(box.touched for box in group.boxes):
            return
        title, labels = group.boxes[:2]
        halves = [h.strip() for h in re.split("[|｜]", title.text) if re.search(r"[^\W_]", h)]
        if not halves:
            title.problems.append(Message("console.untitled_field"))
            return
        labels.text = labels.text or ", ".join(halves)
        name = "_".join(_words(max(halves, key=str.isascii)))[:_MAX_NAME]
        if name in (*values.BUILT_IN_FIELDS, *RECORD_RULES) or name[0].isdigit():
            name = f"product_{name}"
        _move(group, _unused(name, [each.casefold() for each in self.saved.fields]))

    def _name_new_site(self) -> None:
        group = self.sites[-1]
        if not any(box.touched for box in group.boxes):
            return
        box = group.boxes[0]
        try:
            host = values.site(filled(box.text))
        except TussahError as error:
            box.problems.append(error.message)
            return
        if self.saved.site(host) is NO_SITE:
            _move(group, host)
        else:
            box.problems.append(Message("console.site_listed"))

    def _check_port(self, topic: Topic) -> None:
        """A site with a port is another site than one without, so its rules would never apply."""
        group = self.sites[-1]
        hosts = [] if topic.uses_sample else list(map(host_of, topic.seeds))
        meant = [host for host in hosts if host.rpartition(":")[0] == group.name]
        if meant and group.name not in hosts:
            group.boxes[0].problems.append(Message("console.site_has_port", host=meant[0]))

    def _add_and_remove(self) -> None:
        field, site = self.fields[-1], self.sites[-1]
        if field.name != _NEW:  # Its filter is ticked from the start, and so untouched.
            self.changes |= {box.setting: box.value for box in field.boxes}
        if site.name != _NEW:
            self.changes["sites", site.name, "javascript"] = site.boxes[-1].value
        for group in self.fields:
            if group.remove and group.remove.touched:
                hosts = [each.name for each in self.sites if each.name != _NEW]
                self.changes |= {("sites", host, "rules", group.name): None for host in hosts}
        for kind, groups in (("fields", self.fields), ("sites", self.sites)):
            self.changes |= {(kind, g.name): None for g in groups if g.remove and g.remove.touched}


def with_rules(
    posted: "MultiDict[str, str]", draft: Draft, host: str, rules: dict[str, str]
) -> Posted:
    """The form as if the editor had also typed these rules for a site."""
    blank = draft.sites[-1]
    group = next((g for g in draft.sites if _bare(g.name) == _bare(host)), blank)
    if group is blank and _bare(blank.name) not in (_NEW, _bare(host)):
        raise TussahError("console.one_site_at_a_time", host=host)
    under, filled_in = f"sites/{_NEW if group is blank else group.name}", posted.copy()
    if group.name == _NEW:
        filled_in[f"{under}/host"] = host
    for name, rule in rules.items():
        filled_in[f"{under}/rules/{name}"] = rule
    return filled_in


def _bare(host: str) -> str:
    return host.removeprefix("www.")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _move(group: Group, name: str) -> None:
    """Points the blank group at its new settings. Its boxes keep their names in the form."""
    group.name = name
    for box in group.boxes:
        box.setting = (box.setting[0], name, *box.setting[2:])


def _unused(name: str, taken: list[str]) -> str:
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each not in taken)
