"""Reads the X-Robots-Tag header."""

from crawler.download.identity import ROBOT_NAME

# These take a value after a colon. Any other word before a colon names a robot.
_WITH_VALUE = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")


def directives(header: str) -> set[str]:
    """What the header tells all robots, or ours. Repeated headers are given one to a line."""
    told: set[str] = set()
    for line in header.lower().splitlines():
        ours = True
        for part in line.split(","):
            robot, colon, word = part.partition(":")
            if not colon:
                word = robot
            elif robot.strip() in _WITH_VALUE:
                continue
            else:
                ours = robot.strip() == ROBOT_NAME.lower()
            if ours:
                told.update(word.split())
    return told | {"noindex", "nofollow"} if "none" in told else told
