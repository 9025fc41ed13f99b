"""Turns a page into records."""

from crawler.extract.extractor import Extraction, Extractor

__all__ = ["Extraction", "Extractor"]
