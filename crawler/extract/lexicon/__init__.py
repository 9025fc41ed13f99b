"""The words that shops use."""
