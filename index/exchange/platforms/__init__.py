"""Reads the catalogues that shop platforms publish, each from its bytes to records."""
