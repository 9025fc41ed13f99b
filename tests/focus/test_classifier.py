from random import Random

import pytest

from crawler.focus import Focus
from tests.focus.webs import SILK, Web, add_shop, anywhere, features_of, sample_web, topic_of
from tussah_core.topic.sample import SAMPLE_START
from tussah_core.topic.schema import Topic

BIRDS = topic_of("bird", "nest", "plumage", "beak", "species")
WORDS = {
    "birds": "wing flock perch song egg hatch feather chick migrate roost".split(),
    "cars": "engine wheel road brake fuel driver gear motor tyre garage".split(),
}


def prose(subject, keywords, seed):
    words = Random(seed).choices(WORDS[subject] + "large small often year part".split(), k=150)
    return f"<p>{' '.join(words)} {keywords}</p>"


def library(birds, cars):
    web = Web(BIRDS)
    for n in range(birds):
        web.put(f"http://a.test/bird{n}", "", prose("birds", "bird nest beak " * 4, n), wanted=True)
    for n in range(cars):
        web.put(f"http://a.test/car{n}", "", prose("cars", "species" * (n % 5 == 0), n))
    return web


@pytest.mark.parametrize(
    ("name", "text", "on_topic"),
    [
        ("真丝围巾", "", True),
        ("Mulberry Silk Pillowcase", "", True),
        ("Aurora Slip Dress", "Material: 100% silk", True),
        ("真丝睡衣", "不是仿真丝", True),
        ("纯棉毛巾", "", False),
        ("Wool Coat", "It looks lovely over a silk dress.", False),
        ("仿真丝素绉缎", "", False),
        ("Silk Road Tour", "Ten days along the Silk Road, with a visit to a silk market.", False),
    ],
)
def test_keywords_alone_judge_a_product(name, text, on_topic):
    features = features_of(SILK, f"<h1>{name}</h1><p>{text}</p>", f"{name} | 丝绸商城")
    assert Focus(SILK, anywhere).judge(features, "product").on_topic == on_topic


def test_a_long_keyword_list_does_not_raise_the_bar_for_products():
    topic = topic_of("silk", *(f"word{n}" for n in range(80)))
    assert Focus(topic, anywhere).judge(features_of(topic, "x", "Silk tie"), "product").on_topic


def test_a_heavier_keyword_counts_for_more():
    topic = Topic(keywords={"silk": 3, "satin": 1})
    silk, satin = (
        Focus(topic, anywhere).judge(features_of(topic, "x", name)) for name in topic.keywords
    )
    assert silk.on_topic
    assert silk.score > satin.score


def test_a_synonym_stands_for_its_keyword_but_other_synonyms_do_not():
    topic = topic_of("真丝", synonyms=[["真丝", "silk"], ["围巾", "scarf"]])
    focus = Focus(topic, anywhere)
    assert focus.judge(features_of(topic, "x", "Silk tie")).on_topic
    assert not focus.judge(features_of(topic, "x", "Wool scarf")).on_topic


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("share", [0, 0.04, 0.4, 1])
def test_a_silk_shops_other_goods_are_not_silk(language, share):
    web = Web(SILK)
    add_shop(web, "shop.test", language, share, count=50)
    focus, _ = web.crawl(*reversed(web.features), in_flight=3)
    assert web.kept(focus) == web.wanted


def test_the_sample_web():
    web = sample_web()
    focus, _ = web.crawl(SAMPLE_START, in_flight=4)
    assert web.kept(focus) == web.wanted


@pytest.mark.parametrize(("birds", "cars"), [(40, 0), (40, 2), (2, 60), (0, 60), (20, 20)])
def test_articles_whatever_share_is_on_topic(birds, cars):
    web = library(birds, cars)
    focus, _ = web.crawl(*web.features)
    assert web.kept(focus) == web.wanted


def test_a_doubtful_page_goes_with_the_pages_that_it_is_like():
    web = library(20, 20)
    doubtful = {subject: features_of(BIRDS, prose(subject, "nest nest", 99)) for subject in WORDS}
    fresh = Focus(BIRDS, anywhere)
    assert fresh.judge(doubtful["birds"]) == fresh.judge(doubtful["cars"])
    focus, _ = web.crawl(*web.features)
    assert focus.judge(doubtful["birds"]).on_topic
    assert not focus.judge(doubtful["cars"]).on_topic


def test_learning_never_keeps_a_page_without_a_keyword():
    web = library(40, 10)
    focus, _ = web.crawl(*web.features)
    assert not focus.judge(features_of(BIRDS, prose("birds", "", 99))).on_topic


def test_marks_decide_their_own_pages_and_pages_like_them():
    web = Web(SILK)
    home = add_shop(web, "shop.test", "en", 0.5, count=40)
    soaps = [f"{home}soap/{n}" for n in range(8)]
    for url, scent in zip(soaps, "Rose Pine Lime Musk Fig Mint Oak Sage".split(), strict=True):
        name = f"{scent} Silk Detergent"
        web.put(url, name, f"<h1>{name}</h1><p>A gentle liquid wash, in a bottle.</p>", "product")
    focus, _ = web.crawl(home, *soaps)
    assert web.kept(focus) == web.wanted | set(soaps)
    for url in soaps[:2]:
        focus.teach(url, web.features[url], False)
    assert web.kept(focus) == web.wanted
    assert dict(focus.explainer().terms(web.features[soaps[5]], "product", ""))["deterg"] < 0
    assert not focus.observe(soaps[0], web.features[soaps[0]], "product").score


def test_examples_count_before_any_crawl_and_are_not_queued():
    focus = Focus(BIRDS, anywhere)
    doubtful = features_of(BIRDS, prose("birds", "nest", 9))
    assert not focus.judge(doubtful).on_topic
    for n in range(2):
        focus.teach(f"http://a.test/{n}", features_of(BIRDS, prose("birds", "nest", n)), True)
    assert focus.judge(doubtful).on_topic
    assert (focus.queued, focus.verdicts()) == (0, {})


def test_terms_are_the_pages_own_words_for_and_against():
    features = features_of(SILK, "<p>Silks from the Silk Road</p>", "Habutai")
    terms = dict(Focus(SILK, anywhere).explainer().terms(features, None, ""))
    assert terms.keys() == {"silk", "habutai", "silk road"}
    assert terms["silk road"] < 0 < terms["silk"]
