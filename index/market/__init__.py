"""What the prices of a search's matches say: their spread, their trend and their drops."""
