from contextlib import closing

import pytest

from tests.crawl.web import Project


@pytest.fixture
def project(tmp_path):
    with closing(Project(tmp_path)) as project:
        yield project


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """For a file whose tests all look at one crawl."""
    with closing(Project(tmp_path_factory.mktemp("home"))) as project:
        yield project
