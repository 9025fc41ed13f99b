"""Facets that Tussah finds by itself, for topics with keywords alone."""

import random
from contextlib import closing
from itertools import count

import pytest

from index.collection import Collection
from index.engines.protocol import Range
from index.facets.finding import find_facets
from index.record import Record, Variant
from index.search.documents import DocumentMaker
from index.search.field_values import BUILT_IN_FACETS, FieldValues
from tussah_core.topic.schema import Topic

_numbers = count(1)


def products(columns, times=2):
    """One shop's. Each label has its values, with a bar between them, taken in turn."""
    values = {label: text.split("|") for label, text in columns.items()}
    return [
        Record(
            f"p{(n := next(_numbers))}",
            name=f"Item {n}",
            specs={label: its[row % len(its)].format(n=n) for label, its in values.items()},
        )
        for row in range(times * max(map(len, values.values())))
    ]


def facets(result):
    return {
        name: {value: total for value, total, _ in values}
        for name, values in result.facets.items()
        if name not in BUILT_IN_FACETS
    }


@pytest.fixture
def bare(shop):
    shop.write_topic(fields={}, synonyms=[], keywords=["coffee"])
    return shop


# Each shop's specs, and then each facet with its unit or its distinct values.
CASES = {
    "labels in two languages": (
        [{"产地": "云南省|福建"}, {"原产地": "云南|大理"}, {"Country of Origin": "YUNNAN|Dali"}],
        {"origin": 3},
    ),
    "unknown labels with the same values": (
        [{"Leaf": "Green tea|Black tea|White tea"}, {"茶类": "绿茶|红茶|白茶|黑茶"}],
        {"leaf": 4},
    ),
    "labels that translate each other": (
        [{"屏幕尺寸": "6.1英寸|6.7英寸(约)"}, {"Screen size": '5.5"|6.1"'}],
        {"screen_size": ("in", {"5.5", "6.1", "6.7"})},
    ),
    "the goods' own name left out": (
        [
            {"Kind": "Green|Oolong|Black"},
            {"种类": "绿茶|乌龙茶|红茶|黑茶"},
            {"Type": "Oolong Tea|Black"},
        ],
        {"type": 4},
    ),
    "places and years": (
        [
            {"产地": "浙江省杭州市|中国福建安溪", "年份": "2019年|2020年"},
            {"Origin": "Hangzhou, Zhejiang|Anxi, Fujian, China", "Year": "2019|2020"},
        ],
        {"origin": 5, "year": 2},
    ),
    "units": (
        [{"净含量": "250克|半斤|0.5kg"}, {"Net weight (g)": "250|100"}, {"规格": "100g/袋|1斤"}],
        {"net_weight": ("g", {"100", "250", "500"})},
    ),
    "a trade's own unit": (
        [{"Battery": "3000 mAh|4500mAh|5000 mAh"}, {"电池": "3000毫安|4500毫安|5000毫安"}],
        {"battery": ("mAh", {"3000", "4500", "5000"})},
    ),
    "units that cannot be converted stay words": (
        [{"Memory": "256GB|512 GB|1TB|1 TB"}],
        {"memory": 3},
    ),
    "sizes are no quantities": (
        [{"Size": "S|Small|M|2XL|XXL|XX-Large|3XL|90x90cm|90 × 90 cm"}],
        {"size": 5},
    ),
    "spellings": (
        [{"Colour": "Grey|gray|灰色|Off-White|off white|012 Navy|Navy blue", "Fit": "Slim|SLIM"}],
        {"colour": 3},
    ),
    "a pair of numbers": ([{"Denier": "20/22D|27/29D"}], {"denier": 2}),
    "signs that matter": ([{"Energy class": "A|A+|A++|A-"}], {"energy_class": 4}),
    "measures with the same numbers": (
        [{"Bore": "10 mm|20 mm|30 mm"}, {"Shank": "10 mm|20 mm|30 mm"}],
        {"inner_diameter": ("mm", {"10", "20", "30"}), "shank": ("mm", {"10", "20", "30"})},
    ),
    "labels that one product tells apart": (
        [{"Colour": "Red|Blue|Black", "Strap colour": "Blue|Black|Red"}],
        {"colour": 3, "strap_colour": 3},
    ),
    "grades say nothing": (
        [{"Acidity": "Low|Medium|High"}, {"Firmness": "Low|Medium|High"}],
        {"acidity": 3, "firmness": 3},
    ),
    "a built-in name": ([{"Source": "Farmed|Wild"}], {"source_2": 2}),
    "codes, prose and the sale": (
        [
            {
                "Roast": "Light|Dark|Light",
                "Ref": "K{n}",
                "Farm plot": "Z-{n}",
                "批号": "A1|A2",
                "Approval": "SC10635058|SC10635059",
                "Roasted": "2026-01-05|2026-02-07",
                "Brewing": "Pour hot water over it and wait|Grind it finely. Press slowly",
                "口感": "入口顺滑回甘持久令人难忘，值得一试|香气浓郁层次丰富余味悠长非常好喝",
                "Availability": "In stock|Sold out",
                "Ex Tax": "$4|$5",
                "Shipping weight": "1 kg|2 kg",
                "商品毛重": "1 kg|2 kg",
                "Box contents": "Beans, Scoop, Clip",
                "Deposit": "$4|$5",
                "Weight of the box when it is shipped": "1 kg|2 kg",
            }
        ],
        {"roast": 2},
    ),
}


