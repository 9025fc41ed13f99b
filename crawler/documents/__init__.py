"""Reads PDF, Word, PowerPoint and Excel files into Pages."""

from crawler.documents.formats import document_type, read_document

__all__ = ["document_type", "read_document"]
