"""Keywords, synonyms and look-alikes that a crawl's products suggest, for an editor to judge."""
