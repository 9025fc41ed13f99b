"""The address rule and the client's limits. Every name resolves, by a stub, to our own servers."""

import asyncio
import gzip
import time
from ipaddress import ip_address

import pytest
from scrapy import Request

from crawler.analysis.directives import directives
from crawler.download.addresses import PublicResolver, is_public
from crawler.download.client import Client
from crawler.download.errors import Refused, Unreachable
from crawler.download.fetch import fetch
from crawler.download.sites import SiteExtras
from tests.crawl.network import Stub, get, topic
from tests.crawl.web import Reply, redirect
from tussah_core.errors import TussahError


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 240.0.0.1 "
    ":: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:7f00:1::".split(),
)
def test_these_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


def test_the_resolver_passes_on_only_the_public_addresses_of_a_name():
    # Only the stub is asked. Nothing connects.
    resolver = PublicResolver(Stub("127.0.0.1", "93.184.216.34"), set())
    found = asyncio.run(resolver.resolve("shop.example", 80))
    assert [result["host"] for result in found] == ["93.184.216.34"]


def test_only_the_typed_host_and_port_may_be_private(project):
    typed, other = project.site({"/": "typed"}), project.site({"/": "other"})
    settings = topic(seeds=[f"http://shop.example:{typed.port}/"], scope={"allow": ["*.example"]})
    assert get(settings, settings.seeds[0]).body == b"typed"
    for url in (
        f"http://shop.example:{other.port}/",
        f"http://wild.example:{typed.port}/",
        *(f"http://{host}:{other.port}/" for host in ("127.0.0.1", "2130706433", "0x7f.1")),
    ):
        with pytest.raises(Refused, match="not a public address"):
            get(settings, settings.seeds[0], url)
    assert other.hits == []


def test_each_redirect_is_checked(project):
    other = project.site({"/": "other"})
    site = project.site(
        {"/a": redirect(other.url), "/b": redirect("file:///x"), "/c": redirect("/c")}
    )
    for path, cause in (("/a", "not a public"), ("/b", "not http"), ("/c", "in a loop")):
        with pytest.raises(TussahError, match=cause):
            fetch(topic(), site.url + path)
    assert other.hits == []


def test_limits_of_size_and_time(project):
    packed = Reply(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"})
    site = project.site({"/big": "x" * 200_000, "/bomb": packed, "/slow": lambda _: time.sleep(1)})
    settings = topic(seeds=[site.url])
    for path in ("/big", "/bomb"):
        with pytest.raises(Refused, match="larger than"):
            get(settings, site.url + path, max_bytes=100_000)
    with pytest.raises(Unreachable, match="no whole answer"):
        get(settings, site.url + "/slow", timeout=0.2)


def test_secrets_stay_with_their_site(project, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "s3cret")
    other = project.site({"/": "other"})
    site = project.site({"/": redirect(other.url)})
    extras = {"headers": {"X-Key": "${SHOP_KEY}"}, "cookies": {"login": "${SHOP_KEY}"}}
    get(topic(seeds=[site.url + "/", other.url + "/"], sites={site.host: extras}), site.url)
    assert site.hits[0].headers["X-Key"] == "s3cret"
    assert site.hits[0].headers["Cookie"] == "login=s3cret"
    assert "s3cret" not in str(other.hits[0].headers)


def test_secrets_of_an_https_site_are_not_sent_over_http():
    sites = {"shop.example": {"headers": {"X-Key": "s3cret"}}}
    extras = SiteExtras(topic(seeds=["https://shop.example/"], sites=sites))
    assert extras.of("https://www.shop.example/a").headers == {"X-Key": "s3cret"}
    assert extras.of("http://shop.example/a").headers == {}


def test_a_missing_secret_is_named():
    extras = SiteExtras(topic(sites={"shop.example": {"cookies": {"a": "${NOT_SET_ANYWHERE}"}}}))
    with pytest.raises(TussahError, match="NOT_SET_ANYWHERE"):
        extras.check()


def test_a_proxy_is_not_asked_for_a_private_name_or_address(project):
    proxy = project.site({"*": "private"})

    async def ask(url):
        client = Client(topic(), resolver=Stub("127.0.0.1"))
        try:
            await client.download(Request(url, meta={"proxy": proxy.url}))
        finally:
            await client.close()

    for url in (f"http://inside.example:{proxy.port}/", proxy.url):
        with pytest.raises(Refused, match="not a public address"):
            asyncio.run(ask(url))
    assert proxy.hits == []


def test_a_proxy_serves_its_own_site_only(project):
    other = project.site({"/": "other"})
    proxy = project.site({"*": redirect(other.url)})
    sites = {"shop.example": {"proxy": f"http://user:word@{proxy.host}"}}
    settings = topic(seeds=[other.url + "/"], sites=sites)
    assert get(settings, "http://shop.example/a", resolver=Stub()).body == b"other"
    assert proxy.paths == ["http://shop.example/a"]
    assert proxy.hits[0].headers["Proxy-Authorization"] == "Basic dXNlcjp3b3Jk"
    assert "Proxy-Authorization" not in other.hits[0].headers


@pytest.mark.parametrize(
    ("header", "told"),
    [
        ("NoIndex, nofollow", {"noindex", "nofollow"}),
        ("otherbot: noindex, nofollow", set()),
        ("otherbot: nofollow\ntussah: noindex", {"noindex"}),
        ("max-image-preview: none, nofollow", {"nofollow"}),
        ("none", {"none", "noindex", "nofollow"}),
    ],
)
def test_robots_header(header, told):
    assert directives(header) == told
