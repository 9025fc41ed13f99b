import pytest

from crawler.extract.extractor import Extractor
from crawler.page.reading import read_page
from index.fields import fill_fields
from tussah_core.topic.schema import Topic

SILK = Topic(
    keywords={"真丝": 1},
    exclude=["丝绸之路"],
    synonyms=[["素绉缎", "charmeuse"], ["杭州", "Hangzhou"]],
    fields={
        "material": {
            "labels": ["材质", "成分"],
            "values": {"真丝": ["silk", "丝绸"], "仿真丝": [], "棉": ["cotton"]},
        },
        "weave": {"values": {"素绉缎": [], "双绉": ["crêpe de chine"]}},
        "momme": {"labels": ["姆米"], "unit": "momme", "unit_names": ["姆米", "mm", "m/m"]},
        "width": {"labels": ["门幅", "幅宽", "wide"], "unit": "cm"},
        "origin": {"labels": ["产地"]},
    },
)


@pytest.fixture
def silk():
    return SILK


@pytest.fixture
def extract_page():
    def run(page, topic=SILK):
        extractor = Extractor(topic)
        extraction = extractor.extract(page)
        for record in extraction.records:
            fill_fields(extractor.filler, record)
        return extraction

    return run


@pytest.fixture
def extract(extract_page):
    def run(body, title="真丝素绉缎面料", head="", url="https://shop.example/a/1", topic=SILK):
        html = f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
        return extract_page(read_page(url, html.encode(), "text/html"), topic)

    return run
