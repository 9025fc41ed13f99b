import subprocess
import sys

from playwright.sync_api import expect

from crawler.sample.server import serve_sample
from tests.site.browser import live_server
from tussah.commands.init import EXAMPLES
from webapp.app import create_app


def test_a_crawl_of_the_sample_web_is_a_shop_with_pictures_and_says_so(home, open_page):
    shipped = (EXAMPLES / "silk.yaml").read_text(encoding="utf-8")
    file = home.root / "topics" / "silk.yaml"
    file.write_text(shipped, encoding="utf-8")
    crawl = [sys.executable, "-m", "scrapy", "crawl", "silk"]
    subprocess.run(crawl, check=True, capture_output=True, timeout=300)
    app = create_app(home)
    with serve_sample(), live_server(app) as site:
        page = open_page()
        for query in ("真丝", "silk"):
            page.goto(f"{site}/silk/?q={query}&f.kind=product")
            expect(page.locator(".price b").first).to_be_visible()
            assert page.locator(".hit img").first.evaluate("image => image.naturalWidth") > 0
        expect(page.get_by_text("Sample data")).to_be_visible()
        page.locator(".hit h2 a").first.click()
        name = page.locator(".item h1").text_content()
        page.get_by_role("link", name="View at the seller").click()
        expect(page.locator("body")).to_contain_text(name)

        real = shipped.replace("  - sample", "  - https://shop.example/")
        file.write_text(real, encoding="utf-8")
        page.goto(f"{site}/silk/")
    app.extensions["collections"].close()
    assert "Sample data" not in page.content()
