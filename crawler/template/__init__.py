"""Site templates: what a site's product pages have in common, and how that weighs on one page.

The main process learns them and the sandbox applies them, so nothing here loads the extractor.
"""
