"""Puts a finished file in another's place."""

import time
from pathlib import Path


def replace_file(draft: Path, target: Path) -> None:
    # Windows refuses for the moment in which another process reads the target.
    for _ in range(50):
        try:
            draft.replace(target)
        except PermissionError:
            time.sleep(0.02)
        else:
            return
    draft.replace(target)
