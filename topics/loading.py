"""Reads a topic file."""

from pathlib import Path

from ruamel.yaml import YAML

from topics.schema import Topic


def parse_topic(text: str, path: Path) -> Topic:
    settings = YAML(typ="base").load(text)
    if isinstance(settings["keywords"], list):
        settings["keywords"] = dict.fromkeys(settings["keywords"], 1)
    return Topic.model_validate(settings | {"name": path.stem})


def load_topic(path: Path) -> Topic:
    return parse_topic(path.read_text(encoding="utf-8-sig"), path)
