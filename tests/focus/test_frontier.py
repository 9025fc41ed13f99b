import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.focus import Focus
from crawler.focus import focus as focus_module
from crawler.focus.queue import ABSENT, Queue
from tests.focus.webs import SILK, Web, add_shop, anywhere, features_of, link, topic_of

TOPIC = topic_of("silk")
A = "http://a.test/"


def graph(topic, **pages):
    """Each page is its title and the names of the pages that it links to."""
    web = Web(topic)
    for name, (title, targets) in pages.items():
        web.put(A + name, title, "<p>text</p>" + "".join(link(A + t) for t in targets.split()))
    return web


def names(urls):
    return " ".join(url.rpartition("/")[2] for url in urls)


def seen(focus, body, title="Silk", url=A):
    return focus.observe(url, features_of(TOPIC, body, title, url), "article")


def drain(focus):
    return names(iter(lambda: focus.take(()), None))


@pytest.mark.parametrize(
    ("strategy", "order"),
    [("bfs", "s a b c d"), ("dfs", "s b d a c"), ("best-first", "s a b d c")],
)
def test_baselines(strategy, order):
    pages = {"s": ("Silk", "a b"), "a": ("Wool", "c"), "b": ("Silk", "d")}
    web = graph(topic_of("silk", strategy=strategy), **pages, c=("", ""), d=("", ""))
    assert names(web.crawl(A + "s")[1]) == order


def test_seeds_come_first_and_finds_compete():
    focus = Focus(TOPIC, anywhere)
    focus.add_finds({A + "plain": "", A + "worded": "silk ties"})
    focus.add(A + "one")
    focus.add(A + "two")
    assert drain(focus) == "one two worded plain"


@pytest.mark.parametrize("query", ["", "silk ties"])
def test_finds_are_queued_alike_together_or_one_by_one(query):
    words = ["", "silk ties", "wool socks", "red silk", "ties"]
    finds = {f"{A}{n}": words[n % 5] for n in range(30)}
    orders = []
    for batches in ([finds, {}, finds], [dict([each]) for each in finds.items()]):
        focus = Focus(TOPIC, lambda url: not url.endswith("7"), query=query)
        seen(focus, link("/3", "silk"))
        for batch in batches:
            focus.add_finds(batch)
        orders.append(drain(focus).split())
    assert orders[0] == orders[1] and len(orders[0]) == 27


@pytest.mark.parametrize(
    "good",
    [link("/x", "silk"), link("/silk/x"), f"silk {link('/x')}"],
    ids=["anchor", "url", "context"],
)
def test_each_kind_of_evidence_raises_a_link(good):
    focus = Focus(TOPIC, anywhere)
    seen(focus, f"<p>{link('/y')} {'wool ' * 20}</p><p>{good}</p>")
    assert drain(focus) == "x y"


def test_evidence_is_pooled_over_all_parents():
    focus = Focus(TOPIC, anywhere)
    seen(focus, link("/y") + link("/x"), "Wool")
    seen(focus, link("/x"), "Silk", A + "other")
    assert drain(focus) == "x y"


def test_the_crawl_learns_which_urls_pay():
    web = Web(TOPIC)
    urls = [f"{A}{folder}/{n}" for n in range(40) for folder in ("help", "goods")]
    web.put(A, "Silk", "".join(map(link, urls)))
    for url in urls:
        web.put(url, "Silk tie" if "goods" in url else "Returns", "<p>text</p>")
    _, order = web.crawl(A, budget=41)
    assert sum("goods" in url for url in order) >= 36


@pytest.mark.parametrize(
    ("seed", "kind", "order"),
    [
        ("Silk", "article", "near far"),
        ("Silk", "listing", "far near"),
        ("Wool", "article", "far near"),
    ],
)
def test_of_sure_links_the_nearer_to_a_seed_on_topic_is_first_unless_listed(seed, kind, order):
    focus = Focus(TOPIC, anywhere)
    focus.add(A)
    seen(focus, link("/silk/near") + link("/one"), seed)
    seen(focus, link("/two"), url=A + "one")
    body = f"<p>silk silk {link('/far', 'silk')} silk silk</p>"
    focus.observe(A + "two", features_of(TOPIC, body, "Silk"), kind)
    assert (
        0.5
        < focus.explainer().explain(A + "silk/near").score
        < focus.explainer().explain(A + "far").score
    )
    assert drain(focus) == order


