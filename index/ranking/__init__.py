"""What links and visitors say about records, beside their text."""
