"""The topic file: reading it, changing it, and applying what it says."""