@pytest.mark.parametrize(("shops", "wanted"), CASES.values(), ids=CASES)
def test_what_is_found(shops, wanted):
    topic = Topic(keywords={"tea": 1})
    every = [record for columns in shops for record in products(columns)]
    found = find_facets(topic, every, {})
    values, seen = FieldValues(topic, found), {name: set() for name in found}
    for record in every:
        read = values.found_in(record)
        assert read
        for name, its in read.items():
            seen[name].update(its)
    units = {name: field.unit for name, field in found.items()}
    assert {n: (units[n], its) if units[n] else len(its) for n, its in seen.items()} == wanted
    assert find_facets(topic, every, found) == found


def test_merged_labels_part_only_when_products_tell_them_apart():
    topic, colours = Topic(), products({"Colour": "Red|Blue"}, times=3)
    known = find_facets(topic, colours + products({"Tint": "Red|Blue"}), {})
    later = find_facets(topic, colours + products({"Tint": "Mint|Rust"}), known)
    assert list(later) == ["colour"]
    assert "tint" in later["colour"].labels
    last = find_facets(topic, colours + products({"Colour": "Red", "Tint": "Mint|Rust"}), later)
    assert list(last) == ["colour", "tint"]
    assert "tint" not in last["colour"].labels


def test_a_label_that_repeats_the_categories_or_brands_is_no_facet():
    every = products({"Range": "Caps|Hats", "Mill": "Wu|Wu|Dale|Dale", "Felt": "Caps|Soft|Soft"})
    for record in every:
        record.categories, record.brand = [record.specs["Range"]], record.specs["Mill"].upper()
    assert sorted(find_facets(Topic(), every, {})) == ["brand", "category", "felt"]


def test_any_specs_give_facets_that_can_be_read():
    pieces = [*'产地色%/(),;*.-"0 \0', "Size", "kg", "1/2", "12", "Red", "Option", "mAh", "茶"]
    chance, topic = random.Random(7), Topic(keywords={"goods": 1})

    def text():
        return "".join(chance.choices(pieces, k=chance.randint(0, 4)))

    known = {}
    for _ in range(40):
        labels, values = [text() for _ in range(8)], [text() for _ in range(4)]
        every = [Record(f"{n}", specs={k: chance.choice(values) for k in labels}) for n in range(8)]
        known = find_facets(topic, every, known)
        reader = FieldValues(topic, known)
        assert all(reader.found_in(record).keys() <= known.keys() for record in every)
        assert all(reader.rows(record) for record in every)
    assert known


def test_options_categories_and_brands(bare):
    def bag(n, category, brand, colour):
        sizes = [Variant({"Size": size, "Option 2": colour}) for size in ("250g", "1 kg")[: n + 1]]
        sizes.append(Variant({"Size": "100 g", "Option 2": "White"}))
        return Record(f"b{n}", name=f"Bag {n}", categories=[category], brand=brand, variants=sizes)

    bare.add(
        bag(0, "Coffee", "AC/DC", "Red"),
        bag(1, "咖啡", "AC/DC", "红色"),
        bag(2, "50% off, today", "Hill", "Blue"),
    )
    assert facets(bare.search()) == {
        "category": {"Coffee": 2, "50% off, today": 1},
        "brand": {"AC/DC": 2, "Hill": 1},
        "colour": {"White": 3, "Red": 2, "Blue": 1},
        "net_weight": {"100": 3, "250": 3, "1000": 2},
    }
    assert bare.ids(filters={"colour": ["红色"]}, ranges={"net_weight": Range(500)}) == ["b1"]
    assert bare.ids("color:white 净重:1kg") == []
    hit = bare.search("brand:hill", filters={"net_weight": ["1 kg"]}).hits[0]
    assert (hit.record.variant.options["Size"], hit.record.fields) == ("1 kg", {})


def test_the_topics_own_fields_come_first_and_are_not_found_again(shop):
    shop.add(*products({"Color": "Red|Blue", "Material": "90% Wool, 10% Nylon|100% Wool"}))
    found = facets(shop.search())
    assert list(found) == ["colour", "width", "material", "material.share"]
    assert found["material.share"] == {"10% Nylon": 2, "100% Wool": 2, "90% Wool": 2}
    shop.write_topic(fields={"stuff": {"labels": ["成分"]}})
    shop.collection.update()
    assert list(facets(shop.search())) == ["colour"]
    shop.write_topic(fields={}, search={"find_facets": False})
    assert facets(shop.search()) == {}


def test_links_outlast_new_shops_and_only_changed_records_are_indexed(bare, monkeypatch):
    first = products({"茶类": "绿茶|红茶", "Net weight": "100 g|250 g"})
    bare.add(*first, *products({"Roast": "Light|Dark"}, times=5))
    links = {"茶类": ["绿茶"], "net_weight": ["100"]}
    assert bare.search(filters=links).total == 2

    indexed, document = [], DocumentMaker.document
    monkeypatch.setattr(
        DocumentMaker, "document", lambda *a: indexed.append(a[2].id) or document(*a)
    )
    early = products({"Leaf": "Green Tea"}, times=1)
    bare.add(*early)
    later = products({"Leaf": "Green tea|Black tea", "Weight": "0.1 kg|1 kg"}, times=4)
    bare.add(*later)
    assert sorted(indexed) == sorted(record.id for record in early * 2 + later)
    assert list(facets(bare.search())) == ["roast", "net_weight", "茶类"]
    assert bare.search(filters=links).total == 6
    assert bare.search(filters={"茶类": ["green tea"]}).total == 7

    # A facet that the products no longer bear out is still a filter.
    for record in first + later:
        record.specs = {}
    bare.add(*first, *later)
    with closing(Collection(bare.home, "shop")) as bare.collection:
        assert list(facets(bare.search())) == ["roast"]
        assert bare.ids(filters={"茶类": ["绿茶"]}) == [early[0].id]
