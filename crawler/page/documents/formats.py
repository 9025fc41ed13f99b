"""Tells a document's format from its bytes, and hands it to that format's reader."""

import io
import re
import zipfile
from urllib.parse import unquote, urlsplit

from crawler.page import Block, Page, Unreadable
from crawler.page.documents import office, pdf
from index.exchange.workbooks import OLE_START, ZIP_START

MAX_DOCUMENT_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_TITLE = 120

_READERS = {
    "pdf": pdf.read_pdf,
    "docx": office.read_word,
    "pptx": office.read_slides,
    "xlsx": office.read_workbook,
}
_FOLDERS = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
# What programs write as the title when the author gave none.
_NO_TITLE = re.compile(
    r"about:blank|https?:|untitled|microsoft \w+ - |"
    r"(?:word document|powerpoint (?:presentation|演示文稿))$|无标题|"
    r".*\.\w{3,4}$",
    re.IGNORECASE,
)


def document_type(body: bytes) -> str | None:
    """pdf, docx, pptx or xlsx, or None for what is no document. Servers' labels are unreliable."""
    if body[:1024].lstrip(b"\xef\xbb\xbf\0\r\n\t ").startswith(b"%PDF-"):
        return "pdf"
    if body.startswith(ZIP_START):
        return _packed_type(body)
    if body.startswith(OLE_START):
        if "EncryptedPackage".encode("utf-16-le") in body:
            raise Unreadable("page.password")
        others = ("WordDocument", "PowerPoint Document")
        if any(stream.encode("utf-16-le") in body for stream in others):
            raise Unreadable("page.old_office")
        return "xlsx"
    return None


def _packed_type(body: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Unreadable("page.cut_short") from error
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Unreadable("page.large_unpacked", megabytes=MAX_UNPACKED_BYTES // 2**20)
    folders = {member.filename.partition("/")[0] for member in members}
    for folder, filetype in _FOLDERS.items():
        if folder in folders:
            return filetype
    raise Unreadable("page.zip")


def read_document(url: str, body: bytes, filetype: str) -> Page:
    if len(body) > MAX_DOCUMENT_BYTES:
        raise Unreadable("page.large_document", megabytes=MAX_DOCUMENT_BYTES // 2**20)
    try:
        content = _READERS[filetype](body)
    except ImportError as error:
        raise Unreadable("page.needs_extra", filetype=filetype) from error
    except (MemoryError, Unreadable):
        raise
    except Exception as error:  # Each library has its own errors for a broken file.
        raise Unreadable("page.damaged", filetype=filetype) from error
    lines = [text for line in content.lines if (text := " ".join(line.split()))]
    if not lines:
        raise Unreadable("page.no_text", filetype=filetype)
    title = " ".join(content.title.split())
    if not title or _NO_TITLE.match(title):
        filename = unquote(urlsplit(url).path.rpartition("/")[2])
        title = lines[0] if len(lines[0]) <= MAX_TITLE else filename or lines[0][:MAX_TITLE]
    blocks = [Block(line, "p", False) for line in lines]
    return Page(url, title, blocks, filetype=filetype, base=url, tables=content.tables)
