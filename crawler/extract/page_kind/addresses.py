"""What a page's address suggests that it is."""

import re

_HOME = re.compile(r"(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|default|home)\.\w+)?")
_PRODUCT = re.compile(
    r"(?:^|[/._-])(?:products?|produ[ck]to?s?|produits?|goods|items?|itm|dp|pdp?|offer|sku|chanpin|supply|sell)"
    r"(?:[/_-][^/?]|_?(?:show|view|detail|info)|\.\w+\?)|pro_?(?:show|view|detail)|showpro|[?&](?:product|goods|item)s?_?id="
)
_LIST = re.compile(
    r"(?:^|/)(?:[\w-]*categor(?:y|ies)|collections?|cat|c|(?:products?|goods|news)?[-_]?list(?:[-_]?\d[\w-]*)?|"
    r"search|tags?|topics?|browse|brands?)(?:[/.?]|$)|[?&](?:q|keywords?|sort|cat\w*)="
)
_ARTICLE = re.compile(r"(?:^|[/._-])(?:news|blogs?|articles?|wiki|posts?|zixun|baike)(?:[/._-]|$)")


def is_home(url: str) -> bool:
    return bool(_HOME.fullmatch(_after_host(url)))


def is_product(url: str) -> bool:
    return bool(_PRODUCT.search(_after_host(url)))


def is_list(url: str) -> bool:
    return bool(_LIST.search(_after_host(url)))


def is_article(url: str) -> bool:
    return bool(_ARTICLE.search(url.lower()))


def _after_host(url: str) -> str:
    return url.lower().split("/", 3)[-1]
