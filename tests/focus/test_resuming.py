import pytest

from crawler.focus import Features, Focus
from crawler.focus.checkpoint import read_explainer
from tests.focus.webs import SILK, Web, add_shop, anywhere, topic_of


@pytest.fixture(scope="module")
def shop():
    web = Web(SILK)
    return web, add_shop(web, "shop.test", "zh", 0.4, count=60)


def test_replaying_stored_features_rebuilds_the_crawl(shop):
    web, home = shop
    first, order = web.crawl(home, budget=30, in_flight=3)
    again = Focus(SILK, web.features.__contains__)
    again.add(home)
    for url in order:
        again.observe(url, Features.from_bytes(web.features[url].to_bytes()), web.kinds[url])
    assert again.verdicts() == first.verdicts()
    assert all(
        again.explainer().explain(url) == first.explainer().explain(url) for url in web.features
    )


def test_replaying_under_other_keywords_judges_by_them(shop):
    web, home = shop
    other = Focus(topic_of("香槟"), anywhere)
    for url in web.crawl(home, budget=20)[1]:
        other.observe(url, web.features[url], web.kinds[url])
    assert not web.kept(other)


def test_a_checkpoint_carries_on_and_offers_again_what_was_in_flight(shop, tmp_path):
    web, home = shop
    first, order = web.crawl(home, budget=30)
    first.teach(order[-1], web.features[order[-1]], False)
    verdicts, queued = first.verdicts(), first.queued
    in_flight = first.take(())
    first.save(tmp_path / "focus.npz")
    again = Focus.load(tmp_path / "focus.npz", SILK, web.features.__contains__)
    assert (again.verdicts(), again.queued) == (verdicts, queued)
    order += web.crawl(focus=again)[1]
    assert len(order) == len(set(order)) and in_flight in order


def test_a_checkpoint_explains_as_the_crawl_would_after_learning_again(shop, tmp_path):
    web, home = shop
    focus, order = web.crawl(home, budget=30)
    focus.teach(order[-1], web.features[order[-1]], False)
    focus.save(path := tmp_path / "focus.npz")
    saved = read_explainer(path, SILK)
    learned = Focus.load(path, SILK, web.features.__contains__).explainer()
    for url, features in web.features.items():
        assert saved.explain(url) == learned.explain(url)
        assert saved.terms(features, "product", url) == learned.terms(features, "product", url)
    path.write_bytes(path.read_bytes()[:-500])
    assert read_explainer(path, SILK) is None


def test_an_empty_crawl_can_be_saved(tmp_path):
    Focus(SILK, anywhere).save(tmp_path / "focus.npz")
    again = Focus.load(tmp_path / "focus.npz", SILK, anywhere)
    again.add("http://a.test/")
    assert again.take(()) == "http://a.test/"


def test_an_unusable_checkpoint_is_not_loaded(shop, tmp_path):
    web, home = shop
    path = tmp_path / "focus.npz"
    assert Focus.load(path, SILK, anywhere) is None
    web.crawl(home, budget=10)[0].save(path)
    assert Focus.load(path, topic_of("wool"), anywhere) is None
    whole = path.read_bytes()
    for damaged in b"", b"text", whole[:-500], whole[:2000] + bytes(900) + whole[2900:]:
        path.write_bytes(damaged)
        assert Focus.load(path, SILK, anywhere) is None
