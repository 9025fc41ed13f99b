from contextlib import closing

import pytest
from jinja2 import FileSystemBytecodeCache
from werkzeug.security import generate_password_hash

from tests.console.editor import PASSWORD, Editor
from tests.crawl.web import Site
from tests.site.browser import browser, open_page  # noqa: F401
from webapp.app import create_app


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture
def app(home, compiled_templates):
    """With a password whose hash is quick to check."""
    app = create_app(home)
    app.testing = True
    app.jinja_env.bytecode_cache = compiled_templates
    quick = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")
    (home.root / "data" / "password.hash").write_text(quick)
    with closing(app.extensions["collections"]):
        yield app


@pytest.fixture
def editor(app):
    editor = Editor(app)
    editor.sign_in()
    return editor


@pytest.fixture
def site():
    with closing(Site()) as site:
        yield site
