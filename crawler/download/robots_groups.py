"""Picks the groups of a robots.txt that are meant for Tussah, by RFC 9309.

Protego matches the rules. But it ends a group at any record, and takes a version for part of a
robot's name.
"""

import re

from crawler.download.identity import ROBOT_NAME

_AGENT = re.compile(r"user[- ]?agent\b\s*:?\s*(.*)", re.IGNORECASE)
_RULE = re.compile(r"(?:allow|di[a-z]+w)\b", re.IGNORECASE)  # Protego reads misspellings too.
_SITEMAP = re.compile(r"site-?map", re.IGNORECASE)
_NAME = re.compile(r"^\*(?!\w)|[a-z_-]+")


def own_rules(text: str) -> str:
    """A file with the sitemaps, and one group for every robot."""
    own_name = ROBOT_NAME.lower()
    groups: dict[str, list[str]] = {}
    sitemaps: list[str] = []
    names: set[str] = set()
    has_rules = False
    for whole in re.split(r"[\r\n]+", text):
        line = whole.partition("#")[0].strip().lstrip("\ufeff")
        if agent := _AGENT.match(line):
            if has_rules:
                names, has_rules = set(), False
            names |= {own_name, "*"}.intersection(_NAME.findall(agent[1].lower()))
            for name in names:
                groups.setdefault(name, [])
        elif _SITEMAP.match(line):
            sitemaps.append(line)
        else:  # A Crawl-delay is for the robots named so far, and does not end the list of them.
            has_rules = has_rules or bool(_RULE.match(line))
            for name in names:
                groups[name].append(line)
    return "\n".join([*sitemaps, "User-agent: *", *groups.get(own_name, groups.get("*", []))])
