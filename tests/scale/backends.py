"""A pytest plugin that moves any other tests onto the servers that its options name."""

import pytest

from tests.scale import servers

SHARDS = "3"


def pytest_addoption(parser):
    parser.addoption("--postgres", metavar="URL")
    parser.addoption("--opensearch", metavar="URL")


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc):
    if metafunc.config.option.opensearch and "engine_kind" in metafunc.fixturenames:
        metafunc.definition.add_marker(pytest.mark.parametrize("engine_kind", ["opensearch"]))


def on_servers(options):
    with pytest.MonkeyPatch.context() as patch:
        if options.opensearch:
            patch.setenv("TUSSAH_OPENSEARCH_URL", options.opensearch)
            patch.setenv("TUSSAH_OPENSEARCH_SHARDS", SHARDS)
        if options.postgres:
            with servers.database(options.postgres) as url:
                patch.setenv("TUSSAH_DATABASE_URL", url)
                yield
        else:
            yield


@pytest.fixture(scope="module", autouse=True)
def module_servers(pytestconfig):
    """For a home that a whole file shares."""
    yield from on_servers(pytestconfig.option)
    if pytestconfig.option.opensearch:
        servers.drop_indexes(pytestconfig.option.opensearch)


@pytest.fixture(autouse=True)
def own_servers(request):
    """A test with a home of its own has a database of its own."""
    if {"home", "project"}.isdisjoint(request.fixturenames):
        yield
    else:
        yield from on_servers(request.config.option)
