"""What a crawl did, and why."""
