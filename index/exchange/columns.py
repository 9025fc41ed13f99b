"""What the columns of an imported file mean, in Chinese and English."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from tussah_core.text.words import normalize


class BadRow(Exception):
    """Why one row cannot be imported."""


class Row(NamedTuple):
    place: str  # As the user's editor or spreadsheet numbers it: "Row 7".
    cells: dict[str, Any] | BadRow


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
    "specs": "specs",
    "fields": "fields",
}
_ROLES = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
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
def assign(headers: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """For each part of a record that the headers name, its header and that header's note."""
    known = [(role, header) for header in headers if (role := role_of(header))]
    worst_first = sorted(known, key=lambda pair: pair[0].rank)[::-1]
    return {role.name: (header, role.note) for role, header in worst_first}
