"""Search policy: from a request to one plan for an engine, and from its answer to a result."""
