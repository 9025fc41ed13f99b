"""One crawl of several sites, each of which asks for something different."""

import re
from types import SimpleNamespace

import pytest

from tests.crawl.web import Reply, hub, product, redirect

DELAY = 0.15


@pytest.fixture(scope="module")
def web(shared):
    untyped = shared.site({"*": product("untyped")})
    down = shared.site({"/robots.txt": Reply(status=503), "/": hub("/a")})
    failing = shared.site(
        {"/robots.txt": "", "/": hub(*map(str, range(30))), "*": Reply(status=503)}
    )
    slow = shared.site({"/": hub("/a", "/b"), "/a": product("slow-a"), "/b": product("slow-b")})
    slow.pages["/robots.txt"] = redirect("/rules.txt", 301)
    slow.pages["/rules.txt"] = "\ufeffUser-agent: *\nCrawl-delay: 0.5\nDisallow: /private"
    answers = iter([Reply(status=429, headers={"Retry-After": "2"})])
    limited = shared.site({"/": lambda _: next(answers, product("limited"))})
    resting = shared.site({"/": Reply(status=503, headers={"Retry-After": "3000"})})
    region = []
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: tussah\nDisallow: /no\n"
        "Allow: /no/but$\nDisallow: /*.cgi",
        "/no/but": product("allowed"),
        "/no/entry": product("barred"),
        "/x.cgi": product("barred-too"),
        "/via": redirect("/no/hidden"),
        "/abroad": redirect(slow.url + "/private"),
        "/inward": redirect(untyped.url + "/"),
        "/moved": redirect("/new", 301),
        "/meta": product("meta", 88, "/after", head='<meta name="robots" content="noindex">'),
        "/header": Reply(product("header", 88, "/never"), headers={"X-Robots-Tag": "none"}),
        "/stop": product("stop", 88, "/never", head='<meta name="robots" content="nofollow">'),
        **{f"/broken/{n}": Reply(status=500) for n in range(2)},
        "/bounce": lambda hit: product("bounced") if region else redirect("/region"),
        "/region": lambda hit: region.append(hit) or redirect("/bounce"),
        "/movie": Reply(b"\0" * 100, headers={"Content-Type": "video/mp4"}),
        "/denied/a": product("denied"),
        "/photo.jpg": "",
    }
    listed = hub(*list(pages)[1:], untyped.url + "/a") + '<a rel="nofollow" href="/never">silk</a>'
    main = shared.site(pages | {"/": listed, "/new": product("new"), "/after": product("after")})
    sites = dict(main=main, slow=slow, down=down, failing=failing, limited=limited, resting=resting)
    shared.set(
        seeds=[site.url for site in sites.values()],
        crawl={"delay": DELAY, "contact": "ops@portal.example", "strategy": "bfs"},
        scope={"deny": ["*/denied/*"]},
    )
    return SimpleNamespace(log=shared.crawl(), untyped=untyped, **sites)


def test_only_what_may_be_kept_is_kept(shared, web):
    expected = {"allowed", "new", "after", "stop", "bounced", "slow-a", "slow-b", "limited"}
    assert shared.products() == expected


def test_robots_rules_hold_across_redirects(web):
    assert web.main.paths.count("/robots.txt") == 1
    assert not {"/no/entry", "/x.cgi", "/no/hidden"} & set(web.main.paths)
    assert "/private" not in web.slow.paths


def test_nofollow_and_scope(web):
    assert not {"/never", "/denied/a", "/photo.jpg"} & set(web.main.paths)


def test_nothing_is_fetched_while_robots_cannot_be_had(web):
    assert set(web.down.paths) == {"/robots.txt"}
    assert re.search(f"Could not crawl the seed {web.down.url}/: .*robots.txt.*status 503", web.log)


def test_a_private_address_that_was_not_typed_is_never_asked(shared, web):
    assert web.untyped.hits == []
    assert "not a public address" in str(shared.state(web.untyped.url + "/").cause)


def test_delays_are_kept_and_the_engine_is_woken(web):
    assert min(web.main.gaps) >= DELAY
    assert sorted(web.main.gaps)[len(web.main.gaps) // 2] < 1  # Its heartbeat is 5 s.
    assert min(web.slow.gaps[1:]) >= 0.5


def test_retry_after(web):
    assert web.limited.gaps[-1] >= 2


def test_a_failing_host_is_backed_off_and_left(web):
    assert len(set(web.failing.paths[2:])) == 5
    assert min(web.failing.gaps[2:]) >= 0.25 and web.failing.gaps[-1] >= 2
    assert "not answering" in web.log


def test_the_user_agent_is_honest(web):
    agent = web.main.hits[0].headers["User-Agent"]
    assert agent.startswith("Tussah/") and "ops@portal.example" in agent


def test_the_log_is_short(web):
    assert len(web.log.splitlines()) < 25


def test_explain_names_the_rule(shared, web):
    assert "robots.txt" in shared.run("tussah", "explain", "trial", web.main.url + "/no/entry")
    assert "scope.deny" in shared.run("tussah", "explain", "trial", web.main.url + "/denied/a")


def test_a_long_retry_after_binds_the_next_crawl(shared, web):
    hits = {site: site.hits[:] for site in vars(web).values() if hasattr(site, "hits")}
    shared.set(scope={"allow": [web.resting.host]})
    shared.crawl()
    asked = web.resting.paths
    for site, earlier in hits.items():
        site.hits[:] = earlier
    assert asked == []
