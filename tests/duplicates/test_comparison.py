import pickle
from decimal import Decimal

import opencc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.duplicates import METHODS
from index.duplicates.comparison import ComparedRecord, are_copies
from index.duplicates.fingerprint import fingerprint
from index.duplicates.text import HashedText
from tests.duplicates.samples import ENGLISH, STORY, article, product

LINES = STORY.split("\n")
NOTICE = "本站所有内容仅供参考，未经许可不得转载，如有疑问请联系客服人员，我们将竭诚为您服务。"


@pytest.mark.parametrize(
    "text",
    [
        f"编者按：本文转自网络。\n{STORY}\n如有侵权请联系删除。",
        STORY.replace("，", ", ").replace("。", "."),
        "\n".join(LINES[:2] + LINES[4:]),
        "\n".join(LINES[3:] + LINES[:3]),
        opencc.OpenCC("s2t").convert(STORY),
        STORY.replace("30", "３０"),
    ],
    ids=["notes", "punctuation", "cut", "moved", "traditional", "full width"],
)
@pytest.mark.parametrize(
    "name", ["真丝衣物的清洗与保养", "【转】真絲衣物的清洗與保養_家居网", "居家妙招"]
)
def test_a_repost_joins_its_original(catalog, text, name):
    catalog.put(article("a"))
    catalog.put(article("b", text, name))
    assert catalog.shown() == {"a": 1}


def test_english_reposts(catalog):
    repost = f"From our friends:\n{ENGLISH.upper().replace(',', ' -')}"
    catalog.put(
        article("a", ENGLISH, "Green tea | Leaf Weekly"), article("b", repost, "Green tea | Brews")
    )
    assert catalog.shown() == {"a": 1}


def test_dates_of_posting_and_counts_of_readers_do_not_matter(catalog):
    catalog.put(
        article("a", f"发布时间：2024-03-01 10:20 浏览：15 次\n{STORY}"),
        article("b", f"发布时间：2024-05-09 08:00 浏览：982 次\n{STORY}"),
    )
    assert catalog.shown() == {"a": 1}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (article("a"), article("b", STORY.replace("30度", "40度"))),
        (article("a", name="真丝围巾 红色"), article("b", name="真丝围巾 藏青")),
        (article("a", name="围巾 - 红", site="s"), article("b", name="围巾 - 蓝", site="s")),
        (article("a", LINES[0] + LINES[1]), article("b", STORY + ENGLISH)),
        (article("a", ""), article("b", "")),
        (article("a", "详见附件", "三月报价"), article("b", "详见附件", "招聘")),
        (
            article(
                "a", f"本周六举办春季新品发布会，欢迎光临。{STORY}{NOTICE}", "发布会邀请函", "s"
            ),
            article(
                "b", f"仓库搬迁期间暂停发货，敬请各位谅解。{STORY}{NOTICE}", "暂停发货通知", "s"
            ),
        ),
        (article("a", site="shop"), product("b", name="真丝衣物的清洗与保养")),
    ],
    ids=["figure", "name", "suffix", "digest", "empty", "short", "template", "kind"],
)
def test_pages_that_only_look_alike_stay_apart(catalog, one, other):
    catalog.put(one, other)
    assert catalog.shown() == {"a": 0, "b": 0}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"text": f"{STORY}\n打印本页"},
        {"url": "http://m.shop.example/b"},
        {"availability": "InStock"},
    ],
)
def test_one_product_at_two_addresses_is_one_result(catalog, changes):
    catalog.put(product("a"), product("b", **changes))
    assert catalog.shown() == {"a": 1}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"name": "16姆米真丝素绉缎 黑色"}),
        ({}, {"name": "19姆米真丝素绉缎 白色"}),
        ({}, {"specs": {"门幅": "140cm", "成分": "桑蚕丝"}}),
        ({}, {"price": Decimal(98)}),
        ({}, {"url": "http://other.example/b"}),
        ({"name": "Silk grade A"}, {"name": "Silk grade A+"}),
        ({"sku": "S-1"}, {"sku": "S-2"}),
        ({"fields": {"colour": ["red"]}}, {"fields": {"colour": ["blue"]}}),
        ({"image": "http://shop.example/1.jpg"}, {"image": "http://shop.example/2.jpg"}),
        ({"text": f"{STORY} Shade: taupe"}, {"text": f"{STORY} Shade: mauve"}),
        ({"text": f"{STORY} 藕色", "sku": "S"}, {"text": f"{STORY} 香槟色", "sku": "S"}),
        (
            {"text": f"{STORY} Shade: taupe", "sku": "S"},
            {"text": f"{STORY} Shade: mauve", "sku": "S"},
        ),
        ({"text": f"{STORY} Size S", "sku": "S"}, {"text": f"{STORY} Size XL", "sku": "S"}),
        ({}, {"text": f"{STORY} 红色款"}),
        ({"url": "http://shop.example/list#1"}, {"url": "http://shop.example/list#2"}),
        ({"url": "http://shop.example/list"}, {"url": "http://shop.example/list"}),
    ],
)
def test_variants_sellers_and_rows_of_a_price_list_stay_apart(catalog, one, other):
    catalog.put(product("a", **one), product("b", **other))
    assert catalog.shown() == {"a": 0, "b": 0}


def test_a_plain_page_does_not_join_two_variants(catalog):
    catalog.put(product("a", text=f"{STORY} taupe"), product("b", text=f"{STORY} mauve"))
    catalog.put(product("plain"))
    assert catalog.shown().keys() == {"a", "b"}


@pytest.mark.parametrize("name", METHODS)
def test_each_method_tells_a_copy_from_another_text(name):
    method = METHODS[name]
    story, copy, other = (method.encode(HashedText.of(t)) for t in (STORY, f"{STORY} ", ENGLISH))
    assert method.same(story, copy)
    assert not method.same(story, other)


@given(st.text(st.characters()), st.text("丝绸真 ab1.，", max_size=80), st.booleans())
def test_any_text_has_a_fingerprint_and_a_verdict_that_runs_both_ways(name, text, is_product):
    make = product if is_product else article
    one, other = make("a", name=name, text=text), make("b", name=text, text=text + name)
    assert pickle.loads(pickle.dumps(fingerprint(one))) == fingerprint(one)
    assert are_copies(ComparedRecord(one), ComparedRecord(other)) == are_copies(
        ComparedRecord(other), ComparedRecord(one)
    )


def test_stored_fingerprints_keep_their_meaning():
    """Catalogs hold these numbers, so a change here needs a migration that works them out again."""
    found = fingerprint(article("a"))
    assert (found.codes, found.bands[0]) == (
        (8004931229900627733, 4675052959571102098),
        -7301074246517320540,
    )
