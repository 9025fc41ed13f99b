"""Scrapy commands that Tussah replaces."""
