"""Turns a page into records."""
