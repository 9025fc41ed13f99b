"""The steps between a topic file's text and its settings, in both directions."""
