"""Which pages are on topic, and which link to fetch next. See docs/methods/crawling.md."""

from crawler.focus.classifier import Verdict
from crawler.focus.explanation import Explanation, Hop
from crawler.focus.features import Features
from crawler.focus.focus import Focus

__all__ = ["Explanation", "Features", "Focus", "Hop", "Verdict"]
