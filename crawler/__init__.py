"""The focused crawler: what to fetch next, and what each page says."""
