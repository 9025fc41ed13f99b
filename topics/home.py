"""A home: the folder that holds scrapy.cfg, the topic files and their data."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from topics.errors import TussahError
from topics.loading import load_topic
from topics.schema import Topic


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls) -> Self:
        """The home that TUSSAH_HOME names, or else the nearest one above the current folder."""
        if named := os.environ.get("TUSSAH_HOME"):
            if not (Path(named) / "topics").is_dir():
                raise TussahError(f"TUSSAH_HOME is {named}, which has no topics folder.")
            return cls(Path(named).resolve())
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / "scrapy.cfg").is_file() and (folder / "topics").is_dir():
                return cls(folder)
        raise TussahError("This folder is not in a Tussah home. Make one with `tussah init DIR`.")

    def names(self) -> list[str]:
        return sorted(path.stem for path in (self.root / "topics").glob("*.yaml"))

    def topic_path(self, name: str) -> Path:
        return self.root / "topics" / f"{name}.yaml"

    def topic(self, name: str) -> Topic:
        if name not in self.names():
            raise TussahError(f"There is no topic {name!r}. Topics: {', '.join(self.names())}.")
        return load_topic(self.topic_path(name))

    def data(self, name: str) -> Path:
        """The folder of one topic's stored data."""
        folder = self.root / "data" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder
