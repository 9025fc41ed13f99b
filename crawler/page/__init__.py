"""A page, parsed once for the classifier, link scoring, extraction and duplicate detection.

Importing this package loads no parser. `reading.read_page` makes a Page.
"""

from crawler.page.model import Block, Box, Link, Page, Unreadable

__all__ = ["Block", "Box", "Link", "Page", "Unreadable"]
