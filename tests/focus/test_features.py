import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.focus import Features, Focus
from crawler.focus.features import Zone
from crawler.focus.featurizer import MAX_LINKS
from crawler.focus.shapes import Shape
from crawler.focus.terms import TermCutter
from crawler.focus.zones import split_title
from crawler.page.reading import read_page
from tests.focus.webs import SILK, anywhere, features_of, link, topic_of

TOPIC = topic_of("silk", "真丝", exclude=["silk road"])


def words(features, row):
    return [features.terms[place] for place in row if place]


def mentioned(features):
    return {(features.terms[m["term"]], Zone(m["zone"])) for m in features.mentions}


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("The Silk Road's silks", ["silk road", "silk"]),
        ("silk-road", ["silk road"]),
        ("Crêpe de Chine, ＳＩＬＫ", ["crepe de chine", "silk"]),
        ("絲綢之路上的真絲", ["丝绸之路", "真丝"]),
        ("仿真丝围巾", ["仿真丝"]),
        ("silkworm roads", []),
    ],
)
def test_the_longest_listed_phrase_wins(text, listed):
    terms = TermCutter(SILK)
    assert [term for term in terms.of(text) if term in terms.listed] == listed


@pytest.mark.parametrize(
    ("keyword", "text"),
    [("茶", "西湖绿茶"), ("IT", "IT jobs"), ("bird of prey", "birds of prey"), ("T恤", "纯棉T恤")],
)
def test_any_keyword_is_found(keyword, text):
    assert features_of(topic_of(keyword), f"<p>{text}</p>").mentions_topic


def test_a_link_has_its_anchor_and_the_words_around_it():
    body = (
        f"<p>Fine heavy {link('/a', 'silk scarves')} woven here</p><nav>{link('/b', 'Cart')}</nav>"
    )
    features = features_of(SILK, body)
    assert features.urls == ["http://a.test/a", "http://a.test/b"]
    assert words(features, features.links["anchor"][0]) == ["silk", "scarv"]
    assert words(features, features.links["context"][0])[:3] == ["fine", "heavi", "woven"]
    assert not words(features, features.links["context"][1])


def test_a_picture_and_a_name_are_one_link_that_keeps_its_keyword():
    name = "new soft long wide printed winter ladies luxury silk"
    features = features_of(SILK, f'<a href="/a"><img alt="photo"></a><p>{link("/a", name)}</p>')
    assert len(features.urls) == 1
    assert "silk" in words(features, features.links["anchor"][0])


def test_nofollow_links_are_left_out():
    body = f'<a rel="nofollow" href="/a">silk</a>{link("/b")}'
    assert features_of(SILK, body).urls == ["http://a.test/b"]
    assert not features_of(SILK, f'<meta name="robots" content="nofollow">{body}').urls


def test_a_menu_is_no_sign_of_the_topic():
    assert not features_of(SILK, f"<nav>{link('/s', '丝绸')}</nav><p>纯棉毛巾</p>").mentions_topic


def test_zones():
    body = "<h1>锦绣丝绸 双绉</h1><p>品牌：锦绣丝绸</p><p>材质：桑蚕丝</p>"
    assert mentioned(features_of(SILK, body, "锦绣丝绸 双绉_真丝网")) == {
        ("双绉", Zone.NAME),
        ("桑蚕丝", Zone.SPEC),
        ("丝绸", Zone.LINKS),
        ("真丝", Zone.LINKS),
    }


@pytest.mark.parametrize(
    ("title", "heading", "name"),
    [
        ("【包邮】真丝围巾-淘宝网", "", "【包邮】真丝围巾"),
        ("纯棉毛巾_苏州锦绣丝绸有限公司", "苏州锦绣丝绸有限公司", "纯棉毛巾"),
        ("锦绣丝绸有限公司-纯棉毛巾", "", "纯棉毛巾"),
        ("Silk House - Cotton Towel", "Cotton Towel", "Cotton Towel"),
        ("Silk House", "Cotton Towel", "Cotton Towel"),
        ("Mall.com : Silk Tie : Clothing", "Feedback", "Silk Tie"),
        ("AURORA blue, silk cushion - Mall", "AURORA", "AURORA blue, silk cushion"),
        ("Tie - Blue - Silk | Mall", "Tie - Blue - Silk", "Tie - Blue - Silk"),
    ],
)
def test_a_pages_own_name(title, heading, name):
    html = f"<title>{title}</title><h1>{heading}</h1><p>text</p>".encode()
    assert split_title(read_page("http://a.test/", html, "text/html; charset=utf-8"))[0] == name


def test_links_and_specs_are_still_read_at_the_end_of_a_long_page():
    filler = f"<p>{'cotton ' * 300}</p>" * 9
    ending = f"<p>{'wool ' * 90} habotai {link('/a')}</p><p>Material: silk</p>"
    features = features_of(SILK, filler + ending)
    assert "habotai" in words(features, features.links["context"][0])
    assert ("silk", Zone.SPEC) in mentioned(features)


def test_a_huge_page_fits():
    links = "".join(link(f"/{n}", f"a{n} b{n} c{n} d{n} e{n} f{n}") for n in range(MAX_LINKS + 9))
    features = features_of(SILK, f"<p>{'silk ' * 70_000}</p>{links}")
    assert len(Features.from_bytes(features.to_bytes()).urls) == MAX_LINKS


PIECES = ["silk", "road", "真丝", "之路", " ", "\n", "<p>", "<h1>", "<td>", "：", "</a>", "<nav>"]
MARKUP = st.lists(
    st.sampled_from(PIECES)
    | st.text(max_size=5)
    | st.text(max_size=3).map(lambda path: f'<a href="/{path}">')
).map("".join)


@given(MARKUP, st.text(max_size=9))
def test_any_page_survives_storage_and_can_be_observed(body, title):
    features = features_of(TOPIC, f"x{body}", title)
    stored = Features.from_bytes(features.to_bytes())
    assert (stored.terms, stored.urls) == (features.terms, features.urls)
    assert stored.to_bytes() == features.to_bytes()
    focus = Focus(TOPIC, anywhere)
    assert 0 <= focus.observe("http://a.test/", stored, "product").score <= 1
    assert focus.queued == len(features.urls)
    assert 0 <= focus.verdicts()["http://a.test/"].score <= 1


@pytest.mark.parametrize(
    ("one", "alike", "unlike"),
    [
        ("/products/red-scarf", "/products/2-blue-ties", "/blog/red-scarf"),
        ("/goods-12.html", "/goods-7.html", "/list-12.html"),
        ("/index.php?item=1", "/index.php?item=22", "/index.php?page=1"),
        ("/2024/05/news/", "/2025/11/more/", "/tag/news/"),
    ],
)
def test_url_shapes(one, alike, unlike):
    one, alike, unlike = (
        Shape.of(f"http://a.test{path}").nameless for path in (one, alike, unlike)
    )
    assert one == alike != unlike


def test_featurizing_needs_no_scikit_learn():
    code = "import sys, crawler.focus; sys.exit('sklearn' in sys.modules or 'scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
