"""Finds the browser for sites that need JavaScript."""

import os
import shutil
from importlib.util import find_spec

from tussah_core.errors import TussahError
from tussah_core.messages import Message

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge", "microsoft-edge")
# Windows and macOS keep browsers off the path.
_PLACES = (
    *(
        rf"%{root}%\{program}.exe"
        for program in (r"Google\Chrome\Application\chrome", r"Microsoft\Edge\Application\msedge")
        for root in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
    ),
    *(
        f"/Applications/{name}.app/Contents/MacOS/{name}"
        for name in ("Chromium", "Google Chrome", "Microsoft Edge")
    ),
)


def find_chromium() -> str:
    if not find_spec("playwright"):
        raise TussahError("browser.no_extra")
    named = os.environ.get("TUSSAH_CHROMIUM")
    places = [named] if named else [*_NAMES, *map(os.path.expandvars, _PLACES)]
    if found := next(filter(None, map(shutil.which, places)), None):
        return found
    raise TussahError("browser.no_chromium")


def why_no_browser() -> Message | None:
    try:
        find_chromium()
    except TussahError as error:
        return error.message
    return None
