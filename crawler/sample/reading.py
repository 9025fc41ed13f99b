"""The sample web's articles, reposts and tours."""

import tomllib
from collections.abc import Sequence
from decimal import Decimal
from importlib.resources import files
from itertools import combinations
from random import Random
from typing import Any

from crawler.sample.site import SampleCard, SampleSite, Truth, link


def load_texts() -> dict[str, Any]:
    return tomllib.loads(files("crawler.sample").joinpath("articles.toml").read_text("utf-8"))


def article(
    site: SampleSite, path: str, text: str, on_topic: bool, original: str | None = None
) -> SampleCard:
    """Publishes a text whose first line is its title. A repost names its `original`."""
    title, *paragraphs = text.splitlines()
    if original:
        title = f"转载：{title}"
        paragraphs.append(f"本文转自{link(original, '原文')}，仅供参考。")
    body = f"<article><h1>{title}</h1>{''.join(f'<p>{each}</p>' for each in paragraphs)}</article>"
    truth = Truth("article", on_topic, title, repost_of=original)
    return SampleCard(site.page(path, title, body, truth), title, on_topic)


def articles(site: SampleSite, path: str, texts: Sequence[str], on_topic: bool) -> list[SampleCard]:
    return [article(site, path.format(at), text, on_topic) for at, text in enumerate(texts, 1)]


def tours(site: SampleSite, stops: dict[str, str], chance: Random) -> list[SampleCard]:
    """Silk Road tours: priced pages that name silk and have nothing to do with it."""
    cards = []
    for number, route in enumerate(chance.sample(list(combinations(stops, 3)), 16), 1):
        days, price = chance.randint(6, 10), chance.randrange(2980, 8980, 100)
        name = f"丝绸之路{days}日游：{'、'.join(route)}"
        plan = "".join(f"<li>{stop}：{stops[stop]}</li>" for stop in route)
        body = (
            f'<h1>{name}</h1><p class="price">¥{price}/人</p><button>立即预订</button>'
            f"<p>重走丝绸之路，小团出行，含住宿、门票和当地交通。</p><ol>{plan}</ol>"
        )
        truth = Truth("product", False, name, Decimal(price), currency="CNY")
        url = site.page(f"/tour/{number}", name, body, truth)
        cards.append(SampleCard(url, name, False, price=f"¥{price}"))
    return cards
