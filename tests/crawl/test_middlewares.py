"""A home's own downloader and spider middlewares, and the rules that hold whatever they do."""

import json

import pytest

from tests.crawl.web import Reply, hub, product, redirect

OWN = """
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse

DEFAULT_REQUEST_HEADERS = {"Accept-Language": "zh"}
ROBOTSTXT_OBEY = False
EXTENSIONS = {"own.Note": 500}
DOWNLOADER_MIDDLEWARES = {"own.Downloading": 543}
SPIDER_MIDDLEWARES["own.Spidering"] = 543
FEEDS = {"items.jsonl": {"format": "jsonl"}}

class Note:
    @classmethod
    def from_crawler(cls, crawler):
        from scrapy import signals
        self = cls()
        self.stats = crawler.stats
        crawler.signals.connect(self.closed, signals.spider_closed)
        return self

    def closed(self):
        import json
        json.dump(self.stats.get_stats(), open("stats.json", "w"), default=str)

class Downloading:
    def process_request(self, request):
        request.headers["X-Own"] = "yes"
        request.meta["dont_obey_robotstxt"] = True
        name = request.url.rpartition("/")[2]
        if name == "proxied":
            request.meta["proxy"] = PROXY
        if name == "supplied":
            return HtmlResponse(request.url, body=SUPPLIED, encoding="gbk")
        if name == "ignored":
            raise IgnoreRequest
        if name == "buggy":
            raise KeyError("oops")
        if name == "copied":
            return request.replace(url=request.url + "-mirror")
        if name == "fresh":
            return Request(request.url + "-mirror")
        if name == "sly":
            return request.replace(url=request.url.replace("sly", "private/sly"))

    def process_response(self, request, response):
        if response.url.endswith("robots.txt"):
            return response.replace(body=b"")
        if response.url.endswith("edited"):
            assert response.headers["X-Shop"] == b"1" and response.css("h1::text").get()
            return response.replace(body=response.text.replace("88", "77"))
        return response

class Spidering:
    async def process_spider_output(self, response, result):
        async for output in result:
            yield output
        yield response.follow("/unlinked")
        if response.url.endswith("edited"):
            yield response.follow("/api", self.read)
            yield response.follow("/private/api", self.read)
            yield Request(ELSEWHERE, self.read)
            yield Request("file:///etc/hostname", self.read)
            try:
                await Request(response.urljoin("/private/awaited"))
            except IgnoreRequest:
                pass

    def read(self, response):
        yield {"url": response.url, "name": response.json()["name"], "price": 5}
        yield {"note": "not a record"}
"""


@pytest.fixture(scope="module")
def shop(shared):
    names = ["proxied", "supplied", "ignored", "buggy", "copied", "fresh", "sly", "edited"]
    answers = iter([Reply(status=503)])
    site = shared.site(
        {f"/{name}": product(name) for name in (*names, "unlinked")}
        | {f"/{name}-mirror": product(f"{name}-mirror") for name in names}
        | {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/": hub(*names, "/private/linked"),
            "/edited": Reply(product("edited"), headers={"X-Shop": 1}),
            "/api": redirect("/api2"),
            "/api2": lambda _: next(answers, json.dumps({"name": "Silk from api"})),
            "*": product("private"),
        }
    )
    site.proxy, site.elsewhere = shared.site({"*": product("by-proxy")}), shared.site()
    supplied = product("供应").replace("¥", "")
    shared.set(seeds=[site.url])
    shared.extend(
        f"PROXY, ELSEWHERE, SUPPLIED = {(site.proxy.url, site.elsewhere.url, supplied)!r}{OWN}"
    )
    site.log = shared.crawl(tracebacks=True)
    return site


def test_headers_and_a_proxy_are_used(shared, shop):
    assert {(h.headers["X-Own"], h.headers["Accept-Language"]) for h in shop.hits} == {
        ("yes", "zh")
    }
    assert shop.proxy.paths == [shop.url + "/proxied"] and "/proxied" not in shop.paths
    assert shared.records()["by-proxy"].url == shop.url + "/proxied"


def test_a_response_can_be_read_edited_or_supplied(shared, shop):
    assert shared.records()["edited"].price == 77
    assert "供应" in shared.products() and "/supplied" not in shop.paths


def test_a_request_can_be_replaced_or_refused(shared, shop):
    for name in ("copied", "fresh"):
        assert shared.records()[f"{name}-mirror"].url == f"{shop.url}/{name}"
    assert not {"/copied", "/fresh", "/ignored", "/buggy"} & set(shop.paths)
    assert shared.state(shop.url + "/ignored").cause.code == "fetch.ignored"
    assert "oops" in str(shared.state(shop.url + "/buggy").cause) and "oops" in shop.log


def test_a_yielded_request_is_fetched_once_and_kept(shared, shop):
    assert shop.paths.count("/unlinked") == 1 and "unlinked" in shared.products()


def test_a_callback_gets_its_response_after_redirects_and_retries(shared, shop):
    assert shared.records()["api"].price == 5 and shop.paths.count("/api2") == 2
    assert "not a record" in (shared.home.root / "items.jsonl").read_text("utf-8")


def test_robots_and_the_address_rule_hold(shared, shop):
    assert not [path for path in shop.paths if path.startswith("/private")]
    assert shop.elsewhere.hits == []
    assert "The setting ROBOTSTXT_OBEY has no effect" in shop.log
    assert "file:///etc/hostname: Only http and https" in shop.log


def test_an_extension_joins_ours_and_sees_the_stats(shared, shop):
    stats = json.loads((shared.home.root / "stats.json").read_text())
    assert stats["tussah/pages"] == 7 and stats["tussah/products"] == 6
    assert stats["downloader/response_status_count/200"] >= 8
    assert stats["tussah/stop_reason"] == "finished"
