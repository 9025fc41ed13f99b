"""Turns a page's bytes into text."""

from charset_normalizer import from_bytes
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding


def decode_html(url: str, body: bytes, content_type: str) -> tuple[str, str]:
    """The charset and the text, as a browser reads them unless the header and <meta> disagree.

    Either may then be the wrong one: servers add a default header to old pages, and whatever
    re-encodes a page leaves its <meta>. The one in which the body makes sense is taken.
    """
    header, meta = http_content_type_encoding(content_type), html_body_declared_encoding(body)
    if header and meta and header != meta:
        whole = body[: body.rfind(b">") + 1]  # A body may stop in the middle of a character.
        if best := from_bytes(
            whole, cp_isolation=[header, meta], preemptive_behaviour=False
        ).best():
            content_type = f"text/html; charset={best.encoding}"
    return html_to_unicode(content_type, body, url=url)
