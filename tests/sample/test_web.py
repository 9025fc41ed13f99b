import re
from collections import Counter, defaultdict
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest

from crawler.sample.web import build_web
from tussah_core.topic.sample import SAMPLE_HOSTS, SAMPLE_START

WEB = build_web()


def text_of(page):
    return page.body.decode(re.search(rb'<meta charset="(.*?)"', page.body)[1].decode())


def reachable(web, through=lambda truth: True):
    seen, waiting = {SAMPLE_START}, [SAMPLE_START]
    while waiting:
        page = web.files[waiting.pop()]
        if page.truth and through(page.truth):
            links = re.findall(r'(?:href|src|data-url)="(.*?)"', text_of(page))
            found = {urljoin(page.url, link) for link in links} - seen
            seen |= found
            waiting += found
    return seen


def test_a_seed_number_fixes_every_byte():
    assert build_web.__wrapped__(1) == WEB
    assert build_web(2) != WEB


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_link_stays_inside_and_every_page_is_linked(seed):
    web = build_web(seed)
    assert set(web.files) - reachable(web) == {f"http://{host}/robots.txt" for host in SAMPLE_HOSTS}


def test_an_island_lies_behind_off_topic_pages():
    greedy = reachable(WEB, through=lambda truth: truth.on_topic)
    missed = [truth for url, truth in WEB.truth.items() if url not in greedy and truth.on_topic]
    assert sum(truth.kind == "product" for truth in missed) >= 20


def test_the_truth_is_on_the_page():
    for url, truth in WEB.truth.items():
        text = text_of(WEB.files[url])
        for fact in (truth.name, truth.price, truth.price_max, *truth.specs.values()):
            assert fact is None or str(fact) in text, url
        if truth.image:
            assert ElementTree.fromstring(WEB.files[truth.image].body).tag.endswith("svg")


def test_it_holds_the_hard_cases():
    truths = WEB.truth.values()
    products = [truth for truth in truths if truth.kind == "product"]
    assert {(truth.currency, truth.unit) for truth in products} >= {("USD", "yd"), ("CNY", "m")}
    assert any(truth.price is None for truth in products)
    assert any(truth.price_max for truth in products)
    for look_alike in ("丝绸之路", "仿真丝"):
        assert {truth.on_topic for truth in products if look_alike in truth.name} == {False}
    assert {WEB.truth[truth.repost_of].kind for truth in truths if truth.repost_of} == {"article"}
    assert max(Counter(truth.sku for truth in products if truth.sku).values()) > 1
    colours = defaultdict(set)
    for truth in products:
        colours[truth.family].add(truth.sku)
    assert max(map(len, colours.values())) == 3
    assert any(b'charset="gbk"' in page.body for page in WEB.files.values())
