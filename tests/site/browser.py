"""A real browser and a live server, for the tests of the site and of the console.

Import the fixtures that you need into a conftest.py.
"""

import shutil
import threading
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

WIDTHS = {"desktop": {"width": 1280, "height": 900}, "phone": {"width": 375, "height": 740}}


@contextmanager
def live_server(app):
    """Serves an application on a free loopback port, and yields its address."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, args=(0.05,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
        server.server_close()


# Not for the whole session, since Playwright's event loop would be in other tests' way.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("No Chromium on PATH")
    with sync_playwright() as playwright:
        # As in a buyer's browser, Back must bring a page out of the cache with its scripts' state.
        cached = ["--disable-back-forward-cache"]
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
        yield playwright.chromium.launch(
            executable_path=path, args=offline, ignore_default_args=cached
        )


@pytest.fixture
def open_page(browser):
    """Opens a new page. A script's error or a breach of the security policy fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(width="desktop", locale="en-GB", javascript=True, **options):
        context = browser.new_context(
            viewport=WIDTHS[width], locale=locale, java_script_enabled=javascript, **options
        )
        contexts.append(context)
        context.set_default_timeout(20_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def assert_accessible(page):
    """axe-core finds nothing serious, and the page does not scroll sideways."""
    # Preloading fetches style sheets in a way that the security policy forbids.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    serious = [
        (violation["id"], [node["html"] for node in violation["nodes"][:3]])
        for violation in found.response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert serious == [], (page.url, serious)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
