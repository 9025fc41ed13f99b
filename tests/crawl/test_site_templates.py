"""A site's template, from the crawl that learns it to the records that it corrects."""

import signal
from io import BytesIO

import pytest
from sqlalchemy import delete
from warcio import StatusAndHeaders, WARCWriter

from crawler.store.templates import outdated_pages
from index.catalog.tables import observations
from tests.crawl.web import hub

pytestmark = pytest.mark.slow

OWN = """
ITEM_PIPELINES = {"own.Log": 300}

class Log:
    def process_item(self, item):
        with open("items.log", "a") as log:
            print(item["name"].split()[-1], file=log)
        return item | {"brand": "Ours"}
"""

DYING = """
import os, signal

ITEM_PIPELINES = {"own.Die": 300}

class Die:
    def process_item(self, item):
        if item["name"].endswith("odd") and os.path.exists("die"):
            os.remove("die")
            os.kill(os.getpid(), signal.SIGKILL)
        return item
"""


def page(name, price, more=""):
    return (
        f"<title>Silk fabric {name}</title><h1>Silk fabric {name}</h1>{more}"
        f"<div class=cost>${price}.00</div><button>Add to cart</button><p>Pure mulberry silk.</p>"
    )


ODD = page("odd", 50, "<p class=note>Cord price: $4.00</p>")
USUAL = {f"/{name}": page(name, 30 + n) for n, name in enumerate("abcdefg")}


def test_only_the_page_that_changes_is_read_again_and_through_the_pipelines(project):
    site = project.site({"/odd": ODD, "/all": hub(*USUAL)} | USUAL)
    project.set(seeds=[f"{site.url}/odd"])
    project.extend(OWN)
    project.crawl()
    assert project.records()["odd"].price == 4

    project.crawl("-a", f"seeds={site.url}/all")
    odd = project.records()["odd"]
    assert (odd.price, odd.brand) == (50, "Ours")
    assert sorted((project.home.root / "items.log").read_text().split()) == [
        *"abcdefg",
        "odd",
        "odd",
    ]

    with project.database() as database:
        assert not outdated_pages(database)
        with database.write() as connection:
            connection.execute(delete(observations))
    project.run("tussah", "reprocess", "trial")
    assert project.records()["odd"].price == 50


def test_a_crawl_killed_as_it_applies_a_template_is_finished_by_the_next(project):
    site = project.site({"/odd": ODD, "/all": hub(*USUAL)} | USUAL)
    project.set(seeds=[f"{site.url}/odd"])
    project.extend(DYING)
    project.crawl()
    (project.home.root / "die").touch()
    project.crawl("-a", f"seeds={site.url}/all", code=-signal.SIGKILL)
    assert project.records()["odd"].price == 4

    project.crawl()
    assert (project.records()["odd"].price, project.products()) == (50, {*"abcdefg", "odd"})


def test_an_archive_teaches_its_own_template(project):
    with (project.home.root / "shop.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for path, body in ({"/odd": ODD} | USUAL).items():
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            url, payload = f"https://shop.example{path}", BytesIO(body.encode())
            record = writer.create_warc_record(
                url, "response", payload, len(body), http_headers=headers
            )
            writer.write_record(record)
    project.run("tussah", "import", "trial", "shop.warc")
    assert project.records()["odd"].price == 50
