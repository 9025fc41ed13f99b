from tests.crawl.web import Reply, hub, product

SHELL = '<html><title>Shop</title><div id="app"></div><script src="/app.js"></script>'
SCRIPT = """
for (const url of ["OTHER/fetched", "/leak", "/private", "/cart/add"]) fetch(url).catch(() => {});
new WebSocket("OTHER/socket".replace("http", "ws"));
fetch("/data").then(r => r.text())
    .then(html => { document.getElementById("app").innerHTML = html });
"""
WALL = '<title>Log in</title><h1>Log in</h1><form><input type="password" name="p"></form>'


def test_only_the_marked_site_is_rendered_and_the_rules_still_hold(project):
    other = project.site({"*": "private"})
    script = SCRIPT.replace("OTHER", other.url)

    def shop(name):
        pages = {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/": hub("/item", "/members"),
            "/item": SHELL,
            "/members": WALL,
            "/app.js": Reply(script, headers={"Content-Type": "text/javascript"}),
            "/leak": Reply(status=302, headers={"Location": other.url + "/redirected"}),
            "/data": product(name, 66),
        }
        return project.site(pages)

    marked, unmarked = shop("marked"), shop("unmarked")
    project.set(seeds=[marked.url, unmarked.url], sites={marked.host: {"javascript": True}})
    project.crawl()
    assert project.products() == {"marked"}
    assert project.records()["marked"].price == 66
    assert other.hits == []
    assert {"/private", "/cart/add"}.isdisjoint(marked.paths) and marked.paths.count("/item") == 1

    sections = project.run("tussah", "report", "trial").split("\n\n")
    (scripted,) = [section for section in sections if "need JavaScript" in section]
    assert unmarked.host in scripted and marked.host not in scripted
    assert any("login, captcha" in section and marked.host in section for section in sections)

    project.set(sites={site.host: {"javascript": True} for site in (marked, unmarked)})
    project.crawl()
    assert project.products() == {"marked", "unmarked"}
