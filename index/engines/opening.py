"""Chooses the engine for a topic."""

from index.engines.embedded.engine import WhooshEngine
from index.engines.protocol import Engine
from topics.home import Home


def open_engine(home: Home, name: str) -> Engine:
    return WhooshEngine(home.data(name) / "index")
