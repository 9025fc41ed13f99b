"""Facets that Tussah finds by itself, in specs, options and categories."""
