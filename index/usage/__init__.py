"""What visitors searched for and clicked, kept apart from the catalog and without addresses."""
