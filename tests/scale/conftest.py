import os
import secrets

import psycopg
import pytest

from tests.scale import servers


@pytest.fixture(scope="session")
def postgres_server():
    with servers.postgres() as server:
        yield server.wait()


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(postgres_server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{postgres_server.rpartition('/')[0]}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def opensearch_url():
    # A server that is kept running spares a developer the slow start.
    if url := os.environ.get("TUSSAH_TEST_OPENSEARCH_URL"):
        yield url
        return
    with servers.opensearch() as server:
        yield server.wait()
