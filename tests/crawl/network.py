"""Names, certificates and proxies for loopback sites. Nothing here connects to anything else."""

import asyncio
import datetime
import select
import socket
import ssl
import threading
from base64 import b64encode
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

from aiohttp.abc import AbstractResolver
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from scrapy import Request

from crawler.download.client import Client
from crawler.download.redirects import follow
from tussah_core.topic.schema import Topic
from tussah_core.urls import clean_url

PEM, DER = serialization.Encoding.PEM, serialization.Encoding.DER


class Stub(AbstractResolver):
    """Gives a name its addresses in `names`, and any other `addresses`."""

    def __init__(self, *addresses, names=None):
        self.addresses, self.names = addresses, names or {}

    async def resolve(self, host, port=0, family=socket.AF_INET):
        if not (addresses := self.names.get(host, self.addresses)):
            raise socket.gaierror(socket.EAI_NONAME, "No such name")
        common = {"hostname": host, "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}
        return [common | {"host": address} for address in addresses]

    async def close(self):
        pass


def topic(**settings):
    return Topic(keywords={"silk": 1}, **settings)


def get(topic, *urls, resolver=None, headers=None, **limits):
    """The last of the pages, all fetched by one client. Every name is loopback's."""

    async def go():
        client = Client(topic, resolver=resolver or Stub("127.0.0.1"), **limits)
        try:
            requests = [Request(clean_url(url), headers=headers) for url in urls]
            return [await follow(client.download, request) for request in requests][-1]
        finally:
            await client.close()

    return asyncio.run(go())


class Certificate:
    """An authority's, unless it is for `hosts`. Without an issuer it signs itself."""

    def __init__(self, name, issuer=None, *, hosts=(), issuer_at=None, days=1, key=None):
        self.key = key or ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        issuer, now = issuer or self, datetime.datetime.now(datetime.UTC)
        dates = (now + datetime.timedelta(each) for each in (-9, days))
        builder = x509.CertificateBuilder(
            issuer.name, self.name, self.key.public_key(), x509.random_serial_number(), *dates
        ).add_extension(x509.BasicConstraints(not hosts, None), True)
        if hosts:
            names = x509.SubjectAlternativeName(map(x509.DNSName, hosts))
            builder = builder.add_extension(names, False)
        if issuer_at:
            method = x509.oid.AuthorityInformationAccessOID.CA_ISSUERS
            place = x509.AccessDescription(method, x509.UniformResourceIdentifier(issuer_at))
            builder = builder.add_extension(x509.AuthorityInformationAccess([place]), False)
        self.signed = builder.sign(issuer.key, hashes.SHA256())
        self.pem, self.der = self.signed.public_bytes(PEM), self.signed.public_bytes(DER)

    def server(self, folder, *also_sent):
        form = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        chain = b"".join(each.pem for each in (self, *also_sent))
        (path := folder / "server.pem").write_bytes(chain + self.key.private_bytes(PEM, *form))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(path)
        return context


class Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Proxy(Server):
    """Speaks HTTP and SOCKS5. It connects only to the sites in `routes`, by "name:port"."""

    def __init__(self, routes, login=None):
        self.routes, self.login, self.asked = routes, login, []
        super().__init__(_ProxyHandler)


class _ProxyHandler(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        with suppress(OSError):
            first = self.rfile.read(1)
            self._socks() if first == b"\5" else self._http(first)

    def _counted(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def _socks(self):
        self._counted()
        self.wfile.write(b"\5\2" if self.server.login else b"\5\0")
        if self.server.login:
            if not self.rfile.read(1):
                return None
            if b":".join((self._counted(), self._counted())) != self.server.login.encode():
                return self.wfile.write(b"\1\1")
            self.wfile.write(b"\1\0")
        by_name = self.rfile.read(4)[3] == 3
        host = self._counted().decode() if by_name else socket.inet_ntoa(self.rfile.read(4))
        replies = (b"\5%c\0\1" % code + bytes(6) for code in (0, 4))
        self._relay(f"{host}:{int.from_bytes(self.rfile.read(2))}", *replies)

    def _http(self, head):
        while not head.endswith(b"\r\n\r\n"):
            if not (line := self.rfile.readline()):
                return None
            head += line
        if self.server.login and b64encode(self.server.login.encode()) not in head:
            return self.wfile.write(b"HTTP/1.0 407 Who?\r\n\r\n")
        method, target, failed = *head.decode().split()[:2], b"HTTP/1.0 502 No\r\n\r\n"
        if method == "CONNECT":
            return self._relay(target, b"HTTP/1.0 200 OK\r\n\r\n", failed)
        url = urlsplit(target)
        head = head.replace(f"http://{url.netloc}".encode(), b"", 1)[:-2]
        request = head + b"Connection: close\r\n\r\n"
        self._relay(f"{url.hostname}:{url.port or 80}", b"", failed, request)

    def _relay(self, target, connected, failed, request=b""):
        self.server.asked.append(target)
        if not (site := self.server.routes.get(target)):
            return self.wfile.write(failed)
        with socket.create_connection(("127.0.0.1", site.port)) as far:
            self.wfile.write(connected)
            far.sendall(request)
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
