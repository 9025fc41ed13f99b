"""Reads a topic file, or reports all its mistakes with their lines."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tussah_core.errors import TussahError, os_cause
from tussah_core.messages import Message
from tussah_core.topic.file import values
from tussah_core.topic.file.lists import items_of, text_of
from tussah_core.topic.file.problems import Mistake, Problem, Setting, TopicError, nearest
from tussah_core.topic.file.readers import Given
from tussah_core.topic.file.repair import doubtful_indents, tidy_lines
from tussah_core.topic.file.tree import Node, read_tree, tree_of
from tussah_core.topic.file.values import SAMPLE_SEED
from tussah_core.topic.schema import Topic
from tussah_core.topic.selectors import RECORD_RULES

MAX_BYTES = 300_000


def load_topic(path: Path) -> Topic:
    return parse_topic(decode(read_file(path), path), path)


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TussahError("topic.unreadable", path=str(path), cause=os_cause(error)) from error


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
    raise TopicError(path, [Problem(line, Message("topic_file.not_utf8"))])


def _limit_size(data: bytes, path: Path) -> None:
    if len(data) > MAX_BYTES:
        message = Message("topic_file.too_large", kilobytes=MAX_BYTES // 1000)
        raise TopicError(path, [Problem(1, message)])


def parse_topic(text: str, path: Path) -> Topic:
    """The topic that `text` would give if it were saved at `path`."""
    _limit_size(text.encode(errors="replace"), path)
    try:
        return topic_from(read_tree(tidy_lines(text)), path)
    except Mistake as mistake:
        problems = [Problem(mistake.line, mistake.message)]
    except TopicError as error:
        problems = error.problems
    doubtful = doubtful_indents(text)
    for place, problem in enumerate(problems):
        if problem.line in doubtful:
            hinted = Message("topic_file.mixed_indents", problem=problem.message)
            problems[place] = replace(problem, message=hinted)
    raise TopicError(path, problems)


def topic_from(root: Node, path: Path) -> Topic:
    file = Given(root, root.line)
    topic = Topic.model_validate(file).model_copy(update={"name": path.stem})
    for setting, message in list(_conflicts(topic, file)):
        file.problems.append(Problem(file.lines.get(setting, root.line), message, setting))
    with file.part(root, 0).noting():
        values.topic_name(path.stem)
    if file.problems:
        raise TopicError(path, file.problems)
    seeds = topic.seeds
    if SAMPLE_SEED in seeds and (len(seeds) > 1 or any(dict(topic.sources).values())):
        seeds.remove(SAMPLE_SEED)
    return topic


def _conflicts(topic: Topic, file: Given) -> Iterator[tuple[Setting, Message]]:
    """Mistakes that show only beside other settings. `topic` lacks the values that were wrong."""
    # A mistake that already explains the lack of keywords is not reported twice.
    hint = Message("setting.unknown", remedy=nearest("keywords", ["keywords"]))
    explains = (p.setting[:1] in ((), ("keywords",)) or p.message == hint for p in file.problems)
    if not topic.keywords and not any(explains):
        yield ("keywords",), Message("setting.no_keywords")
    excluded = {word.casefold() for word in topic.exclude}
    fillable, prices = [*RECORD_RULES, *topic.fields], topic.prices
    # A wrong currency or unit has been reported, and is not missing as well.
    said = {p.setting[-1] for p in file.problems if p.setting[:1] == ("prices",)}
    for setting in file.lines:
        match setting:
            case "keywords", word if word.casefold() in excluded:
                yield setting, Message("setting.also_excluded")
            case "prices", "rates", _ if not prices.currency and "currency" not in said:
                yield setting[:2], Message("setting.no_currency")
            case "prices", "units", _ if not prices.unit and "unit" not in said:
                yield setting[:2], Message("setting.no_unit")
            case "prices", "rates", prices.currency if prices.rates.get(setting[2], 1) != 1:
                yield setting, Message("setting.own_currency")
            case "prices", "units", prices.unit if prices.units.get(setting[2], 1) != 1:
                yield setting, Message("setting.own_unit")
            case "sites", _, "rules", name if name not in fillable:
                yield setting, Message("setting.unknown_field", remedy=nearest(name, fillable))


def require_start(path: Path, topic: Topic) -> None:
    """Raises TopicError if a crawl of the topic would have nowhere to begin."""
    if topic.has_start:
        return
    file = Given(read_tree(tidy_lines(decode(read_file(path), path))), 1)
    Topic.model_validate(file)
    line = file.lines.get(("seeds",), 1)
    raise TopicError(path, [Problem(line, Message("setting.no_start"), ("seeds",))])


def read_seeds(typed: str) -> list[str]:
    """The seeds in one line of text, as `seeds:` in a file would give them."""
    try:
        seeds = [values.seed(text_of(item)) for item in items_of(tree_of(typed), addresses=True)]
    except Mistake as mistake:
        raise TussahError("topic_file.at", place="seeds", problem=mistake.message) from None
    return list(dict.fromkeys([seed for seed in seeds if seed != SAMPLE_SEED] or seeds))
