"""Takes the network away from the tests, and from every Python process that they start.

So a test of the address rule reaches nothing but loopback even if that rule is broken.
"""

import errno
import socket

LOOPBACK = ("127.0.0.1", "::1", "localhost")


def _look_up(host, port, family=0, type=0, proto=0, flags=0, real=socket.getaddrinfo):
    if host not in LOOPBACK:
        flags |= socket.AI_NUMERICHOST  # A name then fails, and no query is sent.
    return real(host, port, family, type, proto, flags)


def _to_loopback_only(real):
    def connect(self, address):
        if isinstance(address, tuple) and address[0] not in LOOPBACK:
            raise OSError(errno.ENETUNREACH, f"Tests do not connect to {address[0]}")
        return real(self, address)

    return connect


socket.getaddrinfo = _look_up
socket.socket.connect = _to_loopback_only(socket.socket.connect)
socket.socket.connect_ex = _to_loopback_only(socket.socket.connect_ex)
