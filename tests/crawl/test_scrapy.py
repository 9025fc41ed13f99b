"""Scrapy's own settings and commands."""

import json

import pytest

from tests.crawl.web import Reply, hub, product, redirect

pytestmark = pytest.mark.slow


@pytest.fixture
def site(project):
    site = project.site(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/": hub("/a", "/old"),
            "/a": product("a", 88, "/b"),
            "/b": product("b", 88, "/c"),
            "/c": product("c"),
            "/old": redirect("/new"),
            "/new": product("new"),
            "/private": product("private"),
        }
    )
    project.set(seeds=[site.url], fields={"width": {"unit": "cm"}})
    return site


def settings(**values):
    return [part for name, value in values.items() for part in ("-s", f"{name}={value}")]


def test_depth_limit_holds_for_one_crawl_only(project, site):
    project.crawl(*settings(DEPTH_LIMIT=1))
    assert project.products() == {"a", "new"}
    project.crawl(*settings(DEPTH_LIMIT=2))
    assert project.products() == {"a", "new", "b"}
    project.crawl()
    assert "c" in project.products()


def test_retries_and_sizes(project, site):
    site.pages |= {"/a": Reply(status=500), "/new": product("new") + " " * (21 << 20)}
    project.crawl(*settings(RETRY_ENABLED=False, DOWNLOAD_MAXSIZE=0))
    assert site.paths.count("/a") == 1
    assert project.state(site.url + "/new").outcome != "refused"
    project.crawl(*settings(RETRY_TIMES=1))
    assert site.paths.count("/a") == 2


def test_autothrottle_slows_the_crawl(project, site):
    throttle = settings(AUTOTHROTTLE_ENABLED=1, AUTOTHROTTLE_START_DELAY=1)
    project.crawl(*throttle, *settings(CLOSESPIDER_PAGECOUNT=2))
    assert site.gaps[0] >= 0.45


def test_the_http_cache_spares_the_site(project, site):
    project.crawl(*settings(HTTPCACHE_ENABLED=1))
    found = project.products()
    project.set(crawl={"delay": 60})  # A cached page need not wait.
    log = project.crawl("-a", "refresh=all", *settings(HTTPCACHE_ENABLED=1, STATS_DUMP=1))
    assert site.hits == [] and "'httpcache/hit': 7" in log
    assert project.products() == found == {"a", "b", "c", "new"}


def test_settings_that_cannot_apply_say_so_and_extensions_join_ours(project, site):
    stock = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"
    ignored = {
        "SCHEDULER": "scrapy.core.scheduler.Scheduler",
        "DOWNLOAD_VERIFY_CERTIFICATES": False,
        "DOWNLOAD_HANDLERS": json.dumps({"http": stock}),
        "DEPTH_PRIORITY": 1,
    }
    extensions = json.dumps({"scrapy.extensions.debug.StackTraceDump": 0})
    log = project.crawl("-a", "_job=7", *settings(EXTENSIONS=extensions, **ignored))
    said = [line.split()[3] for line in log.splitlines() if "has no effect" in line]
    assert set(said) == set(ignored) and log.count("has no effect") == 4
    assert len(project.products()) == 4


def test_a_crawl_that_cannot_start_leaves_the_feed_alone(project):
    (project.home.root / "items.json").write_text("[1]")
    assert "somewhere to start" in project.crawl("-O", "items.json", code=1)
    assert (project.home.root / "items.json").read_text() == "[1]"


def test_parse_shell_and_fetch_look_at_a_page_and_store_nothing(project, site):
    parsed = project.run("scrapy", "parse", "--nocolour", "--pipelines", site.url + "/a")
    assert "Silk fabric a" in parsed and f"<GET {site.url}/b>" in parsed and "114" in parsed
    title = "(spider.name, response.css('h1::text').get())"
    shell = project.run("scrapy", "shell", "--spider", "trial", site.url + "/old", "-c", title)
    assert shell.strip() == "('trial', 'Silk fabric new')"
    other = project.site({"/": "typed"})
    assert project.run("scrapy", "fetch", "--spider", "trial", other.url).strip() == "typed"
    assert "disallows" in project.run("scrapy", "parse", "--spider=trial", site.url + "/private")
    assert "Did you mean" in project.run("scrapy", "shell", "--spider", "trail", code=1)
    assert set(site.paths) == {"/robots.txt", "/a", "/old", "/new"}
    assert project.records() == {}


def test_a_home_can_have_plain_spiders_too(project, site):
    (project.home.root / "plain.py").write_text(
        "import scrapy\n"
        "class Plain(scrapy.Spider):\n"
        f"    name, start_urls = 'plain', [{site.url!r}]\n"
        "    def parse(self, response): yield {'title': response.css('h1::text').get()}\n"
    )
    assert "Silk fabric shop" in project.run("scrapy", "runspider", "plain.py", "-o", "-:jsonl")


def test_debugging_logs_every_request_but_long_work_gets_no_warning(project, site):
    log = project.crawl("-L", "DEBUG")
    assert f"Crawled (200) <GET {site.url}/a>" in log
    assert "RunExtension" in log and "EventLoopLagMonitor" not in log
