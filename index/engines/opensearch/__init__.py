"""The OpenSearch engine. It is sent our own terms, so it needs no plugin and no analyzer."""
