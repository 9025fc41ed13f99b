"""Rewrites a sloppy answer's head, which browsers read, so that a strict parser reads it too."""

import re

MAX_HEAD_BYTES = 256 << 10  # As in Chromium.

_STATUS = re.compile(rb"HTTP(?:/(1\.0)?[\d.]{0,3})?[ \t]+(\d{3})[^\r\n]*", re.IGNORECASE)
_FOLD = re.compile(rb"\r?\n[ \t]")
_FIELD = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)")
_CONTROLS = bytes.maketrans(bytes([*range(32), 127]), b" " * 33)


def mend_head(head: bytes) -> tuple[int, bytes] | None:
    """The status and a well-formed head, or None if there is no status line."""
    if not (status := _STATUS.search(head)):  # Earlier bytes are the previous answer's.
        return None
    lines = [b"HTTP/%s %s " % (status[1] or b"1.1", status[2])]
    lengths: set[int] = set()
    is_chunked = False
    for line in _FOLD.sub(b" ", head[status.end() :]).splitlines():
        if not (field := _FIELD.match(line)):
            continue
        name, value = field[1].lower(), field[2].translate(_CONTROLS).strip()
        if name == b"content-length":
            stated = map(bytes.strip, value.split(b","))
            lengths.update(int(each) for each in stated if each.isdigit() and len(each) < 19)
        elif name == b"transfer-encoding":
            is_chunked |= b"chunked" in value.lower()
        else:
            lines.append(b"%s: %s" % (field[1], value))
    # Lengths that differ stay an error, as in browsers.
    framing = [b"Content-Length: %d" % length for length in lengths]
    lines += [b"Transfer-Encoding: chunked"] if is_chunked else framing
    return int(status[2]), b"\r\n".join(lines) + b"\r\n\r\n"
