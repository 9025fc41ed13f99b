"""Changes topic files for the console and for `tussah new`.

Every write is validated first, replaces the file in one step, and is refused if the file
has changed since the editor read it.
"""

import hashlib
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from filelock import FileLock

from tussah_core.errors import TussahError, os_cause
from tussah_core.files import replace_file
from tussah_core.topic.file.problems import Setting, TopicError
from tussah_core.topic.file.repair import tidy_lines
from tussah_core.topic.file.tree import tree_of
from tussah_core.topic.file.writing import rewrite
from tussah_core.topic.home import Home
from tussah_core.topic.loading import decode, parse_topic, read_file, topic_from
from tussah_core.topic.schema import Topic

# New values by setting: "crawl.delay", or ("sites", "shop.example") if a name has a dot in it.
# A value replaces the whole setting, may be text as an editor types it, and if empty removes it.
Changes = Mapping[Any, object]


class EditConflict(TussahError):
    """The file is no longer the one that the editor started from."""


@dataclass(frozen=True)
class TopicFile:
    path: Path
    text: str
    # Names this exact content. Saving needs it back.
    version: str


def open_topic(home: Home, name: str) -> TopicFile:
    """The file as it is now, whether or not it has mistakes."""
    path = home.require(name)
    data = read_file(path)
    return TopicFile(path, decode(data, path), _version(data))


def preview(home: Home, name: str, changes: Changes) -> Topic:
    """The topic, new or existing, as `changes` would make it. Nothing is written."""
    old = _settings(home.topic(name)) if name in home.names() else {}
    return _changed(old, changes, home.topic_path(name))


def create_topic(home: Home, name: str, settings: Changes) -> Topic:
    """Writes a commented file for a new topic."""
    path = home.topic_path(name)
    topic = _changed({}, settings, path)
    template = files("tussah_core.topic.file").joinpath("template.txt").read_text("utf-8")
    return _save(home, path, _rewritten(template, {}, topic, path), None)


def save_changes(home: Home, name: str, changes: Changes, version: str) -> Topic:
    """Rewrites only the settings that differ. Comments stay."""
    file = open_topic(home, name)
    _require_version(file.path, version)
    old = _settings(parse_topic(file.text, file.path))
    topic = _changed(old, changes, file.path)
    if _settings(topic) == old:
        return topic
    return _save(home, file.path, _rewritten(file.text, old, topic, file.path), file.version)


def save_text(home: Home, name: str, text: str, version: str) -> Topic:
    """Replaces the whole file, which is also the way to mend one that has mistakes."""
    path = home.require(name)
    return _save(home, path, "".join(f"{line}\n" for line in text.splitlines()), version)


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _settings(topic: Topic) -> dict[str, Any]:
    """What the topic says beyond the defaults."""
    return topic.model_dump(exclude_defaults=True, exclude={"name"})


def _with(settings: object, setting: Setting, value: object) -> dict[str, object]:
    changed = dict(settings) if isinstance(settings, dict) else {}
    name, *below = setting
    changed[name] = _with(changed.get(name), tuple(below), value) if below else value
    if changed[name] in (None, ""):
        del changed[name]
    return changed


def _changed(settings: dict[str, Any], changes: Changes, path: Path) -> Topic:
    for key, value in changes.items():
        settings = _with(settings, tuple(key.split(".") if isinstance(key, str) else key), value)
    return topic_from(tree_of(settings), path)


def _rewritten(text: str, old: dict[str, Any], topic: Topic, path: Path) -> str:
    text = "".join(f"{line}\n" for line in rewrite(tidy_lines(text), old, _settings(topic)))
    try:
        faithful = parse_topic(text, path) == topic
    except TopicError:
        faithful = False
    if not faithful:
        raise TussahError("topic.cannot_rewrite", file=path.name)
    return text


def _require_version(path: Path, version: str) -> None:
    if _version(read_file(path)) != version:
        raise EditConflict("topic.changed", file=path.name)


def _save(home: Home, path: Path, text: str, version: str | None) -> Topic:
    """`version` is None for a file that must not exist yet."""
    topic = parse_topic(text, path)
    target = path.resolve()
    draft = target.with_name(f".{target.name}.tmp")
    try:
        with FileLock(home.root / "data" / ".topics.lock", timeout=10):
            if version is not None:
                _require_version(path, version)
            elif path.stem.casefold() in map(str.casefold, home.names()):
                raise TussahError("topic.exists", name=path.stem)
            try:
                with draft.open("w", encoding="utf-8", newline="") as file:
                    if version is not None:
                        shutil.copymode(target, draft)
                    file.write(text)
                    file.flush()
                    os.fsync(file.fileno())
                replace_file(draft, target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise TussahError("topic.unwritable", path=str(path), cause=os_cause(error)) from error
    return topic
