"""Finds the browser for sites that need JavaScript."""

import os
import shutil
from importlib.util import find_spec

from tussah_core.errors import TussahError

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")


def find_chromium() -> str:
    if not find_spec("scrapy_playwright"):
        raise TussahError(
            "A site has `javascript: true`, which needs Tussah's browser extra. "
            'In Tussah\'s folder, run: pip install ".[browser]"'
        )
    named = os.environ.get("TUSSAH_CHROMIUM")
    if found := next(filter(None, map(shutil.which, [named] if named else _NAMES)), None):
        return found
    raise TussahError(
        "A site has `javascript: true`, but Chromium was not found. "
        "Install it, or set TUSSAH_CHROMIUM to the path of Chromium, Chrome or Edge."
    )
