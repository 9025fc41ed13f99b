import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extract.extractor import Extractor
from crawler.extract.page_kind.obstacles import obstacle
from crawler.page import Unreadable
from crawler.page.reading import read_page
from tussah_core.topic.schema import Topic

PROSE = "桑蚕丝是天然的蛋白质纤维，手感柔软，光泽柔和，吸湿透气，常用来织造各种高档的绸缎面料。" * 4
MENU = "".join(f'<a href="/c/{n}">分类{n}</a> ' for n in range(6))
EXTRACTOR = Extractor(Topic(keywords={}))


def read(html):
    return read_page("https://shop.example/a/b", html.encode(), "text/html")


def links(page):
    return [link for block in page.blocks for link in block.links]


def test_blocks_are_lines_and_links_know_their_place():
    page = read(
        '<p> Pure\n <b>si</b>lk,  see <a href="c"> the  shop</a>.<br>Next<script>x</script>'
    )
    assert page.text == "Pure silk, see the shop.\nNext"
    [link] = links(page)
    assert (link.url, link.anchor) == ("https://shop.example/a/c", "the shop")
    assert page.blocks[0].text[link.start :] == "the shop."


def test_every_way_to_point_at_a_page():
    page = read(
        '<base href="/x/"><link rel=next href=2><link rel=canonical href=own>'
        '<link rel=alternate type="application/rss+xml" href=feed>'
        "<meta http-equiv=Refresh content=\"0; URL='moved'\">"
        '<a href=pic rel="ugc NoFollow"><img alt=Scarf></a><map><area href=area alt=North></map>'
        '<iframe src=frame></iframe><a href="#top">up</a><a href="http://[bad">x</a>'
        '<a href="javascript:go()">x</a><a href=card><div><img></div><h3>Silk</h3><p>tie</p></a>'
    )
    found = {link.url.removeprefix("https://shop.example/x/"): link for link in links(page)}
    assert set(found) == {"pic", "area", "frame", "card", "2", "moved"}
    assert [found[key].anchor for key in ("pic", "area", "card")] == ["Scarf", "North", "Silk tie"]
    assert [key for key, link in found.items() if link.nofollow] == ["pic"]
    assert (page.canonical, page.feeds) == (
        "https://shop.example/x/own",
        ["https://shop.example/x/feed"],
    )


def test_a_frameset_has_links():
    page = read("<frameset><frame src=left><frame src=right></frameset>")
    assert [link.url[-5:] for link in links(page)] == ["/left", "right"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("ROBOTS", "NOINDEX, follow", (True, False)),
        ("tussah", "none", (True, True)),
        ("robots", "max-image-preview: none", (False, False)),
        ("otherbot", "noindex", (False, False)),
    ],
)
def test_robots_rules(name, content, expected):
    page = read(f'<meta name="{name}" content="{content}"><p>text')
    assert (page.noindex, page.nofollow) == expected


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        ("<meta charset=gb2312>", "gbk"),
        ("", "gbk"),
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ("", "utf-16"),
    ],
)
def test_character_sets(declared, encoding):
    body = f"{declared}<p>{PROSE}綢緞</p>".encode(encoding)
    assert read_page("https://shop.example/", body, "text/html").text == f"{PROSE}綢緞"


@pytest.mark.parametrize(
    ("encoding", "meta", "header", "text"),
    [
        ("gbk", "gb2312", "utf-8", "真丝双绉面料，綢緞"),
        ("gbk", "gbk", "iso-8859-1", "真丝双绉面料"),
        ("utf-8", "gbk", "utf-8", "真丝双绉面料"),
        ("gbk", "utf-8", "gbk", "真丝双绉面料"),
        ("utf-8", "utf-8", "iso-8859-1", "Crêpe de Chine, £25"),
        ("utf-8", "iso-8859-1", "utf-8", "Crêpe de Chine, £25"),
        ("cp1251", "windows-1251", "utf-8", "Натуральный шёлк"),
    ],
)
def test_a_header_and_a_meta_that_disagree(encoding, meta, header, text):
    body = f"<meta charset={meta}><p>{text}</p><img alt='{text}".encode(encoding)[:-1]
    assert read_page("https://shop.example/", body, f"text/html; charset={header}").text == text


@pytest.mark.parametrize(
    "boilerplate",
    [
        "<nav>丝绸</nav>",
        '<div class="topNav">丝绸</div>',
        '<div id="footer">丝绸</div>',
        f"<table><tr><td><a href=/silk>丝绸</a> {MENU}</td></tr></table>",
        "<div><h3>猜你喜欢</h3><p><a href=/1>丝绸</a> 很好的一条围巾</p></div>",
        "<h3>Related products</h3><div><a href=/1>丝绸</a><p>A very fine scarf</p></div>",
        "<p>版权所有 丝绸公司</p>",
    ],
)
def test_chrome_is_not_main_text(boilerplate):
    page = read(f"<title>蚕</title><h1>蚕</h1><p>{PROSE}</p>{boilerplate}")
    assert page.text == f"蚕\n{PROSE}"
    assert len(links(page)) == boilerplate.count("href")


