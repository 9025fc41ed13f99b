"""One value for each thing, however shops spell, convert or combine it."""

from itertools import permutations

import pytest

from index.engines.protocol import Range
from index.fields import fill_fields
from index.record import Record, Variant

FIELDS = {
    "colour": {"facet": True},
    "width": {"unit": "cm", "facet": True},
    "material": {"labels": ["成分"], "facet": True, "values": {"Silk": ["桑蚕丝"]}},
}


@pytest.fixture
def add(shop):
    shop.write_topic(fields=FIELDS)

    def add(*records):
        for record in records:
            fill_fields(shop.collection.field_values.filler, record)
        shop.add(*records)

    return add


def facet(shop, name, query="", **options):
    return {value: count for value, count, _ in shop.search(query, **options).facets[name]}


def test_case_makes_no_other_value(shop, add):
    for spellings in permutations(["IVORY", "ivory", "Ivory"]):
        add(*(Record(str(n), specs={"Colour": text}) for n, text in enumerate(spellings)))
        assert facet(shop, "colour") == {"Ivory": 3}
    for typed in ("IVORY", "ivory", "Ｉｖｏｒｙ"):
        assert shop.search(filters={"colour": [typed]}).facets["colour"] == [("Ivory", 3, True)]
        assert shop.search(f"colour:{typed}").total == 3
    add(*(Record(text, specs={"colour": text}) for text in ("off-white", "Off White", "xl", "XL")))
    assert facet(shop, "colour") == {"Ivory": 3, "Off White": 2, "XL": 2}
    assert facet(shop, "colour", filters={"colour": ["Mauve"]})["Mauve"] == 0


def test_a_converted_width_is_found_under_the_round_one(shop, add):
    written = ['139.7 cm (55")', '55"', "1.4m", "114.3", "140.5 cm"]
    add(*(Record(text, specs={"width": text}) for text in written))
    add(Record("stored earlier", fields={"width": ["114.3"]}))
    assert facet(shop, "width") == {"140": 3, "114": 2, "140.5": 1}
    assert shop.search(filters={"width": ["114.3"]}).total == 2
    assert shop.search(ranges={"width": Range(114.3, 139.7)}).total == 5
    assert shop.search('width:55"').total == 3


def test_a_share_belongs_to_its_material(shop, add):
    add(
        Record("stretch", specs={"Material": "93% Silk, 7% Elastane"}),
        Record("弹力", specs={"成分": "93%桑蚕丝 7%氨纶"}),
        Record("blend", specs={"Material": "Silk 30% COTTON 70%"}),
        Record("pure", name="100% pure silk scarf"),
        Record("stated", fields={"material": ["95% Cotton / 5% elastane"]}),
    )
    assert facet(shop, "material") == {"Silk": 4, "Cotton": 2, "Elastane": 2, "氨纶": 1}
    assert facet(shop, "material.share")["93% Silk"] == 2
    for query, wanted in {
        "material.silk:90..": {"stretch", "弹力", "pure"},
        "成分.桑蚕丝:100%": {"pure"},
        "material.cotton:60.. material.silk:..50": {"blend"},
        "material:silk -material.silk:90..": {"blend"},
        'material:"93% silk"': {"stretch", "弹力"},
        "material.silk:most": set(),
    }.items():
        assert set(shop.ids(query)) == wanted, query
    assert shop.ids(ranges={"material.Cotton": Range(80, None)}) == ["stated"]
    assert shop.ids(filters={"material.share": ["70% cotton"]}) == ["blend"]


def test_a_variant_of_another_material_has_its_own_share(shop, add):
    variants = [Variant({"Material": "Wool"}), Variant({"Material": "50% Silk 50% Wool"})]
    add(Record("scarf", specs={"Material": "100% Silk"}, variants=variants))
    assert facet(shop, "material.share") == {"50% Silk": 1, "50% Wool": 1}


def test_the_breadcrumb_fills_a_category(shop, add):
    add(Record("plain"))
    assert "category" not in shop.search().facets
    crumbs = {"a": ["Fabric", "Velvet"], "b": ["FABRIC", "Crepe, de Chine"]}
    add(*(Record(name, categories=its) for name, its in crumbs.items()))
    assert facet(shop, "category") == {"Fabric": 2, "Velvet": 1, "Crepe, de Chine": 1}
    assert shop.ids("分类:velvet") == shop.ids(filters={"category": ["Velvet"]}) == ["a"]
    shop.write_topic(fields={"sort": {"labels": ["品类"], "facet": True}})
    add(*(Record(name, categories=its) for name, its in crumbs.items()))
    assert facet(shop, "sort")["Fabric"] == 2
    assert "category" not in shop.search().facets
