"""Finding copies of a record, showing the best of them, and linking sellers' offers."""
