"""Reads PDF, Word, PowerPoint and Excel files into Pages."""

from crawler.page.documents.formats import document_type, read_document

__all__ = ["document_type", "read_document"]
