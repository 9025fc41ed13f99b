"""The tests have no network. Stand-ins are asked here, so nothing is sent if that is broken."""

import socket
import subprocess
import sys

import pytest

from tests.offline.sitecustomize import _look_up, _to_loopback_only


def test_only_loopback_is_looked_up_or_connected_to():
    for host, flags in (("shop.example", socket.AI_NUMERICHOST), ("localhost", 0)):
        assert _look_up(host, 80, real=lambda *arguments: arguments[-1]) == flags
    connect = _to_loopback_only(lambda *_: "connected")
    assert connect(None, ("127.0.0.1", 80)) == "connected"
    with pytest.raises(OSError, match="do not connect"):
        connect(None, ("192.0.2.1", 80))


def test_it_holds_in_child_processes_too():
    code = "import socket; print(socket.getaddrinfo.__module__, socket.socket.connect.__module__)"
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert said.split() == ["sitecustomize"] * 2
    assert socket.getaddrinfo is _look_up
