"""What a topic means: its file, its words and its units."""

__version__ = "0.2.0"
