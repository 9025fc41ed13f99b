"""Which addresses a topic's crawl may fetch."""

import re
from urllib.parse import urlsplit

from tussah_core.actions.addresses import VisitorRules
from tussah_core.messages import Message
from tussah_core.topic.file.values import DOCUMENT_TYPES
from tussah_core.topic.patterns import DEFAULT_PORTS, Pattern, readable
from tussah_core.topic.schema import Topic

_NEVER = {
    extension: kind
    for kind, extensions in {
        Message("scope.picture"): (
            "jpg jpeg jfif png gif webp avif svg ico bmp tif tiff psd heic eps dwg cdr"
        ),
        Message("scope.archive"): "zip rar 7z tar gz tgz bz2 xz zst iso",
        Message("scope.program"): "exe msi dmg apk ipa deb rpm jar bin dll wasm swf",
        Message("scope.script"): "js mjs css",
        Message("scope.font"): "woff woff2 ttf otf eot",
        Message("scope.media"): (
            "mp3 wav ogg flac m4a wma aac mp4 m4v avi mov wmv flv mkv webm mpg m3u8"
        ),
    }.items()
    for extension in extensions.split()
}


class ScopeRules:
    def __init__(self, topic: Topic) -> None:
        self._types = set(topic.scope.types)
        self._deny = topic.scope.deny
        self._denied = _any_of(topic.scope.deny)
        self._allowed = _any_of(topic.scope.allow)
        seeds = [] if topic.uses_sample else topic.seeds
        self._visitor = VisitorRules([*seeds, *topic.examples.on_topic])

    def refusal(self, url: str) -> Message | None:
        """The rule that keeps a cleaned URL out of the crawl, or None if it may be fetched."""
        address = url.partition("://")[2]
        _, dot, extension = address.partition("?")[0].rpartition("/")[2].rpartition(".")
        extension = extension.lower() if dot else ""
        if kind := _NEVER.get(extension):
            return Message("scope.never_read", extension=extension, kind=kind)
        if (needed := DOCUMENT_TYPES.get(extension)) and needed not in self._types:
            return Message("scope.type", type=needed)
        address = readable(address)
        if self._denied and (match := self._denied.match(address)):
            return Message("scope.denied", pattern=self._deny[(match.lastindex or 1) - 1])
        if self._allowed and not self._allowed.match(address):
            return Message("scope.not_allowed")
        return self._visitor.refusal(url)


def _any_of(patterns: list[str]) -> re.Pattern[str] | None:
    """One expression for all the patterns, with a group for each."""
    groups = "|".join(f"({Pattern.parse(typed).regex})" for typed in patterns)
    return re.compile(groups, re.IGNORECASE | re.DOTALL) if patterns else None


def typed_hosts(topic: Topic) -> set[tuple[str, int]]:
    """Every host and port that the editor typed literally. Only these may be private addresses.

    Hosts are spelled as `urlsplit(url).hostname` gives them for a cleaned URL.
    """
    sources = topic.sources
    urls = [*topic.seeds]
    urls += [*topic.examples.on_topic, *topic.examples.off_topic]
    urls += [*sources.sitemaps, *sources.feeds, *sources.engines, *sources.forms]
    hosts = {
        (parts.hostname, parts.port or DEFAULT_PORTS[parts.scheme])
        for parts in map(urlsplit, urls)
        if parts.hostname
    }
    for pattern in map(Pattern.parse, [*topic.scope.allow, *topic.sites]):
        if "*" not in pattern.host:
            hosts.update((pattern.host.strip("[]"), port) for port in pattern.ports)
    return hosts
