"""Crawls of sites with names, subdomains and https. No name resolves, and a proxy leads to them."""

from itertools import count

import pytest

from index.writing.edits import block_site
from tests.crawl.network import Certificate, Proxy
from tests.crawl.web import Reply, hub, product, redirect

FIREWALLS = (430, 405, 412, 202)
REFRESH = '<meta http-equiv="refresh" content="{}">'


def gate(page, *steps):
    """Gives each step in turn with a cookie, and the page to whoever has all the cookies."""

    def answer(hit):
        passed = hit.headers.get("Cookie", "").count("=YWJj/ZA==")
        if passed == len(steps):
            return page
        step = steps[passed]
        return Reply(step.body, step.status, step.headers | {"Set-Cookie": f"v{passed}=YWJj/ZA=="})

    return answer


@pytest.fixture(scope="module")
def web(shared):
    folder, root = shared.home.root, Certificate("Root")
    middle = Certificate("Middle", root)
    names = ["shop.example", "*.shop.example"]
    tls = Certificate("shop", middle, hosts=names, issuer_at="http://ca.example/").server(folder)
    away = [f"https://{name}.shop.example/p" for name in ("m", "ads")]
    away += ["http://elsewhere.example/p", "http://www.shop.example/plain", "http://nas.lan/p"]
    sale = product("www", 88).replace("</h1>", '</h1><b class="sale">¥66</b>')
    secure = {
        "shop.example": {"/": redirect("https://www.shop.example/", 301)},
        "www.shop.example": {
            "/": hub("/p", "/to-ads", "/203", "/refresh", "/meta", *away),
            "/p": sale,
            "/to-ads": redirect("https://ads.shop.example/q"),
            "/203": Reply(product("cached"), 203),
            "/refresh": Reply(headers={"Refresh": "0; url=/refreshed"}),
            "/refreshed": product("refreshed"),
            "/meta": '<meta http-equiv="refresh" content="0 url=/moved">',
            "/moved": product("moved"),
        },
        "m.shop.example": {"/p": sale.replace("www", "mobile")},
        "ads.shop.example": {"*": product("ads")},
    }
    turns = count()
    plain = {
        "shop.example": {"/": redirect("https://shop.example/", 301)},
        "www.shop.example": {"/plain": redirect("https://www.shop.example/p", 301)},
        "elsewhere.example": {"*": product("elsewhere")},
        "nas.lan": {"*": product("private")},
        "ca.example": {"/": middle.der},
        "session.test": {
            "/": gate(product("session"), redirect("/;jsessionid=X")),
            "/;jsessionid=X": redirect("/"),
        },
        "self.test": {"/": gate(product("self"), redirect("/"), redirect("/"))},
        "reload.test": {"/": gate(product("reload"), Reply(headers={"Refresh": "0"}))},
        "detour.test": {
            "/": gate(product("detour"), redirect("/check"), redirect("/check")),
            "/check": redirect("/"),
        },
        "meta.test": {"/": gate(product("meta"), Reply(REFRESH.format("0")))},
        "old.test": {"/": REFRESH.format("0; url=http://www.older.test/")},
        "www.older.test": {"/": '<script>location.href = "http://www.new.test/"</script>'},
        "www.new.test": {
            "/": hub(),
            "/robots.txt": "Sitemap: /map",
            "/map": "http://www.new.test/silk",
            "/silk": product("unlinked"),
        },
        "stale.test": {"/": REFRESH.format("0; url=/gone")},
        "patient.test": {
            "/": lambda _: (
                product("patient") if next(turns) else Reply("", 412, {"Retry-After": "1"})
            )
        },
        "loop.test": {"/": redirect("/a"), "/a": redirect("/")},
        "spin.test": {"/": redirect("/")},
        "dead.test": {"/": redirect("/a"), "/a": redirect("http://www.dead.test/gone")},
        "www.dead.test": {},
        "sold.test": {"/": redirect("/a"), "/a": redirect("http://elsewhere.example/")},
    }
    walls = {f"wall{n}": Reply("Wait", n, {"Retry-After": "600"}) for n in FIREWALLS}
    walls["wall302"] = Reply("", 302, {"Location": "/room", "Retry-After": "600"})
    walls["curtwall"] = Reply("Blocked", 405)
    for name, reply in walls.items():
        listing = hub(*(f"/p/{n}" for n in range(40)))
        plain[f"{name}.test"] = {"/robots.txt": "", "/": listing, "*": reply}
    routes = {f"{name}:443": shared.site(pages, tls) for name, pages in secure.items()}
    routes |= {f"{name}:80": shared.site(pages) for name, pages in plain.items()}
    seeds = [f"http://{name}/" for name in plain if name.endswith("test") and "www" not in name]
    (folder / "root.pem").write_bytes(root.pem)
    shared.set(
        seeds=["http://shop.example/", *seeds],
        scope={"allow": ["shop.example", "*.test", "*.lan"], "deny": ["ads.shop.example"]},
        sites={"shop.example": {"headers": {"X-Key": "s3cret"}, "rules": {"price": ".sale"}}},
    )
    with Proxy(routes) as proxy:
        shared.env |= {"HTTP_PROXY": proxy.host, "HTTPS_PROXY": f"socks5://{proxy.host}"}
        shared.env["SSL_CERT_FILE"] = str(folder / "root.pem")
        proxy.log = shared.crawl()
        yield proxy


