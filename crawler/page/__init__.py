"""A page, parsed once for the classifier, link scoring, extraction and duplicate detection."""

from crawler.page.model import Block, Box, Link, Page, Unreadable
from crawler.page.parsing import parse_page

__all__ = ["Block", "Box", "Link", "Page", "Unreadable", "parse_page"]
