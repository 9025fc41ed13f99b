"""Keeps requests away from addresses that are not public."""

import asyncio
import socket
from collections.abc import Container
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from aiohttp.abc import AbstractResolver, ResolveResult

from crawler.download.errors import Refused

# IPv6 ranges whose last 32 bits are an IPv4 address that a gateway will connect to.
_CARRY_IPV4 = (IPv6Network("64:ff9b::/96"), IPv6Network("::/96"), IPv6Network("::ffff:0:0/96"))
_LOCAL_ENDINGS = frozenset(
    "arpa corp home internal intranet lan local localdomain localhost private svc".split()
)
# Fake-IP DNS answers every name from here, and a proxy then takes the connection to the real site.
_FAKE_IPS = IPv4Network("198.18.0.0/15")
_PUBLIC_NAME = "example.com"  # It is looked up, and never connected to.
_LOOK_UP_SECONDS = 5


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRY_IPV4):
            return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
        if address.sixtofour or address.is_site_local:
            return False
    return address.is_global and not address.is_multicast


def is_private_host(host: str) -> bool:
    """By its spelling alone: an address that is not public, or a name for a local network."""
    host = host.rstrip(".")
    try:
        return not is_public(ip_address(host))
    except ValueError:
        _, dot, ending = host.rpartition(".")
        return not (dot and ending[:1].isalpha()) or ending in _LOCAL_ENDINGS


class PublicResolver(AbstractResolver):
    """Gives the connection only public addresses, so the one checked is the one used."""

    def __init__(self, resolver: AbstractResolver, exempt: Container[tuple[str, int]]) -> None:
        self._resolver = resolver
        self._exempt = exempt
        self._fit_for_proxy: set[str] = set()

    async def check(self, host: str, port: int, *, proxied: bool) -> None:
        """For what `resolve` does not see: IP addresses, and names that are resolved elsewhere."""
        if (host, port) in self._exempt:
            return
        if is_private_host(host):
            raise _refusal(host, port)
        if proxied and host not in self._fit_for_proxy:
            found = await self._look_up(host)
            if any(map(_is_fake, found)):  # Its fake IPv6 address is from any unique local range.
                found = [
                    r for r in found if not (_is_fake(r) or r["host"].startswith(("fc", "fd")))
                ]
            if not all(map(_is_public, found)):
                raise _refusal(host, port)
            self._fit_for_proxy.add(host)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await self._resolver.resolve(host, port, family)
        if (host, port) in self._exempt:
            return found
        if public := list(filter(_is_public, found)):
            return public
        if not (fake := list(filter(_is_fake, found))):
            raise _refusal(host, port)
        # Some networks use the range for real machines. A site can aim its own name at those, but
        # only this machine's DNS can put a name there that is known to be public.
        if any(map(_is_fake, await self._look_up(_PUBLIC_NAME))):
            return fake
        raise Refused("fetch.fake_ip", host=host)

    async def _look_up(self, host: str) -> list[ResolveResult]:
        with suppress(OSError, UnicodeError):  # Behind a proxy, outside names often do not resolve.
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                return await self._resolver.resolve(host, 0, socket.AF_UNSPEC)
        return []

    async def close(self) -> None:
        await self._resolver.close()


def _is_public(result: ResolveResult) -> bool:
    return is_public(ip_address(result["host"]))


def _is_fake(result: ResolveResult) -> bool:
    return ip_address(result["host"]) in _FAKE_IPS


def _refusal(host: str, port: int) -> Refused:
    return Refused("fetch.private", host=f"{host}:{port}")
