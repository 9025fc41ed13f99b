"""What a topic means: its file, its words and its units."""
