"""The search site, its API and the editors' console."""
