"""Reads URLs out of sitemaps, feeds, search engines' results and search forms."""