def test_redirects_lead_to_https_and_www_and_scope_holds_at_each(shared, web):
    records = shared.records()
    assert records["www"].url == "https://www.shop.example/p"
    assert records["mobile"].url == "https://m.shop.example/p"
    assert web.routes["www.shop.example:443"].paths.count("/p") == 1
    assert web.routes["ca.example:80"].paths == ["/"]
    assert not {"ads.shop.example:443", "elsewhere.example:80", "nas.lan:80"} & set(web.asked)
    assert "nas.lan:80 is not a public address" in str(shared.state("http://nas.lan/p").cause)


def test_a_sites_settings_hold_with_www_but_on_no_other_subdomain(shared, web):
    def keys(route):
        return {hit.headers["X-Key"] for hit in web.routes[route].hits}

    assert keys("shop.example:443") == keys("www.shop.example:443") == {"s3cret"}
    assert keys("m.shop.example:443") == keys("ca.example:80") == {None}
    assert (shared.records()["www"].price, shared.records()["mobile"].price) == (66, 88)


def test_cookie_gates_and_refreshes_are_passed(shared, web):
    passed = {"session", "self", "reload", "detour", "patient", "cached", "refreshed", "moved"}
    assert shared.products() == passed | {"www", "mobile", "meta", "unlinked"}


@pytest.mark.parametrize("status", FIREWALLS)
def test_a_firewall_is_left_alone_for_as_long_as_it_asks(web, status):
    assert len(web.routes[f"wall{status}.test:80"].hits) <= 4
    assert f"status {status}, which asks the crawler to slow down" in web.log
    assert f"wall{status}.test asked the crawl to wait" in web.log


def test_so_is_one_that_redirects_or_names_no_time(web):
    assert len(web.routes["wall302.test:80"].hits) <= 4
    assert "wall302.test asked the crawl to wait" in web.log
    assert len(web.routes["curtwall.test:80"].hits) <= 8


def test_each_lost_seed_is_named_with_its_cause(web):
    said = [line for line in web.log.splitlines() if "seed http" in line]
    for seed, cause in (
        ("http://loop.test/", "in a loop"),
        ("http://spin.test/", "in a loop"),
        ("http://dead.test/", "www.dead.test/gone"),
        ("http://stale.test/", "Correct its address"),
        ("http://sold.test/", "scope.allow"),
    ):
        assert any(seed in line and cause in line for line in said), web.log
    assert len(said) == 5 and "Warning" not in web.log


def test_the_next_crawl_heeds_a_block_and_asks_again_for_what_failed(shared, web):
    with shared.database() as database:
        block_site(database, "shop.example")
    web.routes["www.dead.test:80"].pages["/gone"] = product("dead")
    for name in ("loop", "spin"):
        web.routes[f"{name}.test:80"].pages["/"] = product(name)
    shared.set(
        sites=shared.settings["sites"] | {"nas.lan": {}}, crawl={"delay": 0, "proxy": web.host}
    )
    web.asked.clear()
    shared.crawl()
    assert {"dead", "loop", "spin", "mobile", "private"} <= shared.products()
    assert "www" not in shared.products()
    assert not [name for name in web.asked if "shop.example" in name or name[:4] == "wall"]
