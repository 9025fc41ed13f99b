import pytest

from tests.scale import servers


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
