"""Which pages are on topic, and which link to fetch next. See docs/methods/crawling.md."""

from crawler.focus.classifier import Verdict
from crawler.focus.explanation import Explainer, Explanation, Hop
from crawler.focus.features import Features
from crawler.focus.focus import Focus

__all__ = ["Explainer", "Explanation", "Features", "Focus", "Hop", "Verdict"]
