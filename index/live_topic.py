"""A topic for long-lived objects, which must notice when its file changes."""

import logging
import threading

from tussah_core.errors import TussahError, os_cause
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic

logger = logging.getLogger(__name__)


class LiveTopic:
    def __init__(self, home: Home, name: str) -> None:
        self._home, self._name = home, name
        self._path = home.topic_path(name)
        self._lock = threading.Lock()
        self._stamp = self._read_stamp()
        self._topic = home.topic(name)
        # Why the file on disk is not the one in use.
        self.problem: TussahError | None = None

    def _read_stamp(self) -> object:
        try:
            status = self._path.stat()
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino

    def exists(self) -> bool:
        return self._read_stamp() is not None

    def current(self) -> Topic:
        """The topic in the file, or the last good one while the file has a mistake."""
        if self._stamp != self._read_stamp():
            with self._lock:
                if self._stamp != (stamp := self._read_stamp()):
                    try:
                        self._topic, self.problem = self._home.topic(self._name), None
                    except (TussahError, OSError) as error:
                        self.problem = (
                            TussahError(os_cause(error)) if isinstance(error, OSError) else error
                        )
                        if stamp:  # Or else the topic was renamed or deleted.
                            logger.warning("Keeping the last good %s: %s", self._path.name, error)
                    self._stamp = stamp
        return self._topic
