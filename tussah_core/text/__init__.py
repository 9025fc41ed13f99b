"""Chinese and English text, as the words that the crawler and the index both use."""