def test_a_links_expected_score_is_a_chance_that_follows_the_results():
    def expected(title):
        urls = [f"{A}{n}" for n in range(40)]
        web = Web(TOPIC).put(A, "Silk", "".join(map(link, urls)))
        for url in urls:
            web.put(url, title, "<p>text</p>")
        return web.crawl(A, budget=30)[0].explainer().explain(urls[-1]).score

    assert 0 < expected("Wool") < 0.2
    assert 0.8 < expected("Silk") < 1


def test_a_rare_product_is_reached_through_pagination_before_the_rest():
    web = Web(SILK)
    _, order = web.crawl(add_shop(web, "shop.test", "zh", 0.03), budget=60)
    assert web.wanted <= set(order)


def test_epsilon_sometimes_takes_a_worse_link_unless_the_best_is_good():
    def first_hosts(epsilon, words):
        focus = Focus(topic_of("silk", epsilon=epsilon), anywhere)
        for n in range(60):
            focus.add_finds({f"http://better.test/{n}": words})
            focus.add_finds({f"http://worse.test/{n}": "red wool socks"})
        return {focus.take(()).split("/")[2] for _ in range(50)}

    assert first_hosts(0.3, "wool") == {"better.test", "worse.test"}
    assert first_hosts(0, "wool") == first_hosts(0.3, "silk") == {"better.test"}


def test_a_query_comes_before_the_topic():
    focus = Focus(SILK, anywhere, query="围巾")
    body = f"<p>{link('/a', '真丝睡衣')}</p><p>{link('/b', 'wool scarf')}</p>"
    focus.observe(A, features_of(SILK, body), "listing")
    assert drain(focus) == "b a"


def test_busy_hosts_are_passed_over_and_a_given_back_url_returns():
    focus = Focus(TOPIC, anywhere)
    focus.add(A)
    focus.add("http://b.test:81/")
    assert focus.take({"a.test", "b.test:81"}) is None
    assert focus.take({"a.test"}) == "http://b.test:81/"
    assert (focus.queued, focus.waiting_hosts()) == (1, ["a.test"])
    focus.give_back("http://b.test:81/")
    assert focus.take({"a.test"}) == "http://b.test:81/"


def test_a_poor_link_waits_for_a_busy_host_but_not_for_one_that_is_away():
    focus = Focus(TOPIC, anywhere)
    focus.add_finds({A + "good": "silk"})
    focus.add_finds({"http://b.test/poor": ""})
    assert focus.take({"a.test"}, away=()) is None
    assert focus.take({"a.test"}, away={"a.test"}) == "http://b.test/poor"


def test_scope_is_asked_once_and_a_failed_url_never_returns():
    asked = []
    focus = Focus(TOPIC, lambda url: asked.append(url) or "out" not in url)
    seen(focus, link("/out") + link("/in"))
    focus.done(focus.take(()))
    seen(focus, link("/out") + link("/in"), url=A + "again")
    focus.give_back(A + "in")
    focus.add(A + "in")
    assert (names(asked), focus.queued) == ("out in", 0)
    assert A + "out" in focus
    assert A + "never" not in focus


def test_a_revisit_queues_new_links_and_counts_old_ones_once():
    once, twice = Focus(TOPIC, anywhere), Focus(TOPIC, anywhere)
    seen(once, link("/a"))
    seen(twice, link("/a"))
    seen(twice, link("/a"))
    assert once.verdicts() == twice.verdicts()
    assert once.explainer().explain(A + "a") == twice.explainer().explain(A + "a")
    assert not seen(twice, link("/a") + link("/b"), "Wool").on_topic
    assert not twice.verdicts()[A].on_topic
    assert twice.queued == 2


def test_a_redirects_target_takes_its_place():
    focus = Focus(TOPIC, anywhere)
    seen(focus, f"<p>{link('/poor')} {'wool ' * 20}</p>{link('/old', 'silk')}")
    focus.redirected(A + "old", A + "new")
    focus.verdicts()
    assert [step.url for step in focus.explainer().explain(A + "new").path] == [A, A + "old"]
    assert drain(focus) == "new poor"
    focus.redirected(A + "new", A + "old")
    assert focus.queued == 0


