import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extract.extractor import Extractor
from crawler.page.reading import read_page
from tests.console.editor import html, text, values_of
from tests.crawl.web import product
from tussah.commands.init import EXAMPLES
from tussah_core.topic.schema import setting_names
from webapp.console.form import inputs, kinds

SETTINGS = "/admin/topics/tea/settings"
TEA = """\
# Ask Mei before changing this.
keywords:
  tea: 2.5  # the main one
  "salt, coarse": 1
  "ISO:9001": 1
synonyms:
  - ["绿茶 新茶", green tea]
fields:
  origin: {labels: [产地, "made in, roughly"], facet: true, values: {云南: [Yunnan]}}
crawl: {epsilon: 0.2, strategy: bfs, tunneling: none}
sites:
  shop.example:
    rules: {price: "#price", origin: .from}
    headers: {Authorization: Bearer hush}
    proxy: http://proxy.example:3128
"""


@pytest.fixture
def tea(home):
    home.topic_path("tea").write_text(TEA, encoding="utf-8")
    return home.topic("tea")


def shown(response):
    return values_of(html(response).css_first("main form"))


def test_a_new_topic_is_read_as_people_type_it(editor, home):
    typed = {
        "name": "茶叶",
        "title": "茶叶 | Tea",
        "keywords": "茶叶：3\r\n绿茶、红茶，green tea\r\n\r\n010",
        "seeds": " shop.example/tea\r\nhttps://b.example/?a=1,2 ",
        "synonyms": "普洱 = puer\r\n绿茶，green tea",
        "scope/types": ["html", "pdf"],
        "prices/currency": "人民币",
        "prices/rates": "usd：7.1",
        "crawl/max_pages": "１,２００",
        "search/log": [],
        "fields/+/title": "净重 | Net weight",
        "fields/+/unit": "g",
        "sites/+/host": "https://shop.example/",
        "sites/+/rules/price": "#price",
    }
    page = editor.press("/admin/new", "Create the topic", typed)
    assert "The topic is saved." in text(page)
    assert home.topic("茶叶").model_dump(mode="json", exclude_defaults=True) == {
        "name": "茶叶",
        "title": "茶叶 | Tea",
        "keywords": {"茶叶": 3, "绿茶": 1, "红茶": 1, "green tea": 1, "010": 1},
        "seeds": ["https://shop.example/tea", "https://b.example/?a=1,2"],
        "synonyms": [["普洱", "puer"], ["绿茶", "green tea"]],
        "scope": {"types": ["html", "pdf"]},
        "prices": {"currency": "CNY", "rates": {"USD": "7.1"}},
        "crawl": {"max_pages": 1200},
        "search": {"log": False},
        "fields": {
            "net_weight": {
                "title": "净重 | Net weight",
                "labels": ["净重", "Net weight"],
                "unit": "g",
                "facet": True,
            }
        },
        "sites": {"shop.example": {"rules": {"price": "#price"}}},
    }


def test_one_word_and_an_address_make_a_topic(editor, home):
    for word in ("Green tea", "green tea", "绿茶/红茶", "admin"):
        editor.press("/admin/new", "Create the topic", {"keywords": word, "seeds": "shop.example"})
    assert home.names() == ["green-tea", "green-tea_2", "topic", "绿茶"]


@pytest.mark.parametrize(
    ("kind", "typed", "read"),
    [
        (kinds.Choices(), "绿茶/红茶", ["绿茶", "红茶"]),
        (kinds.Choices(), "S/M/L\nblack | white", ["S", "M", "L", "black", "white"]),
        (kinds.Choices(), '20/22D\nA/C\n"棉/麻"', ["20/22D", "A/C", "棉/麻"]),
        (kinds.KeywordLines(), '"绿茶 latte": 2', ["绿茶 latte"]),
        (kinds.KeywordLines(), "绿茶／green tea\nSKF 轴承", ["绿茶", "green tea", "SKF 轴承"]),
        (kinds.KeywordLines(), "“绿茶 latte”\nend to end", ["绿茶 latte", "end to end"]),
    ],
)
def test_words_are_parted_where_they_were_meant_to_be(kind, typed, read):
    assert [name for entry in kind.read(typed, {}) for name in entry] == read


