"""An editor renames, hides and adopts the facets that were found in an imported file."""

import tussah
from tests.console.editor import html, text

PAGE = "/admin/topics/coffee/filters"
LIST = """name,price,brand,产地,规格
Arabica,¥80,Hill,云南,250g
Peaberry,¥90,Hill,Yunnan,0.5kg
Robusta,¥40,Dale,越南,250g
Liberica,¥50,Dale,Vietnam,1kg
"""


def test_rename_hide_and_adopt(editor, home, tmp_path):
    home.topic_path("coffee").write_text("# Mine.\nkeywords: [coffee]\n")
    assert "None has been found" in text(editor.get(PAGE))
    (tmp_path / "list.csv").write_text(LIST, encoding="utf-8")
    with tussah.open("coffee", home=home.root) as coffee:
        coffee.import_file(tmp_path / "list.csv")
    assert len(editor.found("coffee")) == 4

    def answer(**filters):
        return editor.get("/api/coffee/search", **filters).json

    def press(label, facet, **typed):
        return editor.press(PAGE, label, {"facet": facet} | typed)

    before = answer()["facets"]
    assert [each["value"] for each in before["net_weight"]] == ["250", "1000", "500"]
    assert "Yunnan 2" in text(editor.get(PAGE))
    assert "Net weight" in text(editor.get("/coffee/market"))
    item = editor.get("/coffee/item", id=answer(q="arabica")["hits"][0]["id"])
    assert html(item).css_first("a[href*='f.net_weight=250']")

    press("Rename this filter", "origin", title="<b>Grown in | 种植地")
    assert "<b>Grown in" in text(editor.get("/coffee/"))
    assert "up to 80" in text(press("Rename this filter", "origin", title="x" * 81))
    assert "Hidden" in text(press("Hide", "origin"))
    assert "origin" not in answer()["facets"]
    assert "Grown in" not in text(editor.get("/coffee/")) + text(editor.get("/coffee/market"))
    assert answer(**{"f.origin": "云南"})["total"] == 2

    assert "switched off" in text(editor.press(PAGE, "Stop finding filters"))
    assert "brand" not in answer()["facets"]
    editor.press(PAGE, "Find filters")
    for name in ("origin", "brand", "net_weight"):
        stale = editor.get(PAGE)
        assert "one of the topic’s fields" in text(press("Adopt as a field", name))
    assert "adopted already" in text(editor.press(stale, "Adopt as a field"))
    editor.wait_until_idle("coffee")
    assert answer()["facets"] == before
    assert answer(**{"f.origin": "Yunnan"})["total"] == 2
    assert home.topic("coffee").fields["origin"].title == "<b>Grown in | 种植地"
    assert home.topic_path("coffee").read_text("utf-8").startswith("# Mine.")


def test_a_card_says_each_found_value_once_and_labels_a_trades_own(editor, home, tmp_path):
    home.topic_path("tea").write_text("keywords: [tea]\n")
    rows = [f"Tea {n},9,{'Assam,assam,Low' if n % 2 else 'Hill,Kenya,High'}" for n in range(6)]
    (tmp_path / "list.csv").write_text("\n".join(["name,price,brand,origin,Caffeine", *rows]))
    with tussah.open("tea", home=home.root) as tea:
        tea.import_file(tmp_path / "list.csv")
    assert len(editor.found("tea")) == 6
    cards = html(editor.get("/tea/")).css(".hit .tags")
    tags = {tuple(sorted(tag.text().lower() for tag in card.iter())) for card in cards}
    assert tags == {("assam", "caffeine low"), ("caffeine high", "hill", "kenya")}
