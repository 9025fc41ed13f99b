"""The catalog: everything a topic has stored, in SQL. The search index is derived from it."""
