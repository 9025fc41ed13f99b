"""What a site's pages teach about each other."""

import json

from crawler.extract.extractor import Extractor
from crawler.extract.template import TemplateChooser
from crawler.page.reading import read_page
from crawler.template.learning import Template, learn
from crawler.template.observation import FieldChoice, HashedCandidate, dump, load
from tussah_core.topic.schema import Topic

EXTRACTOR = Extractor(Topic(keywords={}))
NONE = Template()


def read(body, template=NONE, stated=None):
    """The page's price, and its observation as it is stored."""
    data = json.dumps({"@type": "Product", "name": "Silk twill", "offers": {"price": stated}})
    head = f"<script type=application/ld+json>{data}</script>" if stated else ""
    html = f"<title>Silk twill</title>{head}<h1>Silk twill</h1>{body}<button>Add to cart</button>"
    chooser = TemplateChooser(template)
    page = read_page("https://shop.example/product/1", html.encode(), "text/html")
    return EXTRACTOR.extract(page, chooser).records[0].price, load(dump(chooser.observation))


def taught(body, prices=range(30, 36), marked=False):
    """Observations of pages that differ in their price."""
    return [read(body.format(n), stated=marked and n)[1] for n in prices]


USUAL = "<div class=cost>${}.00</div>"
ODD = "<p class=note>Cord price: $4.00</p>" + USUAL.format(50)


def test_the_usual_place_overrules_an_odd_page():
    alone, observation = read(ODD)
    template = learn(taught(USUAL))
    price, again = read(ODD, template)
    assert (alone, price) == (4, 50)
    assert template.would_change(observation) and not template.would_change(again)
    assert not any(map(template.would_change, taught(USUAL)))


def test_a_few_pages_teach_nothing():
    assert learn(taught(USUAL, [30, 31, 32])) == NONE


def test_markup_labels_a_place_that_would_lose():
    body = "<p class=a>Price: $99.00</p><p class=b>${}.00</p>"
    page = body.format(50).replace("99", "98")
    assert read(page)[0] == 98
    assert read(page, learn(taught(body, marked=True)))[0] == 50


def test_the_usual_place_does_not_overrule_markup():
    template = learn(taught("<p>Whole roll ${}.00</p>", marked=True))
    assert template.usual
    assert read("<p>Whole roll $70.00</p>", template, stated=60)[0] == 60


def test_a_sale_price_beats_the_usual_place():
    template = learn(taught("<p class=regular-price>${}.00</p>"))
    assert template.usual
    assert read("<p class=regular-price>$50.00</p><p class=price>$40.00</p>", template)[0] == 40


def test_a_line_that_never_changes_is_no_evidence():
    banner = "<p>Parcels $6.00</p>"
    assert read(banner)[0] == 6
    assert read(banner, learn(taught(banner + "<p>Price: ${}.00</p>")))[0] is None


def test_a_permanent_sold_out_notice_is_no_evidence():
    def stock(number, template=NONE, head=""):
        html = (
            f"<title>Silk twill</title>{head}<h1>Silk twill</h1><p class=price>${number}.00</p>"
            "<p class=alert>Availability: Out of stock</p><button>Add to cart</button>"
        )
        chooser = TemplateChooser(template)
        page = read_page("https://shop.example/product/1", html.encode(), "text/html")
        return EXTRACTOR.extract(page, chooser).records[0].availability, chooser.observation

    offer = {"@type": "Product", "name": "Silk twill", "offers": {"availability": "InStock"}}
    markup = f"<script type=application/ld+json>{json.dumps(offer)}</script>"
    template = learn([stock(number, head=markup)[1] for number in range(30, 36)])
    assert (stock(50)[0], stock(50, template)[0]) == ("OutOfStock", "InStock")


def test_a_shop_may_have_one_price():
    assert read(USUAL.format(9), learn(taught(USUAL, [9] * 8)))[0] == 9


def test_a_redesign_ends_the_old_template():
    redesigned = "<p class=now>Price: ${}.00</p>" + USUAL.format(70)
    for marked in (False, True):
        old = taught(USUAL, range(30, 57), marked)
        assert read(redesigned.format(50), learn(old))[0] == 70
        assert read(redesigned.format(50), learn(taught(redesigned, [40, 41, 42]) + old))[0] == 50


def observed(field, *options):
    return {
        field: FieldChoice(
            [HashedCandidate(*option, False) for option in options], 0, options[0][0]
        )
    }


def test_a_heading_that_every_product_has_is_no_name():
    pages = [observed("name", (1, 5, 10, 11), (100 + n, 3, 20, 200 + n)) for n in range(6)]
    assert learn(pages).pick(pages[0]["name"].options, 0) == 1


def test_a_button_on_every_page_does_not_overrule_sold_out():
    button, notice = (1, 2, 10, 11), (2, 3, 20, 21)
    pages = [observed("availability", button)] * 9 + [observed("availability", notice, button)]
    assert not any(map(learn(pages).would_change, pages))
