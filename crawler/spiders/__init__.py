"""The spider, and the loader that makes one for each topic file."""
