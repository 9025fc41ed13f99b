"""What real shops add to their listings: views, second addresses, and buttons that are links."""

from dataclasses import replace

from crawler.sample.site import SampleCard, SampleSite, link

_VIEWS = {"sort=new": "最新", "sort=old": "最早", "sort=name": "名称", "stock=1": "有货"}


def controls(site: SampleSite, path: str, title: str, cards: list[SampleCard]) -> str:
    """Makes a listing's views, which link to its products under other addresses."""
    copies = [replace(card, url=f"{card.url}?from=list") for card in cards]
    for card, copy in zip(cards, copies, strict=True):
        page = site.files[site.url(card.url)]
        canonical = f'<link rel="canonical" href="{card.url}"></head>'.encode()
        page = site.files[page.url] = replace(page, body=page.body.replace(b"</head>", canonical))
        site.files[site.url(copy.url)] = replace(page, url=site.url(copy.url), truth=None)
    orders = copies[::-1], copies, sorted(copies, key=lambda card: card.name), copies[::2]
    for query, shown in zip(_VIEWS, orders, strict=True):
        site.listing(f"{path}?{query}", title, shown)
    links = {f"{path}?{query}": text for query, text in _VIEWS.items()}
    for action, text in ((f"{path}?add-to-cart=all", "整套购买"), (f"/wishlist/add{path}", "收藏")):
        site.file(action, "A crawler must never ask for this.", "text/plain")
        links[action] = text
    return f"<p>{' '.join(link(*each) for each in links.items())}</p>"
