"""Joins Tussah's components with a home's, and says which of its settings cannot apply."""

import logging
import re
from typing import Any

from scrapy.settings import BaseSettings, default_settings

from crawler import settings as ours
from crawler.download.identity import user_agent
from tussah_core.messages import Message
from tussah_core.topic.home import Home
from tussah_core.topic.schema import Topic

logger = logging.getLogger(__name__)

_ABOVE_ALL = 100  # A priority.
_UNSUPPORTED = {
    "ROBOTSTXT_.*|DOWNLOAD_VERIFY_CERTIFICATES": Message("crawl.setting_is_fixed"),
    "SCHEDULER.*|JOBDIR.*|DEPTH_PRIORITY|DEPTH_STATS.*|URLLENGTH_LIMIT|REDIRECT_.*|METAREFRESH_.*"
    "|RETRY_PRIORITY_ADJUST|RETRY_EXCEPTIONS": Message("crawl.setting_of_scheduler"),
    "DOWNLOADER|DOWNLOAD_HANDLERS.*|DOWNLOADER_CLIENT.*|DOWNLOAD_(TLS_.*|BIND_ADDRESS|WARNSIZE"
    "|FAIL_ON_DATALOSS)|(TWISTED_)?DNS.*|HTTPPROXY_.*|HTTP[2X]_.*|COMPRESSION_.*|COOKIES_DEBUG"
    "|CONNECTION_.*|CONCURRENT_CONNECTIONS.*": Message("crawl.setting_of_client"),
    "REFERR?ER_.*|STICKY_META_KEYS|JSONVALIDATION_ENABLED|LOGSTATS_INTERVAL|CONCURRENT_ITEMS": (
        Message("crawl.setting_of_absent_component")
    ),
}


def add_components(settings: BaseSettings, home: Home, topic: Topic) -> None:
    """Tussah's go in the `_BASE` settings, which Scrapy joins with whatever the home sets."""
    for name, components in ours.TOPIC_COMPONENTS.items():
        stock = settings.getdict(f"{name}_BASE") if name == "EXTENSIONS" else {}
        settings.set(f"{name}_BASE", stock | components, _ABOVE_ALL)
    wanted: dict[str, Any] = {
        "USER_AGENT": user_agent(topic.crawl.contact),
        "HTTPCACHE_DIR": str(home.root / ".scrapy" / "httpcache"),
    }
    if settings["LOG_LEVEL"] == "DEBUG":
        wanted["LOG_LEVELS"] = dict.fromkeys(ours.LOG_LEVELS, "DEBUG")
    for name, value in wanted.items():
        if not _is_changed(settings, name):
            settings.set(name, value, "spider")


def fix_core(settings: BaseSettings) -> None:
    """Call after add-ons have had their say."""
    for pattern, reason in _UNSUPPORTED.items():
        for name in filter(re.compile(pattern).fullmatch, settings):
            # `scrapy shell` turns the periodic log off, which is no one's mistake.
            if _is_changed(settings, name) and (name != "LOGSTATS_INTERVAL" or settings[name]):
                logger.warning(Message("crawl.setting_ignored", setting=name, reason=reason))
    settings.setdict(ours.TOPIC_CORE, _ABOVE_ALL)


def has_own_components(settings: BaseSettings) -> bool:
    return any(settings.getdict(name) for name in (*ours.TOPIC_COMPONENTS, "ADDONS"))


def _is_changed(settings: BaseSettings, name: str) -> bool:
    usual = getattr(ours, name, getattr(default_settings, name, None))
    if name in ("SCHEDULER", "DOWNLOADER"):  # Even to ask for Scrapy's own is to ask for a change.
        return bool(settings.getpriority(name))
    if isinstance(usual, bool):
        return settings.getbool(name) != usual
    if isinstance(usual, dict):
        return settings.getdict(name) != usual
    return str(settings[name]) != str(usual)
