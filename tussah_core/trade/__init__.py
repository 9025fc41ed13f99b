"""Prices, currencies and units, as traders write them."""
