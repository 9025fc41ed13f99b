import pytest

from crawler.extract import Extractor
from crawler.page.reading import read_page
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
def extract():
    def run(body, title="真丝素绉缎面料", head="", url="https://shop.example/a/1", topic=SILK):
        html = f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
        return Extractor(topic).extract(read_page(url, html.encode(), "text/html"))

    return run
