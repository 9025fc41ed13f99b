"""A rule that is written from one product's page reads another's."""

import pytest

from crawler.extract.rule_writing import write_rule
from crawler.extract.rules import Selection
from crawler.page.reading import read_page
from tussah_core.topic.fields import FieldFiller
from tussah_core.topic.schema import Topic

FILLER = FieldFiller(Topic(fields={"width": {"unit": "cm"}}))
# One more row on the second page, so that a rule by place would fail.
ROWS = {"<ta": "<tr><th>Size<td>M", "<ul": "<li>新品</li>", "<dl": "<dt>色<dd>红"}


def page(body):
    return read_page("http://shop.example/1", body.encode(), "text/html; charset=utf-8")


@pytest.mark.parametrize(
    ("name", "typed", "template", "first", "second"),
    [
        ("price", "¥1280", '<div class="now"><i>¥</i><b>{}</b></div>', "1,280.00", "95"),
        (
            "price",
            "88",
            '<p class=p>¥9</p><div id=buy><p class="p p-1234">¥{}</p></div>',
            "88",
            "7",
        ),
        (
            "price",
            "24",
            "<div class=summary><h1>Keemun black tea, in a tin with a wooden scoop</h1>"
            "<p class=price>¥{}</p></div><p class=price>¥9</p>",
            "24",
            "7",
        ),
        ("brand", "Wu", "<table>{pad}<tr><th>Maker</th><td>{}</td></tr></table>", "Wu", "Dale"),
        ("sku", "A-1", "<ul>{pad}<li>货号：{}</li></ul>", "A-1", "B-2"),
        ("width", "114 cm", "<dl>{pad}<dt>幅</dt><dd>{}</dd></dl>", "1.14 m", "140cm"),
        ("name", "Twill", '<h2>Shop</h2><h1 id="item-77">{}</h1>', "Twill", "Satin"),
        ("name", "Twill", "<div><p>1</p><x:y>2</x:y><p>{}</p></div>", "Twill", "Satin"),
    ],
)
def test_the_rule_holds_on_another_page(name, typed, template, first, second):
    rule = write_rule(page(template.format(first, pad="")), FILLER, name, typed)
    other = page(template.format(second, pad=ROWS.get(template[:3])))
    assert Selection(other.tree).texts(rule, name == "price")[0].lstrip("¥ ") == second


def test_no_rule_is_written_for_what_the_page_does_not_show():
    shown = page("<h1>Twill</h1><p>¥88</p><script>price = 61</script>")
    assert [write_rule(shown, FILLER, "price", typed) for typed in ("61", "cheap")] == [None, None]
