"""Records to and from files: JSON Lines, CSV and xlsx."""
