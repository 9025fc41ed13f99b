"""Components that fail, loop or download for themselves, and settings that cannot be loaded."""

import signal

import pytest

from tests.crawl.web import Reply, hub, product, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def site(project):
    site = project.site({"/": hub("/a", "/b"), "/a": product("a"), "/b": product("b")})
    project.set(seeds=[site.url], fields={"width": {"unit": "cm"}})
    return site


def test_a_pipelines_downloads_keep_to_the_delay_and_the_address_rule(project, site):
    elsewhere = project.site({"*": "private"})
    site.pages |= {"/robots.txt": "User-agent: *\nCrawl-delay: 0.3", "*": "image"}
    project.set(crawl={"delay": 0.2})
    project.extend(f"""
        FILES_STORE, FILES_EXPIRES = "files", 0
        ITEM_PIPELINES = {{"own.Ask": 1, "scrapy.pipelines.files.FilesPipeline": 2}}
        class Ask:
            def process_item(self, item):
                urls = [{elsewhere.url!r}, item["url"] + "1", item["url"] + "2"]
                return item | {{"file_urls": urls}}
    """)
    for command in (("scrapy", "crawl"), ("tussah", "reprocess")):
        site.hits.clear()
        project.run(*command, "trial")
        assert {"/a1", "/a2", "/b1", "/b2"} < set(site.paths)
        assert site.gaps[0] >= 0.2 and min(site.gaps[1:]) >= 0.3
        assert elsewhere.hits == []


def test_a_hidden_error_in_a_spider_middleware_removes_nothing(project, site):
    project.crawl()
    project.extend("""
        SPIDER_MIDDLEWARES = {"own.Fail": 543, "own.Hide": 100}
        class Fail:
            def process_spider_input(self, response):
                assert not response.url.endswith("a")
            async def process_spider_output(self, response, result):
                async for output in result:
                    assert not response.url.endswith("b")
                    yield output
        class Hide:
            def process_spider_exception(self, response, exception):
                return []
    """)
    project.crawl("-a", "refresh=all", tracebacks=True)
    project.run("tussah", "reprocess", "trial")
    assert project.products() == {"a", "b"}
    project.extend("""
        SPIDER_MIDDLEWARES = {"own.Filter": 543}
        class Filter:
            async def process_spider_output(self, response, result):
                async for item in result:
                    if item["url"].endswith("a"):
                        yield item
    """)
    project.run("tussah", "reprocess", "trial")
    assert project.products() == {"a"}


def test_a_changed_errback_or_endless_retries_cannot_hang_a_crawl(project, site):
    project.extend("""
        from scrapy.exceptions import IgnoreRequest
        DOWNLOADER_MIDDLEWARES = {"own.Stubborn": 543}
        class Stubborn:
            def process_request(self, request):
                request.errback = print
                if request.url.endswith("robots.txt"):
                    request.callback = print
                if request.url.endswith("a"):
                    raise IgnoreRequest
            def process_response(self, request, response):
                return response if response.status == 200 else request.copy()
    """)
    project.crawl()
    assert project.products() == {"b"} and site.paths.count("/robots.txt") < 20


def test_copied_requests_posts_cookies_and_item_classes(project, site):
    site.pages |= {"/a": Reply(product("a"), headers={"ETag": "1"}), "/c": product("c")}
    project.crawl()
    project.extend("""
        import scrapy
        SPIDER_MIDDLEWARES = DOWNLOADER_MIDDLEWARES = {"own.More": 543}
        class Offer(scrapy.Item):
            name, url, specs = scrapy.Field(), scrapy.Field(), scrapy.Field()
        class More:
            def process_request(self, request):
                request.cookies = [
                    {"name": "here", "value": "1", "domain": "127.0.0.1"},
                    {"name": "there", "value": "1", "domain": ".shop.example"},
                    {"name": "secure", "value": "1", "secure": True},
                ]
            async def process_spider_output(self, response, result):
                async for output in result:
                    yield output
                if response.url.endswith(("a", "c")):
                    yield response.request.replace(url=response.urljoin("/c"))
                    yield response.follow("/form", method="POST")
                    yield Offer(name="Silk d", url=response.urljoin("/d"), specs={"Width": "1 m"})
    """)
    assert "needs a callback" in project.crawl("-a", "refresh=all")
    [copied] = [hit for hit in site.hits if hit.path == "/c"]
    assert "If-None-Match" not in copied.headers and copied.headers["Cookie"] == "here=1"
    assert project.state(site.url + "/form") is None
    assert "width" in project.records()["d"].fields


@pytest.mark.parametrize("command", ["crawl", "reprocess"])
def test_stopping_while_stored_pages_are_read_is_quiet(project, site, command):
    project.crawl()
    project.set(dictionary=["habotai"])
    project.extend("""
        import asyncio, pathlib
        ITEM_PIPELINES = {"own.Hold": 300}
        class Hold:
            async def process_item(self, item):
                pathlib.Path("held").touch()
                await asyncio.sleep(1)
                return item
    """)
    with project.start("tussah", command, "trial") as process:
        wait_for((project.home.root / "held").exists)
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate(timeout=90)[0]
    assert project.products() == {"a", "b"}


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("\ufeff[settings]\ndefault = crawler.settings", "somewhere to start"),
        ("default = crawler.settings", "Cannot read"),
        ("[settings]\ndefault = portal.settings", "there is no module portal"),
        ("[settings]\ndefault = string", "must start with"),
    ],
)
def test_scrapy_cfg_is_read_or_its_fault_is_named(project, config, said):
    (project.home.root / "scrapy.cfg").write_text(config, encoding="utf-8")
    assert said in project.run("tussah", "crawl", "trial", code=1)
