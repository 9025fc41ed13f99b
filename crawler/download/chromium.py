"""Finds the browser for sites that need JavaScript."""

import os
import shutil
from importlib.util import find_spec

from tussah_core.errors import TussahError

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")


def find_chromium() -> str:
    if not find_spec("playwright"):
        raise TussahError("crawl.no_browser_extra")
    named = os.environ.get("TUSSAH_CHROMIUM")
    if found := next(filter(None, map(shutil.which, [named] if named else _NAMES)), None):
        return found
    raise TussahError("crawl.no_chromium")