def test_every_mistake_is_shown_in_its_box_and_nothing_typed_is_lost(editor, home, tea):
    wrong = {
        "name": "Tea",
        "seeds": "https://ok.example/\r\n<script>",
        "synonyms": "alone",
        "crawl/delay": "soon",
        "sites/+/host": "*.example",
    }
    typed = wrong | {"keywords": "</textarea>茶", "fields/+/unit": "cm", "sites/+/javascript": "on"}
    page = editor.press("/admin/new", "Create the topic", typed)
    assert page.status_code == 400
    marked = {node.attributes["name"] for node in html(page).css("[aria-invalid]")}
    assert marked == {*wrong, "fields/+/title"}
    assert {name: shown(page)[name] for name in typed} == typed
    assert not html(page).css("details:not([open]) [aria-invalid], main script")
    assert (home.names(), home.topic("tea")) == (["tea"], tea)


@pytest.mark.parametrize("name", ["silk", "bearings"])
def test_saving_an_untouched_form_changes_nothing(editor, home, name):
    original = EXAMPLES.joinpath(f"{name}.yaml").read_bytes()
    home.topic_path(name).write_bytes(original)
    assert "saved" in text(editor.press(f"/admin/topics/{name}/settings", "Save"))
    assert home.topic_path(name).read_bytes() == original


def test_a_change_keeps_comments_odd_words_and_what_the_form_does_not_show(editor, home, tea):
    page = editor.get(SETTINGS)
    assert "hush" not in page.text
    assert "hush" not in editor.get("/admin/topics/tea/mend").text
    added = {
        "keywords": "\noolong",
        "synonyms": "\na, b",
        "fields/origin/labels": "\nfrom",
        "fields/origin/values": "\n福建：Fujian，闽",
        "crawl/max_pages": "0",
        "sites/shop.example/rules/name": "h1",
    }
    editor.press(page, "Save", {name: shown(page)[name] + more for name, more in added.items()})
    expected = tea.model_dump()
    expected["keywords"]["oolong"] = 1
    expected["synonyms"].append(["a", "b"])
    expected["fields"]["origin"]["labels"].append("from")
    expected["fields"]["origin"]["values"]["福建"] = ["Fujian", "闽"]
    expected["crawl"]["max_pages"] = 50000
    expected["sites"]["shop.example"]["rules"]["name"] = "h1"
    assert home.topic("tea").model_dump() == expected
    saved = home.topic_path("tea").read_text("utf-8")
    assert "# Ask Mei before changing this." in saved
    assert "# the main one" in saved


def test_a_proxys_password_is_kept_and_never_shown(editor, home):
    proxy = "socks5://me:hush@proxy.example:1080"
    home.topic_path("tea").write_text(f"keywords: [tea]\ncrawl:\n  proxy: {proxy}\n")
    page = editor.press(SETTINGS, "Save", {"crawl/delay": "2"})
    assert "hush" not in page.text and home.topic("tea").crawl.proxy == proxy
    page = editor.press(page, "Save", {"crawl/proxy": shown(page)["crawl/proxy"][:-1]})
    assert "Type it again" in text(page)


def test_emptied_boxes_go_back_to_their_defaults(editor, home, tea):
    emptied = ["synonyms", "fields/origin/labels", "fields/origin/values", "fields/origin/facet"]
    editor.press(SETTINGS, "Save", {name: [] for name in emptied})
    topic = home.topic("tea")
    assert topic.synonyms == []
    assert topic.fields["origin"].model_dump(exclude_defaults=True) == {}


