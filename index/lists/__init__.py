"""Named lists of imported records: which row is which record, and how an import is taken back."""
