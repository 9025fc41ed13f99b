"""Certificates and ciphers, with an authority of our own."""

import ssl

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs7

from crawler.download.errors import Unreachable
from tests.crawl.network import DER, Certificate, get, topic
from tests.crawl.web import redirect

ROOT = Certificate("Root")
SHOP = ["shop.example"]


@pytest.fixture
def visit(project, tmp_path, monkeypatch):
    """Fetches a page twice from a server with this context. `typed` sites may be asked too."""
    (tmp_path / "root.cer").write_bytes(ROOT.der)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.cer"))

    def visit(tls, *typed):
        site = project.site({"/": "silk"}, tls)
        url = f"https://shop.example:{site.port}/"
        secrets = {each.host: {"cookies": {"login": "s3cret"}} for each in typed}
        try:
            return get(topic(seeds=[url], sites=secrets), url, url).body
        except Unreachable as error:
            assert site.hits == []
            return str(error)

    return visit


@pytest.mark.parametrize("cipher", ["AES128-GCM-SHA256", "ECDHE-RSA-AES128-SHA", "AES256-SHA"])
def test_the_older_ciphers_that_browsers_speak(visit, tmp_path, cipher):
    key = rsa.generate_private_key(65537, 2048)
    tls = Certificate("shop", ROOT, hosts=SHOP, key=key).server(tmp_path)
    tls.maximum_version = ssl.TLSVersion.TLSv1_2
    tls.set_ciphers(cipher)
    assert visit(tls) == b"silk"


@pytest.mark.parametrize("newest", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_missing_issuers_are_fetched_once_and_without_secrets(visit, project, tmp_path, newest):
    authority = project.site()
    upper = Certificate("Upper", ROOT)
    lower = Certificate("Lower", upper, issuer_at=f"{authority.url}/upper.p7c")
    leaf = Certificate("shop", lower, hosts=SHOP, issuer_at=f"{authority.url}/moved")
    authority.pages |= {
        "/moved": redirect("/lower.cer"),
        "/lower.cer": lower.der,
        "/upper.p7c": pkcs7.serialize_certificates([upper.signed], DER),
    }
    tls = leaf.server(tmp_path)
    tls.maximum_version = newest
    assert visit(tls, authority) == b"silk"
    assert authority.paths == ["/moved", "/lower.cer", "/upper.p7c"]
    assert not any("Cookie" in hit.headers for hit in authority.hits)


def test_an_issuer_is_not_fetched_from_a_private_address(visit, project, tmp_path):
    middle = Certificate("Middle", ROOT)
    private = project.site({"/": middle.der})
    typed = project.site({"/": redirect(private.url)})
    for url in (private.url, typed.url):
        leaf = Certificate("shop", middle, hosts=SHOP, issuer_at=url)
        assert f"{private.host} is not a public address" in visit(leaf.server(tmp_path), typed)
    assert private.hits == []


def test_what_is_fetched_gains_no_trust_by_it(visit, project, tmp_path):
    stranger, middle = Certificate("Stranger"), Certificate("Middle", ROOT)
    other_shop = Certificate("other", ROOT, hosts=["other.example"])
    authority = project.site({"/junk": "junk"})
    for path, issuer, hosts, cause in (
        ("/own-root", stranger, SHOP, "not from a known authority"),
        ("/no-authority", other_shop, SHOP, "not from a known authority"),
        ("/junk", middle, SHOP, "not from a known authority"),
        ("/other-name", middle, ["other.example"], "for another name"),
    ):
        authority.pages.setdefault(path, issuer.pem)
        leaf = Certificate("shop", issuer, hosts=hosts, issuer_at=authority.url + path)
        assert cause in visit(leaf.server(tmp_path), authority)
        assert path in authority.paths


def test_each_failure_has_its_own_cause(visit, tmp_path, monkeypatch):
    assert "has expired" in visit(Certificate("shop", ROOT, hosts=SHOP, days=-1).server(tmp_path))
    assert "Try its address with http://" in visit(None)
    self_signed = Certificate("shop", hosts=SHOP).server(tmp_path)
    assert "name its root certificate's file" in visit(self_signed)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mistyped.pem"))
    assert "mistyped.pem" in visit(self_signed)


def test_an_issuer_that_cannot_be_fetched_may_be_supplied(visit, tmp_path):
    middle = Certificate("Middle", ROOT)
    tls = Certificate("shop", middle, hosts=SHOP).server(tmp_path)
    assert "leaves out an intermediate" in visit(tls)
    (tmp_path / "root.cer").write_bytes(ROOT.pem + middle.pem)
    assert visit(tls) == b"silk"
