from collections import Counter

from crawler.focus import Focus
from crawler.focus.shares import MAX_CREDIT
from tests.focus.webs import Web, link, topic_of
from tussah_core.urls import host_of

BIG = "http://big.test/"


def web_with(*seeds):
    return Web(topic_of("silk").with_seeds([BIG, *seeds]))


def add_site(web, home, size, title, anchor, more=""):
    urls = [f"{home}{n}" for n in range(size)]
    web.put(home, title, "".join(f"<p>{link(url, anchor)}</p>" for url in urls) + more)
    for url in urls:
        web.put(url, title, "<p>text</p>")


def served(web, *seeds, **options):
    return Counter(map(host_of, web.crawl(*seeds, **options)[1]))


def test_two_big_seeds_share_equally_though_one_has_better_links():
    web = web_with(plain := "http://plain.test/")
    add_site(web, BIG, 200, "Silk", "silk")
    add_site(web, plain, 200, "Silk", "item")
    assert served(web, BIG, plain, budget=100) == {"big.test": 50, "plain.test": 50}


def test_a_seed_that_gives_nothing_loses_its_share():
    web = web_with(barren := "http://barren.test/")
    add_site(web, BIG, 200, "Silk", "silk")
    add_site(web, barren, 200, "Wool", "item")
    assert served(web, BIG, barren, budget=100)["barren.test"] == MAX_CREDIT


def test_hosts_that_were_merely_linked_to_or_found_get_no_share():
    web, homes = web_with(), [f"http://other{n}.test/" for n in range(300)]
    add_site(web, BIG, 200, "Silk", "silk", "<p>wool " * 20 + "".join(map(link, homes)))
    for home in homes:
        add_site(web, home, 1, "Wool", "item")
    # A search engine's results are fetched first, like seeds, but the editor did not choose them.
    assert served(web, BIG, *homes[:5], budget=100)["big.test"] == 95


def test_a_host_that_yields_earns_a_share_and_keeps_it_in_the_next_run(tmp_path):
    web, found = web_with(), "http://found.test/"
    add_site(web, BIG, 200, "Silk", "silk")
    add_site(web, found, 200, "Silk", "item")
    focus, order = web.crawl(BIG, found, budget=40)
    assert Counter(map(host_of, order))["found.test"] == 20
    focus.save(tmp_path / "focus")
    again = Focus.load(tmp_path / "focus", web.topic, web.features.__contains__)
    assert served(web, budget=40, focus=again)["found.test"] == 20


def test_the_site_that_a_seed_redirects_to_has_its_share():
    web, new = web_with(old := "http://old.test/"), "http://new.test/"
    add_site(web, BIG, 200, "Silk", "silk")
    add_site(web, new, 10, "Wool", "item")
    focus = Focus(web.topic, lambda _: True)
    focus.add(old)
    focus.redirected(focus.take(()), new)
    assert served(web, BIG, budget=40, focus=focus)["new.test"] == 11
