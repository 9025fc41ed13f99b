"""The listening sockets. Each worker has its own, and Linux deals connections out among them."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tussah_core.errors import TussahError, os_cause

BACKLOG = 1024
PATIENCE_SECONDS = 30  # With a client that neither sends nor reads.
_UNSENT_BYTES = 1 << 16


class Port:
    """Made before the workers are forked, and opened after, for all of them at once."""

    def __init__(self, host: str, number: int, workers: int) -> None:
        self._host, self._number = host, number
        name = None if host == "*" else host.strip("[]")
        with self._explaining():
            found = socket.getaddrinfo(name, 0, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
            self._addresses = list(dict.fromkeys((each[0], each[4]) for each in found))
            self.sockets = [
                [_new_socket(family, shared=workers > 1) for family, _ in self._addresses]
                for _ in range(workers)
            ]

    def open(self) -> str:
        """Returns the address for a browser on this computer."""
        with self._explaining():
            for place, (family, (address, _, *scope)) in enumerate(self._addresses):
                # Shared sockets would also share the port with another server.
                with _new_socket(family, shared=False) as probe:
                    probe.bind((address, self._number, *scope))
                    self._number = probe.getsockname()[1]
                for sockets in self.sockets:
                    sockets[place].bind((address, self._number, *scope))
                    sockets[place].listen(BACKLOG)
        host = self._host.strip("[]")
        host = {"0.0.0.0": "127.0.0.1", "*": "127.0.0.1", "::": "::1"}.get(host, host)
        return f"http://[{host}]:{self._number}" if ":" in host else f"http://{host}:{self._number}"

    def close(self) -> None:
        for sockets in self.sockets:
            for each in sockets:
                each.close()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            cause = os_cause(error) if isinstance(error, OSError) else str(error)
            raise TussahError(
                "process.cannot_listen", host=self._host, port=self._number, cause=cause
            ) from error


def _new_socket(family: socket.AddressFamily, *, shared: bool) -> socket.socket:
    made = socket.socket(family)
    made.setblocking(False)
    made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    if sys.platform == "linux":  # Connections inherit these.
        # With megabytes in the system's buffer, a slow reader would seem to have stopped.
        made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
        # granian would keep the connection of one that has stopped for ever.
        made.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(2000 * PATIENCE_SECONDS))
    if os.name == "posix":  # On Windows this would share a port that is in use.
        made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
    if shared:
        made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)
    if family == socket.AF_INET6:
        made.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, True)
    return made
