"""Whether a page is a product, a listing, an article or something else."""
