"""Reads fetched pages in sandboxed processes."""
