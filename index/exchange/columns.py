"""What the columns of a table of products mean.

A record's id is derived from what its columns were taken for, so a header that is added here
gives new ids to the stored rows that have it.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from tussah_core.text.words import normalize
from tussah_core.trade.labels import MODEL_LABEL, SKU_LABEL, label_key
from tussah_core.trade.prices import NOT_THE_PRICE

# For each part of a record, the column names that mean it. When a file has several, the first
# in this order is taken and the others are specs.
_NAMES = {
    "id": "id productid itemid 商品id 产品id 宝贝id",
    "name": "name productname itemname title producttitle 商品名称 产品名称 名称 品名 商品名 "
    "产品名 货品名称 物品名称 物料名称 标题 商品标题 产品标题 宝贝标题 product item 商品 产品 货品",
    "price": "price saleprice sellingprice unitprice 价格 现价 售价 单价 销售价 含税单价 报价 "
    "批发价 零售价 商品价格 产品价格 销售价格 价钱 wholesaleprice retailprice",
    "price_max": "pricemax maxprice 最高价",
    "currency": "currency 币种 货币 币别",
    "unit": "unit priceunit uom 单位 计价单位 计量单位",
    "min_order": "minorder minimumorder moq 起订量 最小起订量 起批量",
    "brand": "brand 品牌",
    "sku": "sku itemno itemnumber productcode 货号 款号 商品编号 产品编号 商品编码 产品编码 编号",
    "availability": "availability instock stockstatus 库存状态 是否有货",
    "url": "url link producturl productlink 链接 网址 商品链接 产品链接",
    "image": "image imageurl imagelink picture photo 图片 图片链接 图片地址 主图",
    "text": "text description productdescription 描述 商品描述 产品描述 详情 简介 说明 正文",
    "kind": "kind",
    "filetype": "filetype",
    "tiers": "tiers",
    "tax": "tax",
    "categories": "categories",
    "variants": "variants",
    "variant": "variant",
    "specs": "specs",
    "fields": "fields",
}
SPEC, IGNORE = "spec", "ignore"
# What a user may say that a column means.
MEANINGS = (
    *"name id sku price price_max currency unit min_order brand availability".split(),
    *("url", "image", "text", SPEC, IGNORE),
)
_COST = re.compile(r"成本|进货?价|底价|毛利|利润|\b(?:cost|margin|markup|profit)\b")
_ROLES = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
# A guess takes the leftmost title that fits a role's first pattern, or else its next.
_GUESSES = {
    role: [re.compile(pattern) for pattern in patterns]
    for role, patterns in {
        "name": [
            r"(?:[商产產货貨]品|面料|物料)?(?:名[称稱]|品名|品种)|[商产產货貨]品|面料|"
            r"(?:product|item|article|goods)s?(?: name| description)?|name|description|"
            r"bezeichnung|désignation",
            MODEL_LABEL.pattern,
            SKU_LABEL.pattern,
        ],
        "unit": [r"(?:计[量价])?[单單]位|units?|uom|per"],
        "currency": [r"[币幣]种|货币|currency"],
        "min_order": [r"(?:最[小低])?起[订訂批]量?|moq|min(?:imum|\.)? order(?: \w+)?"],
        "row_number": [r"序[号號]|no|#"],
    }.items()
}
PRICE_WORD = re.compile(r"[价價]|\b(?:price|preis|prix|precio|prezzo|fob|exw)\b")
_NOT_PRICE = re.compile(r"[总總评評]价|金额|涨跌|total|amount|change")
_NOTE = re.compile(r"\s*[(\[【/]\s*(.*?)\s*[)\]】]?\s*\*?$")


class Role(NamedTuple):
    name: str
    rank: int
    note: str  # What the header adds, as in 单价(元/米).


@lru_cache(maxsize=4096)
def role_of(header: str) -> Role | None:
    plain = normalize(header[:200])
    note = _NOTE.search(plain)
    name = re.sub(r"[\W_]+", "", plain[: note.start()] if note else plain)
    # A header in both languages, such as "品名 Name", is known by either half.
    halves = re.fullmatch(r"([^a-z]+)([a-z]+)|([a-z]+)([^a-z]+)", name)
    both = [_ROLES.get(half) for half in halves.groups() if half] if halves else []
    agreed = both[0] if both and all(both) and len({r[0] for r in both if r}) == 1 else None
    found = _ROLES.get(name) or agreed
    return Role(*found, note[1] if note else "") if found else None


@lru_cache(maxsize=256)
def find_columns(titles: tuple[str, ...], guess: bool = False) -> dict[str, int]:
    """The column of each role that the titles name. A guess needs both a name and a price."""
    if guess:
        return _guess_columns(titles)
    known = [(role, at) for at, title in enumerate(titles) if (role := role_of(title))]
    worst_first = sorted(known, key=lambda pair: pair[0].rank)[::-1]
    return {role.name: at for role, at in worst_first}


def _guess_columns(titles: tuple[str, ...]) -> dict[str, int]:
    prices = [
        at
        for at, title in enumerate(map(str.lower, titles))
        if len(title) < 40 and PRICE_WORD.search(title) and not _NOT_PRICE.search(title)
    ]
    if not prices:
        return {}
    keys = [label_key(re.split(r"[(（/]", title)[0]) for title in titles]
    columns = {"price": min(prices, key=lambda at: bool(NOT_THE_PRICE.search(keys[at])))}
    for role, patterns in _GUESSES.items():
        if fits := [at for one in patterns for at, key in enumerate(keys) if one.fullmatch(key)]:
            columns[role] = fits[0]
    return columns if columns.get("name") not in (None, columns["price"]) else {}


@lru_cache(maxsize=4096)
def is_cost(header: str) -> bool:
    return bool(_COST.search(normalize(header[:200])))
