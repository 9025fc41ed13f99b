"""Finds the prices on a page, and chooses among them."""
