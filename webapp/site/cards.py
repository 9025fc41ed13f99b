"""Records as the cards and rows of a list."""

from html import escape
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote_plus

from markupsafe import Markup

from index.choices import variant_key, variant_of
from index.record import Record
from index.search.result import Hit, Marked
from tussah_core.topic.categories import CATEGORY
from webapp.site.context import SiteContext
from webapp.site.prices import Quote
from webapp.site.variants import option_words

MAX_TAGS = 4
MAX_TAG_LENGTH = 30


class ResultCard(NamedTuple):
    record: Record
    href: str
    name: str
    snippet: str
    image: str | None
    quote: Quote
    tags: list[str]
    seen: str
    options: str  # Those of the variant whose price it shows.
    tax: str
    seller: str
    tick: str


def web_link(url: str | None) -> str | None:
    """Whatever reached the catalog, a page links to http and https only."""
    return url if url and url.startswith(("http://", "https://")) else None


def name_of(record: Record) -> str:
    return record.name or record.url or record.id


def tick_of(record: Record) -> str:
    """What names a record, and the variant that it is shown as, in a comparison's address."""
    key = variant_key(record)
    return f"{record.id}~{key}" if key else record.id


def card(
    site: SiteContext, record: Record, href: str = "", name: str = "", snippet: str = ""
) -> ResultCard:
    variant = variant_of(record)
    return ResultCard(
        record,
        href or site.item_url(record, variant_key(record)),
        name or name_of(record),
        snippet,
        web_link(record.image),
        site.prices.quote(record),
        _tags(site, record),
        site.day(record.last_seen) if record.last_seen else "",
        option_words(site, variant) if variant else "",
        site.tax(record),
        site.seller(record),
        tick_of(record),
    )


def hit_cards(site: SiteContext, hits: list[Hit], query: str, first: int) -> list[ResultCard]:
    """`first` is the first hit's position. A click on a hit counts for the query."""
    go = f"{site.url}go?q={quote_plus(query)}"
    return [
        card(
            site,
            hit.record,
            f"{go}&n={position}&{_address(hit.record)}" if query else "",
            _marked(hit.name),
            _marked(_after(hit.record.name, hit.snippet)),
        )
        for position, hit in enumerate(hits, first)
    ]


def _address(record: Record) -> str:
    key = variant_key(record)
    return f"id={quote_plus(record.id)}" + (f"&v={key}" if key else "")


def _after(name: str, snippet: Marked) -> Marked:
    """A page's text often opens with the name, which the card has just shown."""
    if not snippet.text.startswith(f"{name} "):
        return snippet
    cut = len(name) + 1
    spans = [(start - cut, end - cut) for start, end in snippet.spans if start >= cut]
    return Marked(snippet.text[cut:], spans)


def _marked(text: Marked) -> str:
    if not text.spans:
        return text.text
    pieces = [f"<mark>{escape(s)}</mark>" if match else escape(s) for s, match in text.pieces()]
    return Markup("".join(pieces))


def _tags(site: SiteContext, record: Record) -> list[str]:
    """The key specs: the topic's fields, measures first since a name says them least clearly."""
    known, fields, values = site.topic.fields, site.fields(record), site.collection.field_values
    said = values.found.keys() & {CATEGORY}  # The name says as much.
    if variant := variant_of(record):
        said.update(values.of_options(variant), values.found_in_options(variant.options.items()))
    names = [name for name in fields if name in known and name not in said]
    names.sort(key=lambda name: (name in values.found, not known[name].unit))
    # A shop's own brand, or a category that is an ingredient too, is said once.
    distinct = {site.seller(record).casefold(): ""}
    for name in filter(fields.get, names):
        tag = site.value_title(name, fields[name][0])
        # A label that Tussah knows has a title in both languages. "Low" needs its "Caffeine".
        is_unclear = name in values.found and "|" not in known[name].title
        tag = f"{site.field_title(name)} {tag}" if is_unclear else tag
        distinct.setdefault(tag.casefold(), tag)
    tags = list(filter(None, distinct.values()))
    if not tags and record.specs:
        tags = [" ".join(site.spec(*spec)) for spec in islice(record.specs.items(), MAX_TAGS)]
    return [tag for tag in tags if len(tag) <= MAX_TAG_LENGTH][:MAX_TAGS]
