from contextlib import ExitStack, closing

import pytest

from tests.scale import servers
from tests.scale.backends import SHARDS
from tests.scale.gateway import Gateway
from tests.search.conftest import Shop


@pytest.fixture(scope="session")
def postgres_server():
    with servers.postgres() as server:
        yield server.wait()


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    with servers.database(postgres_server) as url:
        yield url


@pytest.fixture(scope="session")
def opensearch_url():
    with servers.opensearch() as server:
        yield server.wait()


@pytest.fixture
def cluster(opensearch_url, monkeypatch):
    """Switches OpenSearch on, with no index in it."""
    servers.drop_indexes(opensearch_url)
    monkeypatch.setenv("TUSSAH_OPENSEARCH_URL", opensearch_url)
    monkeypatch.setenv("TUSSAH_OPENSEARCH_SHARDS", SHARDS)
    return opensearch_url


@pytest.fixture
def gateway(cluster, monkeypatch):
    with closing(Gateway(cluster)) as gateway:
        monkeypatch.setenv("TUSSAH_OPENSEARCH_URL", f"http://{gateway.address}")
        yield gateway


@pytest.fixture
def open_shop(home):
    """Opens the topic `shop` with the settings of that moment, in `home` or another."""
    with ExitStack() as stack:

        def open_shop(where=home):
            (where.root / "topics").mkdir(parents=True, exist_ok=True)
            shop = Shop(where)
            stack.callback(shop.collection.close)
            return shop

        yield open_shop
