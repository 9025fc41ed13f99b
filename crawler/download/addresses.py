"""Keeps requests away from addresses that are not public."""

import socket
from collections.abc import Container
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp.abc import AbstractResolver, ResolveResult

from crawler.download.errors import Refused

# IPv6 ranges whose last 32 bits are an IPv4 address that a gateway will connect to.
_CARRY_IPV4 = (IPv6Network("64:ff9b::/96"), IPv6Network("::/96"), IPv6Network("::ffff:0:0/96"))


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRY_IPV4):
            return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
        if address.sixtofour or address.is_site_local:
            return False
    return address.is_global and not address.is_multicast


class PublicResolver(AbstractResolver):
    """Gives the connection only public addresses, so the one checked is the one used."""

    def __init__(self, resolver: AbstractResolver, exempt: Container[tuple[str, int]]) -> None:
        self._resolver = resolver
        self._exempt = exempt

    def check_literal(self, host: str, port: int) -> None:
        """A host written as an IP address is never resolved, so it needs a check of its own."""
        try:
            address = ip_address(host)
        except ValueError:
            return
        if (host, port) not in self._exempt and not is_public(address):
            raise _refusal(host, port)

    async def check_for_proxy(self, host: str, port: int) -> None:
        """A proxy resolves names itself, so one is refused if it is private as seen from here."""
        if (host, port) not in self._exempt:
            with suppress(OSError):  # Behind a proxy, outside names often do not resolve.
                found = await self._resolver.resolve(host, port, socket.AF_UNSPEC)
                if not all(is_public(ip_address(result["host"])) for result in found):
                    raise _refusal(host, port)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await self._resolver.resolve(host, port, family)
        if (host, port) in self._exempt:
            return found
        if public := [result for result in found if is_public(ip_address(result["host"]))]:
            return public
        raise _refusal(host, port)

    async def close(self) -> None:
        await self._resolver.close()


def _refusal(host: str, port: int) -> Refused:
    return Refused("fetch.private", host=f"{host}:{port}")
