"""Verifies certificates as browsers do: with their ciphers, and by fetching a missing issuer."""

import os
import ssl
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import certifi
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import crypto

from crawler.download.errors import Unreachable
from tussah_core.errors import TussahError
from tussah_core.messages import Message

MAX_ISSUER_FETCHES = 5

# Chromium's. Python's list lacks those of older servers, and has DHE, whose keys are often weak.
_CIPHERS = "@SECLEVEL=2:ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:kRSA+AESGCM:kRSA+AES:!AESCCM"
_LEGACY_SERVER_CONNECT = 0x4  # For servers without RFC 5746. Python 3.11 has no name for it.
# OpenSSL's codes for a failed verification.
_NO_ISSUER, _UNTRUSTED, _OUT_OF_DATE, _OTHER_NAME = (2, 20, 21), (18, 19), (9, 10), (62, 64)


class _Handshake(ssl.SSLObject):
    def do_handshake(self) -> None:
        try:
            super().do_handshake()
        except ssl.SSLCertVerificationError as error:
            # Kept with the error, so that no unverified connection is needed to see them.
            sent = self._sslobj.get_unverified_chain() or ()  # type: ignore[attr-defined]
            vars(error)["sent"] = "".join(each.public_bytes() for each in sent).encode()
            raise


class Trust:
    """The system's authorities, certifi's, and those in `SSL_CERT_FILE`."""

    def __init__(self) -> None:
        self.context = context = ssl.create_default_context()
        context.load_verify_locations(certifi.where())  # Python on macOS comes with no authorities.
        context.set_ciphers(_CIPHERS)
        context.set_alpn_protocols(["http/1.1"])
        context.options |= _LEGACY_SERVER_CONNECT
        # Only a root ends a chain, and Python 3.13's strictness would refuse many companies' own.
        context.verify_flags &= ~(ssl.VERIFY_X509_PARTIAL_CHAIN | ssl.VERIFY_X509_STRICT)
        context.sslobject_class = _Handshake
        self._unknown = Message("fetch.unknown_authority")
        if path := os.environ.get("SSL_CERT_FILE"):
            try:
                self._add(_certificates(Path(path).read_bytes()))
            except (OSError, ValueError):  # OpenSSL passes over such a file in silence.
                self._unknown = Message("fetch.authority_file", path=path)

    async def complete(
        self, error: ssl.SSLCertVerificationError, fetch: Callable[[str], Awaitable[bytes]]
    ) -> None:
        """Learn the certificates that the server left out. Raises if that is not all that is wrong.

        A certificate says where its issuer's is. What is found there is believed only if it leads
        to an authority that is trusted already.
        """
        cause, chain, asked = self.cause(error), [], set[str]()
        if error.verify_code in _NO_ISSUER:
            with suppress(ValueError):
                chain = _certificates(vars(error)["sent"])
        for _ in range(MAX_ISSUER_FETCHES):
            urls = (url for each in reversed(chain) for url in _issuer_urls(each))
            if not (url := next((url for url in urls if url not in asked), None)):
                break
            asked.add(url)
            try:
                chain += _certificates(await fetch(url))
            except TussahError as failure:
                cause = Message("fetch.no_issuer", url=url, cause=failure.message)
            except ValueError:
                continue
            if issuers := self._verified_issuers(chain):
                return self._add(issuers)
        raise Unreachable(cause)

    def cause(self, error: ssl.SSLCertVerificationError) -> Message:
        if error.verify_code in _NO_ISSUER + _UNTRUSTED:
            return self._unknown
        if error.verify_code in _OUT_OF_DATE:
            return Message("fetch.certificate_date")
        if error.verify_code in _OTHER_NAME:
            return Message("fetch.certificate_name")
        return Message("fetch.certificate")

    def _verified_issuers(self, chain: list[x509.Certificate]) -> list[x509.Certificate]:
        """Those between the first and a trusted root, if there is a way."""
        store = crypto.X509Store()
        for trusted in self.context.get_ca_certs(binary_form=True):
            store.add_cert(crypto.load_certificate(crypto.FILETYPE_ASN1, trusted))
        if folder := ssl.get_default_verify_paths().capath:
            store.load_locations(None, folder)
        try:
            leaf, *others = map(crypto.X509.from_cryptography, chain)
            verified = crypto.X509StoreContext(store, leaf, others).get_verified_chain()
        except (crypto.X509StoreContextError, crypto.Error):
            return []
        return [each.to_cryptography() for each in verified[1:-1]]

    def _add(self, certificates: list[x509.Certificate]) -> None:
        packed = b"".join(each.public_bytes(Encoding.DER) for each in certificates)
        self.context.load_verify_locations(cadata=packed)


def _certificates(data: bytes) -> list[x509.Certificate]:
    """From any of the forms that authorities publish. Raises ValueError if it is none of them."""
    readers: list[Callable[[bytes], list[x509.Certificate]]] = [
        x509.load_pem_x509_certificates,
        lambda der: [x509.load_der_x509_certificate(der)],
        pkcs7.load_der_pkcs7_certificates,
        pkcs7.load_pem_pkcs7_certificates,
    ]
    for read in readers:
        # Their errors share no base class, and they warn of flaws in well-known roots.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            return read(data)
    raise ValueError("no certificate")


def _issuer_urls(certificate: x509.Certificate) -> list[str]:
    try:
        places = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess)
    except Exception:  # It has none, or is malformed in one of many ways.
        return []
    return [
        place.access_location.value
        for place in places.value
        if place.access_method == AuthorityInformationAccessOID.CA_ISSUERS
        and isinstance(place.access_location, x509.UniformResourceIdentifier)
        and place.access_location.value.startswith("http")
    ]
