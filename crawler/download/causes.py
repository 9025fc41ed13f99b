"""Says why a request failed. Never in the error's own text, which may quote a proxy's password."""

import aiohttp
from python_socks import ProxyError
from yarl import URL

from tussah_core.messages import Message

NETWORK_ERRORS = (aiohttp.ClientError, OSError, ValueError, ProxyError)

# SOCKS5's replies for a site that it cannot reach, and SOCKS4's.
_SOCKS_UNREACHED = (1, 2, 3, 4, 5, 6, 0x5B)


def proxy_name(proxy: URL) -> str:
    return str(proxy.origin())


def cause_of(error: Exception, proxy: URL | None) -> Message:
    where = proxy_name(proxy) if proxy else ""
    match error:
        case aiohttp.ClientProxyConnectionError():
            return Message("fetch.proxy_down", proxy=where)
        case aiohttp.ClientConnectorDNSError() if proxy:  # Only its name is looked up.
            return Message("fetch.proxy_down", proxy=where)
        case aiohttp.ClientHttpProxyError() if error.status not in (401, 407):
            return Message("fetch.proxy_refused", proxy=where)
        case ProxyError() if error.error_code in _SOCKS_UNREACHED:
            return Message("fetch.proxy_refused", proxy=where)
        case aiohttp.ClientHttpProxyError() | ProxyError():
            return Message("fetch.proxy_login", proxy=where)
        case aiohttp.ClientSSLError():
            return Message("fetch.tls")
        case aiohttp.ClientConnectorDNSError():
            return Message("fetch.no_such_host")
        case aiohttp.ClientConnectorError():
            return Message("fetch.no_connection")
        case aiohttp.ClientResponseError():
            return Message("fetch.garbled")
    return Message("fetch.cut_off")
