"""Why a page or host failed is stored as a message's code, where it was an English sentence."""

import json
import re

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# Each sentence that revision 0001 stored, and its code in the group `fetch`. Others stay as text.
_CODES = {
    r"status (?P<status>\d+)": "status",
    r"robots\.txt: (?P<cause>.*)": "robots",
    r"robots\.txt disallows it": "disallowed",
    r"(?P<host>\S+) is not a public address.*": "private",
    r"more than (?P<limit>\d+) redirects.*": "redirects",
    r"it redirects away from the web": "redirects_away",
    r"its type is (?P<type>.*)": "type",
    r"it is larger than (?P<megabytes>[\d.]+) MB": "too_large",
    r"no whole answer in (?P<seconds>[\d.]+) s": "timeout",
    r"\w+: by proxy": "proxy",
    r"ClientConnectorCertificateError.*": "certificate",
    r"ClientConnectorSSLError.*": "tls",
    r"ClientConnectorDNSError.*": "no_such_host",
    r"ClientConnectorError.*": "no_connection",
    r"(?P<kind>(Client|Server)\w+Error).*": "broken",
    r"the browser failed.*": "browser",
    r"a login or captcha page": "wall",
    r'a "not found" page': "says_not_found",
    r"needs JavaScript": "javascript",
    r"noindex": "noindex",
    r"an almost empty page": "almost_empty",
    r"its path keeps growing": "growing_path",
    r"its query holds itself": "nested_query",
    r"it was fetched under another (?P<parameter>.*)": "same_but_for",
    r"pages like it stopped bringing anything new": "barren",
}
_READERS = {"status": int, "limit": int, "megabytes": float, "seconds": float}


def _coded(sentence: str) -> object:
    for pattern, code in _CODES.items():
        if match := re.fullmatch(pattern, sentence, re.DOTALL):
            return {"@": f"fetch.{code}"} | {
                name: _coded(text) if name == "cause" else _READERS.get(name, str)(text)
                for name, text in match.groupdict().items()
            }
    return sentence


def upgrade() -> None:
    connection = op.get_bind()
    for name, column in (
        ("pages", sa.column("detail", sa.Text)),
        ("hosts", sa.column("trouble", sa.Text)),
    ):
        table = sa.table(name, column)
        for sentence in connection.scalars(sa.select(column).where(column > "").distinct()).all():
            if (coded := _coded(sentence)) != sentence:
                line = json.dumps(coded, ensure_ascii=False, sort_keys=True)
                connection.execute(table.update().where(column == sentence).values({column: line}))