def chain(length, title="Wool", **crawl):
    """Two silk pages with this many others between them."""
    pages = {f"p{n}": (title, f"p{n + 1}") for n in range(1, length + 1)}
    ends = {"s": ("Silk", "p0"), "p0": ("Silk", "p1"), f"p{length + 1}": ("Silk", "")}
    web = graph(topic_of("silk", **crawl), **pages, **ends)
    return web, f"{A}p{length + 1}"


@pytest.mark.parametrize(
    ("crawl", "longest"),
    [
        ({"tunneling": "none"}, 0),
        ({"tunneling": "fixed", "tunnel_steps": 1}, 1),
        ({"tunneling": "fixed", "tunnel_steps": 3}, 3),
        ({"tunneling": "variable"}, 2),
    ],
)
def test_a_tunnel_is_as_long_as_its_allowance(crawl, longest):
    for length in longest, longest + 1:
        web, island = chain(length, **crawl)
        focus, order = web.crawl(A + "s")
        assert (island in order) == (length == longest)
    assert focus.explainer().explain(island).state == "cut off"


def test_near_misses_cost_less_than_foreign_pages():
    web, island = chain(3)
    for n in range(1, 4):
        text = f"{'wool ' * 60} silk {'wool ' * n}"
        web.put(f"{A}p{n}", "Wool", f"<p>{text}</p>{link(f'{A}p{n + 1}')}")
    focus, order = web.crawl(A + "s")
    assert not focus.verdicts()[A + "p2"].on_topic
    assert island in order


@pytest.mark.parametrize(("title", "fetched"), [("Silk", range(30, 31)), ("Wool", range(3, 10))])
def test_products_with_bare_links_are_fetched_while_they_pay(title, fetched):
    web = Web(TOPIC).put(A, "Silk", link("/list0"))
    for n in range(30):
        web.put(f"{A}list{n}", "All", link(f"/item{n}") + link(f"/list{n + 1}"), "listing")
        web.put(f"{A}item{n}", title, "<p>text</p>", "product")
    assert sum("item" in url for url in web.crawl(A)[1]) in fetched


def test_nothing_is_cut_off_before_the_first_page_on_topic(monkeypatch):
    monkeypatch.setattr(focus_module, "GIVE_UP_AFTER", 8)
    web, island = chain(9)
    focus, _ = web.crawl(A + "p1", budget=7)
    assert not focus.gave_up
    web.crawl(budget=1, focus=focus)
    assert focus.gave_up
    assert island in web.crawl(focus=focus)[1]
    assert not focus.gave_up


def test_a_shorter_path_found_later_opens_a_tunnel_again():
    web, island = chain(3)
    focus, _ = web.crawl(A + "s")
    web.put(A + "near", "Silk", link(A + "p2"))
    assert island in web.crawl(A + "near", focus=focus)[1]
    assert names(step.url for step in focus.explainer().explain(island).path) == "near p2 p3"


def test_explaining_a_cut_off_url_shows_the_allowance_running_out():
    web, island = chain(3, tunneling="fixed")
    focus, _ = web.crawl(A + "s")
    found = focus.explainer().explain(island)
    assert [step.allowance for step in found.path] == [2, 2, 2, 1, 0]
    assert (found.allowance, found.on_topic) == (-1, None)
    assert focus.explainer().explain(A + "p0").on_topic
    assert focus.explainer().explain(A + "other").state == "unknown"


HOSTS = st.sampled_from([f"h{n}" for n in range(20)])


@given(st.lists(HOSTS, min_size=1, max_size=30), st.sets(HOSTS), st.integers(0, 99))
def test_the_queue_always_gives_the_best_free_url(hosts, busy, seed):
    chance, queue = np.random.default_rng(seed), Queue()
    hosts = hosts + hosts[:1] * 300
    queue.extend(hosts)
    free = np.array([host not in busy for host in hosts])
    for _ in range(20):
        urls = np.unique(chance.integers(len(hosts), size=30))
        queue.set(urls, np.where(chance.random(len(urls)) < 0.3, ABSENT, chance.random(len(urls))))
        waiting = queue.priorities > ABSENT
        assert queue.waiting == waiting.sum()
        best = queue.best(busy)
        if best is None:
            assert not (waiting & free).any()
        else:
            assert free[best]
            assert queue.priorities[best] == queue.priorities[free].max()
            queue.remove(best)
    assert set(queue.waiting_hosts()) == set(np.array(hosts)[queue.priorities > ABSENT])
