"""What crawls leave in the catalog, and how a later one takes it up."""
