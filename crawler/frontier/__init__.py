"""Which request to make next, and what to make of its answer."""
