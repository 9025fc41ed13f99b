"""Reads a topic file, or reports all its mistakes with their lines."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tussah_core.errors import TussahError
from tussah_core.topic.file import values
from tussah_core.topic.file.lists import items_of, text_of
from tussah_core.topic.file.problems import Mistake, Problem, Setting, TopicError
from tussah_core.topic.file.repair import doubtful_indents, tidy_lines
from tussah_core.topic.file.settings import SettingsReader, nearest
from tussah_core.topic.file.tree import Node, read_tree, tree_of
from tussah_core.topic.schema import SAMPLE_SEED, Topic
from tussah_core.topic.selectors import RECORD_RULES

MAX_BYTES = 300_000


def load_topic(path: Path) -> Topic:
    return parse_topic(decode(read_file(path), path), path)


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TussahError(f"{path} cannot be read: {error.strerror}.") from error


def decode(data: bytes, path: Path) -> str:
    """The text of a file saved in any of the ways that Notepad offers on a Chinese Windows."""
    _limit_size(data, path)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with suppress(UnicodeDecodeError):
        return data.decode("utf-16" if wide else "utf-8-sig")
    # Big5 and Western accents also decode as GBK, but not to runs of simplified Chinese.
    pairs = re.findall(rb"[\x81-\xfe].", data)
    simplified = [pair for pair in pairs if pair.decode("gb2312", "ignore") and pair[1] > 0xA0]
    if len(simplified) > 0.9 * len(pairs) and re.search(rb"[\xa1-\xfe]{4}", data):
        with suppress(UnicodeDecodeError):
            return data.decode("gbk")
    line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
    message = "This is not UTF-8 text. Use Save As, and choose the encoding UTF-8."
    raise TopicError(path, [Problem(line, message)])


def _limit_size(data: bytes, path: Path) -> None:
    if len(data) > MAX_BYTES:
        message = f"A topic file holds at most {MAX_BYTES // 1000} kB. Shorten its lists."
        raise TopicError(path, [Problem(1, message)])


def parse_topic(text: str, path: Path) -> Topic:
    """The topic that `text` would give if it were saved at `path`."""
    _limit_size(text.encode(errors="replace"), path)
    try:
        return topic_from(read_tree(tidy_lines(text)), path)
    except Mistake as mistake:
        problems = [Problem(mistake.line, str(mistake))]
    except TopicError as error:
        problems = error.problems
    doubtful = doubtful_indents(text)
    hint = " This line is indented with a tab or wide space, and others with spaces. Use spaces."
    raise TopicError(
        path,
        [replace(p, message=p.message + hint) if p.line in doubtful else p for p in problems],
    )


def topic_from(root: Node, path: Path) -> Topic:
    reader = SettingsReader()
    settings = reader.read(root)
    problems = reader.problems

    def note(setting: Setting, message: str) -> None:
        problems.append(Problem(reader.lines.get(setting, root.line), message, setting))

    try:
        values.topic_name(path.stem)
    except Mistake as mistake:
        problems.append(Problem(0, str(mistake)))
    # A mistake that already explains the lack of keywords is not reported twice.
    explained = any(
        p.setting[:1] in ((), ("keywords",)) or "`keywords`?" in p.message for p in problems
    )
    if not settings.setdefault("keywords", {}) and not explained:
        note(("keywords",), "A topic needs keywords. Add some, such as `keywords: [tea, 茶叶]`.")
    for setting, message in _conflicts(settings, {p.setting for p in problems}):
        note(setting, message)
    seeds = settings.get("seeds", [])
    if SAMPLE_SEED in seeds and (len(seeds) > 1 or any(settings.get("sources", {}).values())):
        seeds.remove(SAMPLE_SEED)
    try:
        topic = Topic.model_validate(settings | {"name": path.stem})
    except ValidationError as error:
        for each in error.errors():
            note(tuple(map(str, each["loc"])), f"{each['msg'].replace('Input', 'This')}.")
        raise TopicError(path, problems) from None
    if problems:
        raise TopicError(path, problems)
    return topic


def _conflicts(settings: dict[str, Any], faulty: set[Setting]) -> Iterator[tuple[Setting, str]]:
    """Mistakes that show only beside other settings."""
    excluded = {word.casefold() for word in settings.get("exclude", [])}
    for word, weight in settings["keywords"].items():
        if weight <= 0:
            yield ("keywords", word), "A weight must be above 0. Unwanted words go in `exclude`."
        if word.casefold() in excluded:
            yield ("keywords", word), "This word is also in `exclude`. Remove one of the two."
    prices = settings.get("prices", {})
    for table, base, example in (("rates", "currency", "CNY"), ("units", "unit", "m")):
        for name, amount in prices.get(table, {}).items():
            if amount <= 0:
                yield ("prices", table, name), "This should be greater than 0."
            elif name == prices.get(base) and amount != 1:
                yield ("prices", table, name), f"This is the topic's own {base}. Remove it."
        if prices.get(table) and base not in prices and ("prices", base) not in faulty:
            remedy = f"Say what they convert to, such as `{base}: {example}` under `prices`."
            yield ("prices", table), f"These need a {base}. {remedy}"
    fillable = [*RECORD_RULES, *settings.get("fields", {})]
    for host, site in settings.get("sites", {}).items():
        for name in site.get("rules", {}):
            if name not in fillable:
                message = f"There is no such field. {nearest(name, fillable)}"
                yield ("sites", host, "rules", name), message


def require_start(path: Path, topic: Topic) -> None:
    """Raises TopicError if a crawl of the topic would have nowhere to begin."""
    if topic.has_start:
        return
    reader = SettingsReader()
    reader.read(read_tree(tidy_lines(decode(read_file(path), path))))
    message = (
        "A crawl needs somewhere to start. Add the address of a page about the topic, "
        "such as `seeds: [https://shop.example/]`."
    )
    raise TopicError(path, [Problem(reader.lines.get(("seeds",), 1), message, ("seeds",))])


def read_seeds(typed: str) -> list[str]:
    """The seeds in one line of text, as `seeds:` in a file would give them."""
    try:
        seeds = [values.seed(text_of(item)) for item in items_of(tree_of(typed), addresses=True)]
    except Mistake as mistake:
        raise TussahError(f"seeds: {mistake}") from None
    return list(dict.fromkeys([seed for seed in seeds if seed != SAMPLE_SEED] or seeds))
