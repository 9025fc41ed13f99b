"""Why a site's rules made no difference to a page."""

from collections.abc import Iterator

from crawler.extract.extractor import Extraction
from crawler.extract.rules import Selection
from crawler.page.model import Page
from tussah_core.messages import Message
from tussah_core.topic.schema import NO_SITE, Topic
from tussah_core.urls import host_of


def rule_faults(topic: Topic, page: Page, extraction: Extraction) -> Iterator[tuple[str, Message]]:
    """Each with the name of its rule, or with none if it is about them all."""
    host = host_of(page.url)
    site, ruled = topic.site(host), [name for name, each in topic.sites.items() if each.rules]
    if site is NO_SITE and ruled:
        yield "", Message("rule.other_site", host=host, sites=ruled[-3:])
    for name, rule in site.rules.items():
        texts = Selection(page.tree).texts(rule, name == "price") if page.tree else []
        if not texts:
            yield name, Message("rule.no_match", rule=rule)
        elif not _was_used(extraction, name):
            yield name, Message("rule.unusable", rule=rule, text=texts[0][:80])


def _was_used(extraction: Extraction, name: str) -> bool:
    record = extraction.records[0]
    if name == "price":  # Its variants may have become its source.
        return record.price is not None
    sources = extraction.sources
    return Message("source.rule") in (*sources.get(name, ()), *sources.get(f"fields.{name}", ()))