@pytest.mark.parametrize("wrapper", ['div class="sidebar"', 'div class="has-sidebar"', "header"])
def test_a_wrapper_is_not_chrome_whatever_its_name(wrapper):
    assert PROSE in read(f"<{wrapper}><p>{PROSE}</p></{wrapper.split()[0]}><p>end</p>").text


@pytest.mark.parametrize(
    ("body", "content_type", "cause"),
    [
        (b"<div>" * 3000, "text/html", "nested"),
        (b"<div>" * 300_000, "text/html", "nested"),
        (b"<br>" * 500_000, "text/html", "tags"),
        (b"<p>" + b"x" * 11 * 2**20, "text/html", "10 MB"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "text/html", "binary"),
        (b"{}", "application/json", "application/json"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_limits(body, content_type, cause):
    with pytest.raises(Unreadable, match=cause):
        read_page("https://shop.example/", body, content_type)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<div id="app"></div><script src=app.js></script>', "javascript"),
        ("<title>用户登录</title><form><input type=password></form>", "login"),
        ("<title>安全验证</title><p>请拖动滑块</p>", "captcha"),
        ("<title>Shop</title><h1>抱歉，您访问的页面不存在</h1>", "not found"),
        ("<title>404 - Shop</title>", "not found"),
        ("<title>Just a moment...</title><div id=challenge-stage></div>", "captcha"),
        ("<title>Shop</title><p>Please confirm that you are a human.</p>", "captcha"),
        ("<title>提示</title><form>验证码 <img src=/captcha.php><input></form>", "captcha"),
        ("<title>Shop</title><p>Sign in to continue.</p>", "login"),
        ("<title>Incense</title><p>Zen sticks</p><p>Login to view price.</p>", None),
        ("<title>Seite nicht gefunden</title><h1>Oh nein</h1>", "not found"),
        ("<title>滑动轴承</title><h1>滑动轴承</h1><p>直线导轨滑块，自润滑。</p>", None),
        ("<title>在线留言</title><textarea name=m></textarea><p>请输入验证码</p>", None),
        ("<title>Not a Robot T-shirt</title><p>$20</p><button>Add to cart</button>", None),
        ("<title>Page Not Found mug</title><p>$9</p><button>Add to cart</button>", None),
        ("<title>Silk</title><h1>Silk</h1><p>Our mill's silk.</p><input type=password>", None),
        (f"<title>Sign in</title><input type=password><p>{PROSE * 2}</p>", None),
        ("<title>Levi's 404 jeans</title><h1>Levi's 404 jeans</h1><p>$40</p>", None),
    ],
)
def test_obstacles(html, expected):
    assert obstacle(read(html)) == expected


PIECES = [
    *"<div> </div> <p> <h1> </h1> <table> <tr> <td> <th> </table> <dl> <dt> <dd> <li>".split(),
    *"<br> <del> <sup> <button> <nav> <main> <img> <frameset> <title> </a> </span>".split(),
    *"¥ 88 .5 ¥88 价格 ： 品牌 面议 1-9米 加入购物车 名称 猜你喜欢 &#0; \0 <".split(),
    *[" ", "<a href=/1>", "<a href=/2>", "<span class=price>", "<img src=a.jpg>"],
    *["<i itemtype=Product>", "<b itemprop=price>", "<area href=/3>"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_any_tag_soup_can_be_read_and_extracted(pieces):
    page = read("<html>" + "".join(pieces))
    for block in page.blocks:
        assert block.text == " ".join(block.text.split())
        assert all(0 <= link.start <= len(block.text) for link in block.links)
    assert EXTRACTOR.extract(page).records[0].text == page.text


@pytest.mark.parametrize(
    ("html", "links"),
    [
        ('<a href="javascript:;" data-url="/list?page=2">2</a>', [("/list?page=2", "2")]),
        ('<a href="/real" data-url="/other">Silk</a>', [("/real", "Silk")]),
        ('<span role="link" data-url="/p/1">Silk</span> and more', [("/p/1", "Silk")]),
        ('<div data-href="/p/1"><h3>Silk</h3><p>$5</p></div><p>Next</p>', [("/p/1", "Silk $5")]),
        ('<div data-href="/p/1"><a href="/p/2">Silk</a></div>', [("/p/2", "Silk")]),
        ('<div data-url="/widget.json">Reviews</div>', []),
        ('<a href="#" class="add-cart" data-url="/do/7">Add</a>', []),
        ('<a href="#" data-href="details">Details</a>', []),
    ],
)
def test_elements_that_act_as_links(html, links):
    page = read_page("https://shop.example/", html.encode(), "text/html")
    found = [link for block in page.blocks for link in block.links]
    assert [(one.url.removeprefix("https://shop.example"), one.anchor) for one in found] == links
