"""Every change to records. Each keeps the groups of duplicates true, and the index follows."""
