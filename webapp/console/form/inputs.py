"""What the forms ask, in an editor's words."""

from flask_babel import lazy_gettext as _

from webapp.console.form.controls import Input
from webapp.console.form.kinds import (
    Addresses,
    Amounts,
    AnyOf,
    Choices,
    Groups,
    KeywordLines,
    Lines,
    Number,
    OneOf,
    Prose,
    Proxy,
    SingleLine,
    Specs,
    Switch,
    Words,
)

NAME = Input(
    ("name",),
    SingleLine(),
    _("Short name"),
    _("For the address of the site. If empty, it is made from the keywords."),
    "tea",
)
_BILINGUAL = _("To give it in Chinese and English, put a bar between the two.")
_FILE_TYPES = {
    "html": _("Web pages"),
    "pdf": "PDF",
    "docx": "Word",
    "pptx": "PowerPoint",
    "xlsx": "Excel",
}

SECTIONS = {
    "basics": [
        Input(
            ("keywords",),
            KeywordLines(usual=1),
            _("Keywords"),
            _(
                "What the topic is about, in every language that its pages use. One to a line. "
                "To make a word count for more, add a colon and a number."
            ),
            "茶叶: 3\n绿茶\ngreen tea",
        ),
        Input(
            ("seeds",),
            Addresses(),
            _("Starting pages (seeds)"),
            _("A shop’s address is enough. For several, put one on each line."),
            "https://shop.example/tea/",
        ),
        Input(("title",), SingleLine(), _("Title"), _BILINGUAL, "茶叶 | Tea"),
    ],
    "words": [
        Input(
            ("synonyms",),
            Groups(),
            _("Synonyms"),
            _("Words that mean the same go on one line. A search for one finds the others."),
            "绿茶, green tea\n普洱, pu-erh, puer",
        ),
        Input(
            ("exclude",),
            Lines(),
            _("Words to exclude"),
            _("Look-alikes that count against a page, one to a line."),
            "茶几\ntea tree oil",
        ),
        Input(
            ("dictionary",),
            Lines(),
            _("Dictionary"),
            _("Chinese trade words that must not be cut in two, one to a line."),
            "明前茶",
        ),
    ],
    "scope": [
        Input(
            ("scope", "allow"),
            Addresses(),
            _("Stay within"),
            _("Sites or parts of sites, one to a line. If empty, the crawl may go to any site."),
            "shop.example\nmarket.example/tea",
        ),
        Input(
            ("scope", "deny"),
            Addresses(),
            _("Never visit"),
            _("Sites or parts of addresses, one to a line. A * stands for any text."),
            "forum.example\n*/cart",
        ),
        Input(("scope", "types"), AnyOf(_FILE_TYPES), _("What to read")),
    ],
    "prices": [
        Input(
            ("prices", "currency"),
            SingleLine(),
            _("Compare prices in"),
            _("If empty, the commonest currency."),
            "CNY",
        ),
        Input(
            ("prices", "unit"),
            SingleLine(),
            _("Compare prices per"),
            _("If empty, the commonest unit."),
            "kg",
        ),
        Input(
            ("prices", "rates"),
            Amounts(),
            _("Exchange rates"),
            _("What one of each other currency is worth in yours, one to a line."),
            "USD: 7.1\nEUR: 7.8",
        ),
        Input(
            ("prices", "units"),
            Amounts(),
            _("Other units"),
            _("How many of your unit each holds. Standard measures need no line."),
            "box: 12",
        ),
    ],
    "crawl": [
        Input(("crawl", "max_pages"), Number(), _("Pages in one crawl")),
        Input(("crawl", "delay"), Number(), _("Seconds between requests to one site")),
        Input(
            ("crawl", "every_hours"),
            Number(),
            _("Hours between automatic crawls"),
            _("Prices are checked and new products found this often."),
        ),
        Input(
            ("crawl", "contact"),
            SingleLine(),
            _("Contact for site owners"),
            _("An email or web address that the crawled sites will see."),
        ),
        Input(
            ("crawl", "proxy"),
            Proxy(),
            _("Proxy"),
            _("Only if the sites cannot be reached from this server’s network."),
            "http://127.0.0.1:7890",
        ),
    ],
    "sources": [
        Input(
            ("sources", "sitemaps"),
            Addresses(),
            _("Sitemaps"),
            example="https://shop.example/sitemap.xml",
        ),
        Input(
            ("sources", "feeds"),
            Addresses(),
            _("RSS or Atom feeds"),
            example="https://news.example/feed",
        ),
        Input(
            ("sources", "engines"),
            Addresses(),
            _("Search engines"),
            _("The address of a page of results, with {query} in place of the words."),
            "https://search.example/?q={query}",
        ),
        Input(
            ("sources", "forms"),
            Addresses(),
            _("Pages with a search box"),
            _("The crawl types the keywords into the box."),
            "https://shop.example/",
        ),
        Input(("examples", "on_topic"), Addresses(), _("Examples of pages that belong")),
        Input(("examples", "off_topic"), Addresses(), _("Examples of pages that do not")),
    ],
    "log": [
        Input(("search", "log"), Switch(), _("Keep a log of searches and clicks")),
        Input(("search", "log_days"), Number(), _("Days to keep it")),
    ],
}

FIELD = [
    Input(("title",), SingleLine(), _("Title"), _BILINGUAL, "产地 | Origin"),
    Input(
        ("labels",),
        Words(),
        _("What shops call it"),
        _("The labels in their specifications, with commas between."),
        "产地, 原产地, origin, made in",
    ),
    Input(
        ("values",),
        Choices(),
        _("Choices"),
        _("Optional. One to a line, then a colon and other words that mean the same."),
        "云南: Yunnan\n福建: Fujian, 闽",
    ),
    Input(("unit",), SingleLine(), _("Unit"), _("Only for a number, such as cm or g.")),
    Input(("unit_names",), Words(), _("Other ways to write the unit"), _("With commas between.")),
    Input(("facet",), Switch(), _("Offer it as a filter on the site")),
]
REMOVE_FIELD = Input(("remove",), Switch(), _("Remove this field"))

HOST = Input(("host",), SingleLine(), _("Site"), example="shop.example")
JAVASCRIPT = Input(("javascript",), Switch(), _("Its pages need a browser (JavaScript)"))
REMOVE_SITE = Input(("remove",), Switch(), _("Remove all of this site’s settings"))

_KINDS = {"product": _("Product"), "article": _("Article")}
_STOCK = {"": _("Not stated"), "InStock": _("In stock"), "OutOfStock": _("Out of stock")}
# A topic's own fields go before the last two.
RECORD = [
    Input(("name",), SingleLine(), _("Name")),
    Input(("kind",), OneOf(_KINDS), _("Kind")),
    Input(("price",), Number(), _("Price")),
    Input(("price_max",), Number(), _("Top of the price range")),
    Input(("currency",), SingleLine(), _("Currency")),
    Input(("unit",), SingleLine(), _("Unit")),
    Input(("min_order",), Number(), _("Minimum order")),
    Input(("availability",), OneOf(_STOCK), _("Availability")),
    Input(("brand",), SingleLine(), _("Brand")),
    Input(("sku",), SingleLine(), _("Item number")),
    Input(("image",), SingleLine(), _("Picture")),
    Input(("specs",), Specs(), _("Specifications"), _("One to a line, as “label: value”.")),
    Input(("text",), Prose(), _("Description")),
]
RECORD_LABELS = {each.setting[0]: each.label for each in RECORD}
