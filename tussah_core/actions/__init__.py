"""Tells addresses and links that do something, such as filling a cart, from those that show."""
