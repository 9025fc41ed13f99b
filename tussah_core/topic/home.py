"""A home: the folder that holds scrapy.cfg, the topic files and their data."""

import os
from configparser import ConfigParser, Error
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tussah_core.errors import TussahError
from tussah_core.messages import Message
from tussah_core.topic.file.problems import nearest
from tussah_core.topic.file.values import topic_name
from tussah_core.topic.loading import load_topic
from tussah_core.topic.schema import Topic

SETTINGS_MODULE = "crawler.settings"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls) -> Self:
        """The home that TUSSAH_HOME names, or else the nearest one above the current folder."""
        if named := os.environ.get("TUSSAH_HOME"):
            if not (Path(named) / "topics").is_dir():
                raise TussahError("topic.home_without_topics", folder=named)
            return cls(Path(named).resolve())
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / "scrapy.cfg").is_file() and (folder / "topics").is_dir():
                return cls(folder)
        raise TussahError("topic.no_home")

    def settings_module(self) -> str:
        """The Scrapy settings that scrapy.cfg names."""
        config, path = ConfigParser(interpolation=None), self.root / "scrapy.cfg"
        try:
            config.read(path, "utf-8-sig")
        except (Error, UnicodeError):
            raise TussahError("project.bad_config", path=str(path)) from None
        project = os.environ.get("SCRAPY_PROJECT", "default")
        return config.get("settings", project, fallback=SETTINGS_MODULE)

    def files(self) -> list[Path]:
        """The topic files, without the hidden ones that editing programs leave beside them."""
        return sorted(
            path
            for path in (self.root / "topics").glob("*")
            if path.suffix.lower() in (".yaml", ".yml")
            and not path.name.startswith((".", "~", "#"))
            and path.is_file()
        )

    def names(self) -> list[str]:
        return sorted({path.stem for path in self.files()})

    def topic_path(self, name: str) -> Path:
        """The topic's file, or where a new topic of that name would go."""
        found = [path for path in self.files() if path.stem == name]
        if len(found) > 1:
            raise TussahError("topic.two_files", first=str(found[0]), second=found[1].name)
        return found[0] if found else self.root / "topics" / f"{topic_name(name)}.yaml"

    def require(self, name: str) -> Path:
        """The file of a topic that must exist."""
        names = self.names()
        if name in names:
            return self.topic_path(name)
        if name in (misnamed := self.misnamed()):
            remedy = Message("topic.rename", file=misnamed[name].name, name=name)
        else:
            remedy = nearest(name, names) if names else Message("topic.make_one")
        raise TussahError("topic.unknown", name=name, remedy=remedy)

    def misnamed(self) -> dict[str, Path]:
        """Topic files that Notepad has given the ending .txt, by topic."""
        saved = (self.root / "topics").glob("*.y*ml.txt")
        return {path.name.partition(".")[0]: path for path in saved}

    def topic(self, name: str) -> Topic:
        return load_topic(self.require(name))

    def data(self, name: str) -> Path:
        """The folder of one topic's stored data."""
        folder = self.root / "data" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder
