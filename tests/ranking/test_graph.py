from crawler.focus.featurizer import Featurizer
from crawler.jobs.ranking import MENU_LINK, PageGraph
from crawler.page.reading import read_page


def test_redirects_are_followed_and_a_menu_counts_for_little(topic):
    urls = [f"http://shop.example/{number}" for number in range(6)]
    extra = {1: '<a href="/old">真丝</a> <a href="/unfetched">真丝</a>'}
    bodies = [f'<p>真丝 <a href="/0">home</a> {extra.get(n, "")}</p>' for n in range(6)]
    features = [
        Featurizer(topic).features(read_page(url, body.encode(), "text/html; charset=utf-8"))
        for url, body in zip(urls, bodies, strict=True)
    ]
    old, newer = "http://shop.example/old", "http://shop.example/newer"
    graph = PageGraph.of(urls, features, [1.0] * 6, {old: newer, newer: urls[2]})
    assert graph.links.toarray()[:2].tolist() == [[0] * 6, [MENU_LINK, 0, 1, 0, 0, 0]]