def test_fields_and_sites_are_added_and_removed(editor, home, tea):
    for title in ("Origin", "Kind", "100 g price"):
        editor.press(SETTINGS, "Save", {"fields/+/title": title})
    editor.press(SETTINGS, "Save", {"fields/origin/remove": "on", "sites/+/host": "b.example"})
    topic = home.topic("tea")
    assert list(topic.fields) == ["origin_2", "product_kind", "product_100_g_price"]
    assert topic.sites["shop.example"].rules == {"price": "#price"}
    again = editor.press(SETTINGS, "Save", {"sites/+/host": "www.shop.example"})
    assert "in the list above already" in text(again)
    typed = {"sites/shop.example/remove": "on", "fields/origin_2/remove": "on"}
    editor.press(SETTINGS, "Save", typed)
    assert list(home.topic("tea").sites) == ["b.example"]


def test_an_edit_made_meanwhile_is_noticed_and_both_are_kept(editor, home, tea):
    page = editor.get(SETTINGS)
    theirs = f"{TEA}title: Theirs\nexclude: [tea tree]\n"
    home.topic_path("tea").write_text(theirs, encoding="utf-8")
    page = editor.press(page, "Save", {"title": "Mine", "dictionary": "明前茶"})
    assert page.status_code == 409
    assert home.topic_path("tea").read_text("utf-8") == theirs
    assert text(page, ".box .notice") == "Someone else has meanwhile changed this to:Theirs"
    editor.press(page, "Save")
    topic = home.topic("tea")
    assert (topic.title, topic.exclude, topic.dictionary) == ("Mine", ["tea tree"], ["明前茶"])


def test_what_was_typed_into_a_field_that_another_tab_removed_is_shown(editor, home, tea):
    page = editor.get(SETTINGS)
    editor.press(SETTINGS, "Save", {"fields/origin/remove": "on"})
    page = editor.press(page, "Save", {"fields/origin/values": "福建: Fujian"})
    assert text(page, "[role=alert] pre") == "福建: Fujian"


@pytest.mark.parametrize("was_good", [False, True])
def test_a_broken_file_is_mended_as_text(editor, home, tea, was_good):
    if was_good:
        editor.get(SETTINGS)
    home.topic_path("tea").write_text("keywords: [tea]\ncrawl: {delay: soon}\n")
    assert "Its file has a mistake" in text(editor.get("/admin/"))
    page = editor.get(SETTINGS)
    assert text(page, "h1") == "Mend the file of tea"
    assert "Line 2" in text(page)
    page = editor.press(page, "Save", {"text": "keywords: [tea]\r\n\r\ncrawl: {delay: -1}"})
    assert "Line 3" in text(page)
    page = editor.press(page, "Save", {"text": "keywords: [tea]\r\ncrawl: {delay: 2}"})
    assert shown(page)["crawl/delay"] == "2"


def test_a_long_topic_fits_in_the_form(editor, home, tea):
    words = [f"茶{chr(0x4E00 + n) * 60}" for n in range(1000)]
    editor.press(SETTINGS, "Save", {"dictionary": "\n".join(words)})
    assert home.topic("tea").dictionary == words


def test_the_form_shows_every_setting_but_these():
    asked = {".".join(each.setting) for section in inputs.SECTIONS.values() for each in section}
    asked |= {f"fields.*.{each.setting[0]}" for each in inputs.FIELD}
    asked |= {"sites.*.rules", "sites.*.javascript"}
    asked.add("search.find_facets")  # It has a button on the Filters tab.
    asked.add("hidden")
    names = setting_names()
    leaves = {name for name in names if not any(n.startswith(f"{name}.") for n in names)}
    expert = ["strategy", "tunneling", "tunnel_steps", "epsilon"]
    secrets = {"sites.*.headers", "sites.*.cookies", "sites.*.proxy"}
    assert leaves - asked == {*(f"crawl.{name}" for name in expert), *secrets}


WORD = st.text("ab茶叶1 ,:、=", min_size=1, max_size=6).filter(lambda w: w == w.strip())


@given(st.lists(WORD, unique=True, max_size=5))
def test_adding_to_a_list_keeps_its_entries(saved):
    for kind in (kinds.Lines(), kinds.Words()):
        assert kind.read(f"{kind.show(saved)}\nnew", saved) == [*saved, "new"]


