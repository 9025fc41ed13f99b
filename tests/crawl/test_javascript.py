import json

import pytest

from tests.crawl.web import Reply, hub, product, redirect

pytestmark = pytest.mark.slow

SHELL = '<html><title>Shop</title><div id="app"></div><script src="/app.js"></script>'
SCRIPT = """
for (const url of ["OTHER/fetched", "/leak", "/private", "/cart/add"]) fetch(url).catch(() => {});
for (const url of ["API/closed", "/to-closed", "API/open", "API/named"])
    fetch(url).then(r => r.text()).then(text => fetch(`/read/${text}`)).catch(() => {});
new WebSocket("OTHER/socket".replace("http", "ws"));
fetch("/data").then(r => r.text())
    .then(html => { document.getElementById("app").innerHTML = html });
"""
CORS = "Access-Control-Allow-Origin"
WALL = '<title>Log in</title><h1>Log in</h1><form><input type="password" name="p"></form>'


def test_only_the_marked_site_is_rendered_and_the_rules_still_hold(project):
    other = project.site({"*": "private"})
    api = project.site(
        {
            "/closed": "closed",
            "/open": Reply("open", headers={CORS: "*"}),
            "/named": lambda hit: Reply("named", headers={CORS: hit.headers["Origin"]}),
        }
    )
    script = SCRIPT.replace("OTHER", other.url).replace("API", api.url)

    def shop(name):
        pages = {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/": hub("/item", "/members"),
            "/item": SHELL,
            "/members": WALL,
            "/app.js": Reply(script, headers={"Content-Type": "text/javascript"}),
            "/leak": Reply(status=302, headers={"Location": other.url + "/redirected"}),
            "/to-closed": redirect(f"{api.url}/closed"),
            "/data": product(name, 66),
        }
        return project.site(pages)

    marked, unmarked = shop("marked"), shop("unmarked")
    secret = {"headers": {"X-Key": "s3cret"}}
    sites = {marked.host: {"javascript": True} | secret, api.host: secret}
    project.set(seeds=[marked.url, unmarked.url], sites=sites)
    project.crawl()
    assert project.products() == {"marked"}
    assert project.records()["marked"].price == 66
    assert other.hits == []
    assert {path for path in marked.paths if "/read/" in path} == {"/read/open", "/read/named"}
    assert {hit.headers["X-Key"] for hit in marked.hits} == {"s3cret"}
    assert {hit.headers["X-Key"] for hit in api.hits} == {None}
    assert {"/private", "/cart/add"}.isdisjoint(marked.paths) and marked.paths.count("/item") == 1

    sections = project.run("tussah", "report", "trial").split("\n\n")
    (scripted,) = [section for section in sections if "need JavaScript" in section]
    assert unmarked.host in scripted and marked.host not in scripted
    assert any("login, captcha" in section and marked.host in section for section in sections)

    project.set(sites={site.host: {"javascript": True} for site in (marked, unmarked)})
    project.crawl()
    assert project.products() == {"marked", "unmarked"}


ROUTER = """<title>Shop</title><div id="app"></div><script>
document.cookie = "seen=" + location.hash.slice(-1) + "/=";
const token = document.cookie.match(/token=(\\w+)/)?.[1];
fetch(`/data/${token}/${location.hash.slice(2)}`).then(r => r.text())
    .then(html => { document.getElementById("app").innerHTML = html });
</script>"""
GATE = "<script>document.cookie = 'pass=1; max-age=600'; location.reload()</script>"


def test_scripts_redirect_route_and_set_cookies_and_no_browser_costs_only_their_site(project):
    def behind_gate(hit):
        return product("gated") if "pass=1" in hit.headers.get("Cookie", "") else GATE

    def goods(hit):
        return "seen=" in hit.headers.get("Cookie", "") and product(f"route{hit.path[-1]}")

    listing = hub("#/goods/1", "#/goods/2", "#top", "/gate", "/gbk")
    shop = project.site(
        {
            "/": Reply(status=302, headers={"Location": "/start", "Set-Cookie": "token=t1"}),
            "/start": f"<p>Wait</p><script>location.href = {json.dumps('/m#/list')}</script>",
            "/m": redirect("/app"),
            "/app": ROUTER,
            "/data/t1/list": listing,
            "/data/t1/goods/1": goods,
            "/data/t1/goods/2": goods,
            "/gate": behind_gate,
            "/gbk": Reply(
                hub("/p?q=真丝").encode("gbk"), headers={"Content-Type": "text/html; charset=gbk"}
            ),
            "/p?q=%D5%E6%CB%BF": product("gbk"),
        }
    )
    project.set(seeds=[shop.url], sites={shop.host: {"javascript": True}})
    project.crawl()
    found = {"route1", "route2", "gated", "gbk"}
    assert project.products() == found
    assert project.records()["route2"].url == f"{shop.url}/app#/goods/2"

    plain = project.site({"/": product("plain")})
    project.set(seeds=[shop.url, plain.url])
    project.env["TUSSAH_CHROMIUM"] = "absent"
    summary = project.crawl("-a", "refresh=all").partition("Done")[2]
    assert project.products() == found | {"plain"}
    assert f"Not crawled: {shop.host}" in summary and "TUSSAH_CHROMIUM" in summary
    assert shop.hits == []
