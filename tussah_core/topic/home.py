"""A home: the folder that holds scrapy.cfg, the topic files and their data."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tussah_core.errors import TussahError
from tussah_core.topic.file.problems import Mistake
from tussah_core.topic.file.settings import nearest
from tussah_core.topic.file.values import topic_name
from tussah_core.topic.loading import load_topic
from tussah_core.topic.schema import Topic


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
            raise TussahError(f"{found[0]} and {found[1].name} are one topic. Remove one of them.")
        try:
            return found[0] if found else self.root / "topics" / f"{topic_name(name)}.yaml"
        except Mistake as mistake:
            raise TussahError(str(mistake)) from None

    def require(self, name: str) -> Path:
        """The file of a topic that must exist."""
        names = self.names()
        if name in names:
            return self.topic_path(name)
        if name in (misnamed := self.misnamed()):
            remedy = f"Rename topics/{misnamed[name].name} to {name}.yaml."
        else:
            remedy = nearest(name, names) if names else "Make one with `tussah new NAME`."
        raise TussahError(f"There is no topic {name!r}. {remedy}")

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