def test_try_reads_a_page_with_the_unsaved_form(editor, home, site):
    site.pages["/a"] = product("<b>habotai") + "<footer><i id=cost>¥61.50</i></footer>"
    typed = {
        "name": "silk",
        "keywords": "silk",
        "scope/deny": "*/a",
        "fields/+/title": "Width",
        "fields/+/unit": "cm",
        "sites/+/host": site.host,
        "sites/+/rules/price": "#cost",
        "url": f"{site.host}/a",
    }
    page = editor.press("/admin/new", "Try", typed)
    outcome = text(page, ".outcome")
    for part in ("On topic", "KindProduct", "61.5 CNYFrom: your rule", "Width114 cm", "*/a under"):
        assert part in outcome
    assert not html(page).css(".outcome b")
    assert {name: shown(page)[name] for name in typed} == typed
    assert home.names() == []


def test_try_says_when_rules_do_nothing_and_writes_them(editor, home, site):
    def page(price, brand):
        shown = f"<p><b>¥{price}</b></p><div><p>Maker: {brand}</p></div>"
        return product("twill").replace("<table>", f"{shown}<table>")

    site.pages |= {"/a": page("61.50", "Wu & Sons"), "/b": page(70, "Dale")}
    typed = {"keywords": "silk", "seeds": site.url, "url": f"{site.url}/a"}
    wrong = {"sites/+/rules/price": "#cost", "sites/+/rules/currency": "h1"}
    form = editor.press("/admin/new", "Try", typed | wrong | {"sites/+/host": "127.0.0.1"})
    assert f"are on {site.host}. Give the site with its port." in text(form)
    form = editor.press(form, "Try", {"sites/+/host": site.host})
    assert "“#cost” matches nothing" in text(form)
    assert "“h1” found “Silk fabric twill”" in text(form)
    assert html(form).css_first("datalist [value='¥61.50']")

    right = {"right price": "61.5", "right brand": "wu & sons", "right sku": "nowhere"}
    form = editor.press(form, "Write the rule", right)
    assert "61.5 CNYFrom: your rule" in text(form) and "shows just “nowhere”" in text(form)
    editor.press(form, "Create the topic")
    other = read_page(f"{site.url}/b", site.pages["/b"].encode(), "text/html; charset=utf-8")
    record = Extractor(home.topic("silk")).extract(other).records[0]
    assert (record.price, record.brand) == (70, "Dale")


def test_try_shows_each_variant_in_its_own_unit(editor, site):
    cuts = "<option>Yard $18.00<option>Bolt (25 yd) $400.00"
    site.pages["/a"] = (
        "<h1>Silk twill</h1><p class=price>$18.00</p>"
        f"<label>Cut</label><select name=option>{cuts}</select><button>Add to cart</button>"
    )
    typed = {"name": "silk", "keywords": "silk", "seeds": site.url, "url": f"{site.url}/a"}
    outcome = text(editor.press("/admin/new", "Try", typed), ".outcome")
    assert "Price18 USD / yd" in outcome
    assert "Cut: Bolt (25 yd)400 USD / 25 yd" in outcome


def test_try_fetches_no_private_address_that_the_topic_does_not_name(editor, tea, site):
    site.pages["/"] = product("habotai")
    page = editor.press(SETTINGS, "Try", {"url": site.url})
    assert f"{site.host} is a private address" in text(page, ".trial")
    assert site.hits == []
    page = editor.press(SETTINGS, "Try", {"url": "file:///topics/tea.yaml"})
    assert "is not a web address" in text(page, ".trial")


def test_try_obeys_robots_txt(editor, tea, site):
    site.pages |= {"/robots.txt": "User-agent: *\nDisallow: /", "/": product("habotai")}
    page = editor.press(SETTINGS, "Try", {"seeds": site.url, "url": site.url})
    assert "robots.txt disallows it" in text(page, ".trial")
    assert site.paths == ["/robots.txt"]
