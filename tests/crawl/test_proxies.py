"""Proxies and fake-IP DNS, and the address rule through them."""

import asyncio
import socket

import pytest

from crawler.download.addresses import PublicResolver
from crawler.download.errors import Refused, Unreachable
from crawler.download.proxies import Proxies
from tests.crawl.network import Certificate, Proxy, Stub, get, topic
from tussah_core.errors import TussahError

NO_NAMES = Stub()
PRIVATE_NAMES = (
    "localhost localhost. a.localhost intranet nas.lan printer.local db.internal x.home.arpa"
).split()


@pytest.fixture(scope="module")
def routes(shared):
    shared.root = Certificate("Root")
    tls = Certificate("shop", shared.root, hosts=["shop.example"]).server(shared.home.root)
    return {
        "shop.example:80": shared.site({"/": "plain"}),
        "shop.example:443": shared.site({"/": "secure"}, tls),
    }


@pytest.mark.parametrize("scheme", ["", "http://", "socks5://", "socks5h://"])
def test_a_proxy_with_a_login_resolves_the_names(shared, routes, monkeypatch, tmp_path, scheme):
    (tmp_path / "root.pem").write_bytes(shared.root.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    with Proxy(routes, login="me:p@ss") as proxy:
        monkeypatch.setenv("MY_PROXY_URL", f"{scheme}me:p%40ss@{proxy.host}")
        settings = topic(crawl={"proxy": "${MY_PROXY_URL}"})
        assert get(settings, "http://shop.example/", resolver=NO_NAMES).body == b"plain"
        assert get(settings, "https://shop.example/", resolver=NO_NAMES).body == b"secure"
    assert proxy.asked == list(routes)
    assert "Proxy-Authorization" not in routes["shop.example:443"].hits[-1].headers


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_proxys_failures_are_told_apart_without_its_password(routes, scheme):
    with Proxy(routes, login="me:right") as proxy, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address, url, cause in (
            (f"me:wrong@{proxy.host}", "http://shop.example/", "did not let Tussah in"),
            (proxy.host, "https://shop.example/", "did not let Tussah in"),
            (f"me:right@{proxy.host}", "https://gone.example/", "could not reach the site"),
            (f"me:right@127.0.0.1:{deaf.getsockname()[1]}", "http://shop.example/", "not answer"),
        ):
            with pytest.raises(Unreachable, match=cause) as raised:
                get(topic(crawl={"proxy": f"{scheme}://{address}"}), url, resolver=NO_NAMES)
            assert f"{scheme}://127.0.0.1:" in str(raised.value)
            assert "me:" not in raised.value.message.dump()


def test_which_proxy_is_chosen(monkeypatch):
    def chosen(url, **settings):
        proxy = Proxies(topic(**settings)).of(url)
        return proxy and proxy.host

    monkeypatch.setenv("HTTPS_PROXY", "secure:1")
    monkeypatch.setenv("all_proxy", "socks5://any:1")
    monkeypatch.setenv("NO_PROXY", ".near.example,other.example")
    shop, own = "https://www.shop.example/a", {"shop.example": {"proxy": "own:1"}}
    assert (chosen(shop), chosen("http://shop.example/")) == ("secure", "any")
    for near in ("m.near.example", "other.example:8080", "127.0.0.1:8000", "10.0.0.1", "nas.lan"):
        assert chosen(f"https://{near}/") is None
    assert chosen(shop, crawl={"proxy": "common:1"}) == "common"
    assert chosen(shop, crawl={"proxy": "common:1"}, sites=own) == "own"
    assert chosen(shop, crawl={"proxy": "direct"}) is None
    assert chosen(shop, sites={"shop.example": {"proxy": "direct"}}) is None
    assert chosen(shop, crawl={"proxy": "common:1"}, seeds=["sample"]) is None
    for wrong in ("ftp://me:hunter2@p:1", "me:hunter2#@p:1", "p:port"):
        monkeypatch.setenv("HTTPS_PROXY", wrong)
        with pytest.raises(TussahError, match="HTTPS_PROXY is not a proxy") as raised:
            chosen(shop)
        assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_proxy_is_not_asked_for_what_is_private_and_was_not_typed(routes, scheme):
    resolver = Stub(names={"inside.example": ["127.0.0.1"]})
    site = routes["shop.example:80"]
    with Proxy({"nas.lan:80": site}) as proxy:
        crawl = {"proxy": f"{scheme}://{proxy.host}"}
        for host in (*PRIVATE_NAMES, "inside.example", "127.0.0.1", "127.1.."):
            with pytest.raises(Refused, match="not a public address"):
                get(topic(crawl=crawl), f"http://{host}:{site.port}/", resolver=resolver)
        assert proxy.asked == []
        typed = topic(crawl=crawl, seeds=["http://nas.lan/"])
        assert get(typed, "http://nas.lan/", resolver=NO_NAMES).body == b"plain"


def addresses(resolver, host, proxied=False):
    """What the guard would let a connection use. Only the stub is asked, and nothing connects."""

    async def go():
        guard = PublicResolver(resolver, set())
        await guard.check(host, 80, proxied=proxied)
        return None if proxied else [each["host"] for each in await guard.resolve(host, 80)]

    return asyncio.run(go())


def test_fake_ip_dns_opens_public_names_only():
    fake = Stub("198.18.0.7", "fc00::7", names={"real.example": ["10.0.0.1"]})
    assert addresses(fake, "shop.example") == ["198.18.0.7"]
    addresses(fake, "shop.example", proxied=True)
    for host in (*PRIVATE_NAMES, "real.example", "198.18.0.7"):
        with pytest.raises(Refused, match="not a public address"):
            addresses(fake, host)


@pytest.mark.parametrize("private", ["127.0.0.1", "10.0.0.1", "::1"])
def test_a_fake_address_does_not_take_a_private_one_past_a_proxy(private):
    with pytest.raises(Refused, match="not a public address"):
        addresses(Stub("198.18.0.7", private), "shop.example", proxied=True)


@pytest.mark.parametrize("others", [(), ("93.184.216.34",)])
def test_with_ordinary_dns_a_name_in_that_range_is_refused(others):
    with pytest.raises(Refused, match=r"crawl\.proxy"):
        addresses(Stub(*others, names={"odd.example": ["198.18.0.7"]}), "odd.example")
