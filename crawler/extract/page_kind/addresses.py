"""What a page's address suggests that it is."""

import re

_HOME = re.compile(
    r"(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|default|home)\.\w+)?"
    r"(?:\?(?:route=common/home.*|(?:(?:utm_\w+|\w+clid|srsltid|ref|lang\w*)=[^&]*&?)+))?"
)
_PRODUCT = re.compile(
    r"(?:^|[/._=-])(?:products?|produ[ck]to?s?|produits?|prodott[oi]|goods|items?|itm|dp|pdp?|"
    r"offer|sku|chanpin|supply|sell)(?:[/_-](?=[^/?])|_?(?:show|view|detail|info)|\.\w+\?)|"
    r"pro_?(?:show|view|detail)|showpro|[?&](?:product|goods|item)s?_?id=|/p/(?=[^/?])"
)
_LIST = re.compile(
    r"(?:^|[/=])(?:[\w-]*categor(?:y|ies)|collections?|cat|c|"
    r"(?:products?|goods|news)?[-_]?list(?:[-_]?\d[\w-]*)?|search|(?:product-)?tags?|topics?|"
    r"browse|brands?|manufacturer)(?=[/.?&]|$)|[?&](?:q|keywords?|sort|cat\w*)="
)
_ARTICLE = re.compile(r"(?:^|[/._=-])(?:news|blogs?|articles?|wiki|posts?|zixun|baike)(?:[/._-]|$)")
# Pages that may repeat a product's name, price and button, and are for doing something else.
_SIDE = re.compile(
    r"(?<!products)(?<!product)(?:^|/)(?:(?:write-?|add-?|product-)?reviews?|questions|cart|basket|"
    r"checkout|wishlist|compare)(?:/(?:add|new|write|create|list|page|\d+))*(?:/|\.\w+)?(?:\?|$)|"
    r"(?:^|/)(?:review|sendfriend)/product/|(?:^|/)product-reviews/|"
    r"=(?:product[/_](?:review|compare)|checkout/|shopping_cart)"
)


def is_home(url: str) -> bool:
    return bool(_HOME.fullmatch(_after_host(url)))


def is_product(url: str) -> bool:
    """The narrower part comes last: `/product/category/7` is a list, `/c/7/product/8` is not."""
    address = _after_host(url)
    lists = [found.end() for found in _LIST.finditer(address) if not found[0].endswith("=")]
    return any(found.end() > max(lists, default=0) for found in _PRODUCT.finditer(address))


def is_list(url: str) -> bool:
    return bool(_LIST.search(_after_host(url))) and not is_product(url)


def is_article(url: str) -> bool:
    return bool(_ARTICLE.search(url.lower()))


def is_side_page(url: str) -> bool:
    """Whether it is a cart, a comparison, or a product's reviews or review form."""
    return bool(_SIDE.search(_after_host(url)))


def _after_host(url: str) -> str:
    return url.lower().split("/", 3)[-1]
