"""What a row or a stored record is known by, as a few hashes.

They are worked out afresh for each import, so the rules can change and no record's id does.
"""

import io
import re
from collections.abc import Container, Iterable
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tussah_core.text.words import normalize

# An id that no two sellers would both choose: one of ours, or a UUID.
UNIQUE_ID = re.compile(r"[0-9a-f]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Columns that change from one list to the next while the product stays the same.
_PASSING = re.compile(
    r"^(?:序号|行号|#|no\.?|row|s/n)$|库存|销量|日期|有效期|(?:更新|报价)时间|交期|货期|备注|价|涨跌|"
    r"\b(?:stock|inventory|availab\w+|date|updated|valid|lead ?time|remarks?|notes?|comments?|"
    r"price|cost|margin|discount)\b"
)
_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_EDITION = re.compile(
    r"(?<!\d)20\d\d(?:[-_. 年]?\d\d?){0,2}(?:月份?|日|年)?|"
    r"[\d一二三四五六七八九十]{1,2}月份?(?:\d\d?日)?|"
    rf"\(\d+\)|副本|最?新版|(?<![a-z])(?:{_MONTHS}|[vq]\d+|copy|new|old|final|updated)(?![a-z])"
)
_ANY_FILE = re.compile(
    r"(?:[报单]?价[格目]?|[单表]|表格|清单|目录|明细|一览|汇总|[产商货]品|面料|现货|库存|批发|零售|"
    r"出厂|销售|供货|供应商|厂家|客户|公司|含税|数据|资料|信息|列表|导[入出]|模板|新建|工作[簿表]|"
    r"未命名|[春夏秋冬]季?|[本上下]月|(?:price|pricing|list|quote|quotation|offer|catalog(?:ue)?|"
    r"product|item|fabric|stock|inventory|wholesale|retail|trade|supplier|export|import|feed|data|"
    r"file|(?:spread|line)?sheet|book|untitled|download|upload|latest|current|our|wc|shopify|"
    r"spring|summer|autumn|fall|winter)s?|\d)*"
)
NAMES = (
    *("uid", "id", "sku", "link", "host", "name", "brand"),
    "specs",
    "shared",  # The specs whose labels both the file and the stored records have.
    "basis",  # Currency and unit.
    "section",
    "price",
    "rest",
    "series",
)
_BLOCK = 2000


def series_of(file: str, trade_words: Iterable[str] = ()) -> str:
    """What a file has in common with its next edition: 北厂3月.xlsx with 北厂4月 (1).xlsx.

    Empty for a name that any seller might choose, such as 真丝报价单.xlsx.
    """
    series = rest = re.sub(r"[\W_]+", "", _EDITION.sub("", normalize(Path(file).stem)))
    for word in sorted(trade_words, key=len, reverse=True):
        rest = rest.replace(word.replace(" ", ""), "")
    return "" if _ANY_FILE.fullmatch(rest) else series


def lasting_specs(data: dict[str, Any]) -> dict[str, str]:
    specs = {key: text for label, text in data.get("specs", {}).items() if (key := _key(label))}
    for name in data.get("stated_fields", ()):
        values = data["fields"][name]
        if values != [data.get("brand")] and values != [data.get("sku")]:
            specs[f"fields.{name}"] = " ".join(values)
    return specs


class Traits:
    """A column of hashes for each name, where 0 stands for none. They wait on disk, in blocks."""

    def __init__(self, labels: Container[str], file: IO[bytes]) -> None:
        """`labels` are those of the other side's specs."""
        self._labels, self._file = labels, file
        self._pending: list[tuple[int, ...]] = []
        self._blocks: list[tuple[int, int]] = []  # Where each starts, and its number of rows.

    def add(
        self, data: dict[str, Any], specs: dict[str, str], row_id: str | None, series: str | None
    ) -> None:
        get = data.get
        record_id, url = get("id", ""), get("url", "")
        pairs = [(label, _hash(text)) for label, text in specs.items()]
        shared = [pair for pair in pairs if pair[0] in self._labels]
        self._pending.append(
            (
                hash(record_id) if UNIQUE_ID.fullmatch(record_id) else 0,
                hash(row_id or ""),
                _hash(data["sku"]) if "sku" in data else 0,
                hash(url.partition("//")[2]),
                hash(url and url.split("/")[2].removeprefix("www.")),
                _hash(get("name") or url or get("text")),
                _hash(data["brand"]) if "brand" in data else 0,
                hash(frozenset(pairs)) if pairs else 0,
                hash(frozenset(shared)) if shared else 0,
                hash((get("currency"), get("unit"))),
                hash(tuple(get("categories", ()))),
                hash(get("price", "")),
                hash((get("text"), get("image"), get("price_max"), get("min_order"))),
                hash(series or ""),
            )
        )
        if len(self._pending) == _BLOCK:
            self._flush()

    def __getitem__(self, name: str) -> NDArray[np.int64]:
        self._flush()
        column = bytearray()
        for start, count in self._blocks:
            self._file.seek(start + 8 * count * NAMES.index(name))
            column += self._file.read(8 * count)
        return np.frombuffer(column, dtype=np.int64)

    def _flush(self) -> None:
        if self._pending:
            self._blocks.append((self._file.seek(0, io.SEEK_END), len(self._pending)))
            self._file.write(np.array(self._pending, dtype=np.int64).T.tobytes())
            self._pending.clear()


def _hash(text: str | None) -> int:
    """The same whatever the case, width and spacing."""
    return hash(normalize(text).replace(" ", "")) if text else 0


@lru_cache(maxsize=4096)
def _key(label: str) -> str:
    plain = normalize(label).strip()
    return "" if _PASSING.search(plain.replace("_", " ")) else plain
