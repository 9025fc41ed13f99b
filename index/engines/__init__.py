"""Engines store analysed documents and execute plans. They decide nothing about relevance."""
