"""Tells the totals, notes and section headings in a price list from its products."""

import re
from collections.abc import Callable
from typing import Literal

from index.exchange.columns import PRICE_WORD
from index.exchange.meanings import Meanings, Samples
from tussah_core.text.words import normalize
from tussah_core.trade.prices import parse_price

Kind = Literal["product", "heading", "note", "total"]

# A name may begin with such a word, so it must stand alone or lead to a colon, bracket or figure.
_TOTAL = re.compile(
    r"(?:(?:grand |sub-? ?)?totals?|sum|[合总小共] ?计)(?: (?:amount|price|value|cost|due))? ?"
    r"(?:$|[:(]|[\d.,]+$)|[合总小共] ?计(?:金额|人民币|数量| ?total)"
)
_NOTE = re.compile(
    r"(?:\d{1,2}[.、)] ?)?(?:备 ?注|注|注意事项|(?:报价)?说明|温馨提示|"
    r"联系(?:人|电话|方式)|电话|手机|传真|地址|邮箱|"
    r"微信|网址|(?:报价)?(?:有效期|日期)|(?:付款|结算|运输|包装)方式|交货?期|制表人?|报价人|审核人?|开户行|账号|"
    r"notes?|remarks?|n\.?b\.?|terms(?: (?:and|&) conditions)?|"
    r"(?:payment|price|delivery)(?: terms?| time)?|"
    r"validity|lead time|packing|moq|tel|phone|fax|e-?mail|contact|address|website|prepared by)"
    r" ?(?::|$)"
)
_SENTENCE = re.compile(
    r"^[*※].*[^*]$|[。;!]|以上(?:价格|报价|产品|单价|均)|以下空白|"
    r"本报价|报价[单表]|价[目格]表|有限公司|第 ?\d+ ?页|www\.|"
    r"@\w+\.|\b(?:prices|price list|valid|subject to|please|thank you|page \d|ltd)\b"
)
_NUMBERED = re.compile(
    r"\(?(?:[一二三四五六七八九十]{1,3}[、.) ]|(?:\d{1,2}|[a-z]|[ivx]{1,4})(?:[、)]|\.(?!\d))) ?",
    re.I,
)
_HEADING = re.compile(
    r"^[\[【=\-—#■●◆▲★]|^\*.*\*$|"
    r"(?:系列|类|专区|:|\b(?:series|collection|range|section))(?: ?\(.*\))?$"
)
_TRIMMINGS = " []【】=-—#■●◆▲★*:："
_MAX_HEADING = 60
_MAX_PRICE = 10**7  # Beside a word such as "Contact", more is a telephone number.


class Sorter:
    """Follows one table down, since what a lone cell is depends on the rows around it."""

    def __init__(self, meanings: Meanings, samples: Samples, guess: bool) -> None:
        self.section = ""
        self.section_note = ""  # A heading may name its section's unit.
        self._meanings, self._prices = meanings, meanings.prices
        self._width = len(samples) - len(meanings.ignored)
        self._guess = guess
        self._name = meanings.roles["name"]
        self._codes = [c for r, c in meanings.roles.items() if r in ("sku", "url")]
        self._has_capitals = any(text.isupper() for text in samples[self._name])
        # Where each product starts with its code, a row without one is no product.
        order, code = list(samples), meanings.roles.get("sku", self._name)
        is_full = len(samples[code]) >= len(samples[self._name])
        self._starts_coded = is_full and order.index(code) < order.index(self._name)
        self._last: Kind | None = None  # None at the top and after an empty row.

    def gap(self) -> None:
        self._last = None

    def sort(self, texts: dict[str, str], goes_on: Callable[[], bool]) -> Kind:
        """`goes_on` tells whether prices follow further down."""
        self._last = self._kind(texts, goes_on)
        if self._last == "heading":
            self.section_note = max(texts.values(), key=len)
            bare = re.sub(r"^[（(](.{1,3})[)）]", r"\1、", self.section_note)
            bare = bare[found.end() :] if (found := _NUMBERED.match(bare)) else bare
            self.section = re.sub(r"[(（].*[)）]$", "", bare).strip(_TRIMMINGS)
        return self._last

    def _kind(self, texts: dict[str, str], goes_on: Callable[[], bool]) -> Kind:
        name = texts[self._name]
        if name and texts.get(self._meanings.roles.get("id", "")) not in (None, "", name):
            return "product"
        filled = list(dict.fromkeys(filter(None, texts.values())))
        first = normalize(filled[0][:200])
        # A product that is called Total has a code.
        codes = (normalize(texts[c]) for c in self._codes if name and texts[c] not in ("", name))
        if any(not (_TOTAL.match(code) or _NOTE.match(code)) for code in codes):
            return "product"
        if _TOTAL.match(first) or _TOTAL.match(normalize(name)):
            return "total"
        if not name and any(_TOTAL.match(normalize(text)) for text in filled):
            return "total"
        if not self._prices:
            return "product"
        if remark := _NOTE.match(first):
            # A crawl cannot ask whether the figure beside "Note:" is a price.
            is_doubtful = self._guess and re.search(":|备注|note", remark[0])
            return "product" if name and self._is_priced(texts) and not is_doubtful else "note"
        is_numeral = _NUMBERED.fullmatch(f"{first}、") and not first.isdecimal()
        if len(filled) == 2 and is_numeral and first != name.lower() and not self._has_price(texts):
            return "heading"  # Its number has a cell of its own.
        if len(filled) > 1:
            is_footer = ":" in first or (self._last == "note" and len(filled) == 2)
            return "note" if is_footer and not (self._is_priced(texts) or goes_on()) else "product"
        if self._is_priced(texts) and not name:
            return "product"  # Which lacks its name.
        return self._lone(filled[0], sum(map(bool, texts.values())) > 1 or not name, goes_on())

    def _has_price(self, texts: dict[str, str]) -> bool:
        return any(texts[column] for column in self._prices)

    def _is_priced(self, texts: dict[str, str]) -> bool:
        cells = (texts[column] for column in self._prices if not re.search("[:：%]", texts[column]))
        return any(0 < (parse_price(cell).amount or 0) < _MAX_PRICE for cell in cells)

    def _lone(self, written: str, is_nameless: bool, goes_on: bool) -> Kind:
        """A name alone is a product without a price, unless its words or place say otherwise."""
        text = normalize(written)
        numbered = _NUMBERED.match(text)
        if _SENTENCE.search(text) and not _HEADING.search(text):
            return "note"
        if not goes_on:
            apart = self._last in ("note", "total") or (self._last is None and self._width > 2)
            worded = numbered or ":" in text or PRICE_WORD.search(text) or _HEADING.search(text)
            return "note" if is_nameless or apart or worded or self._starts_coded else "product"
        apart = (
            self._width > 2
            and (self._last is None or bool(self.section))
            and self._last != "heading"
        )
        in_capitals = written.isupper() and not (self._has_capitals or re.search(r"\d", text))
        if is_nameless or numbered or apart or in_capitals or _HEADING.search(text):
            return "heading" if len(text) <= _MAX_HEADING else "note"
        return "note" if self._starts_coded else "product"
