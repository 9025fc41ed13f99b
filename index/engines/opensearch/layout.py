"""An index's settings and mappings, and a document as OpenSearch stores it."""

from collections.abc import Iterable
from functools import lru_cache

from xxhash import xxh3_64_hexdigest

from index.engines.opensearch.client import Json
from index.engines.protocol import PRICE_BASIS, TIER, WORD, Document, Row

# Raise this when the layout changes, and every index is rebuilt.
FORMAT = 3
# The most hits that one request may ask for.
WINDOW = 10_000
# Two documents that are not records: what the index holds, and whose turn it is to write.
STATE, TURN = "state", "turn"
# A document's rows are nested in it. It also has their values itself, and its price if it has one
# row, so that an index without variants is searched without a join.
ROWS = "rows"

_DELIMITER = "^"
# The tokenizer cuts at 255 UTF-16 units, and a keyword may have 32,766 bytes.
_LONGEST_TERM = 120
_LONGEST_VALUE = 8000


def definition(shards: int) -> Json:
    def column(kind: str) -> Json:
        return {"type": kind, "index": False}

    row = {"fields": {"dynamic": True, "properties": {}}, "price": column("double")}
    return {
        "settings": {
            "number_of_shards": shards,
            "auto_expand_replicas": "0-1",
            "refresh_interval": -1,  # Changes show when the indexer commits.
            "max_result_window": WINDOW,
            "mapping.nested_objects.limit": 1_000_000,  # More than a page or a file's line holds.
            "gc_deletes": "10m",  # For this long, a writer that lost its turn cannot undo a delete.
            "analysis": {
                "filter": {"impact": {"type": "delimited_term_freq", "delimiter": _DELIMITER}},
                "analyzer": {"impacts": {"tokenizer": "whitespace", "filter": ["impact"]}},
            },
            # A term's impact is stored as its frequency, and its weight comes as a boost. No
            # shard's statistics enter a score, so the order is the same for any number of shards.
            "similarity": {
                "impact": {"type": "scripted", "script": {"source": "query.boost * doc.freq"}}
            },
        },
        "mappings": {
            # The catalog holds the records, so little needs to be kept as it was sent.
            "_source": {"includes": [STATE, ROWS]},
            "dynamic": "strict",
            "dynamic_templates": [
                {"fields": {"path_match": "*fields.*", "mapping": {"type": "keyword"}}}
            ],
            "properties": {
                STATE: {"type": "object", "enabled": False},
                "key": {"type": "long"},
                "terms": {
                    "type": "text",
                    "analyzer": "impacts",
                    "index_options": "freqs",
                    "norms": False,
                    "similarity": "impact",
                },
                "sequence": {"type": "text", "analyzer": "whitespace", "norms": False},
                "words": column("keyword"),
                **row,
                ROWS: {"type": "nested", "properties": row},
                "has_variants": {"type": "boolean"},
                "first_seen": column("long"),
                "standing": column("byte"),
            },
        },
    }


def token(term: str) -> str:
    """The term in a form that the analyzer leaves whole."""
    if len(term) > _LONGEST_TERM or _DELIMITER in term:
        return f"#{xxh3_64_hexdigest(term.encode())}"
    return term


@lru_cache(1000)
def field_key(name: str) -> str:
    # An editor's name may hold dots or stars, which mean something to OpenSearch.
    return xxh3_64_hexdigest(name.encode())


def field_path(name: str) -> str:
    return f"fields.{field_key(name)}"


def keyword(value: str) -> str:
    return value[:_LONGEST_VALUE]


def _row_source(row: Row) -> Json:
    fields = {field_key(name): list(map(keyword, values)) for name, values in row.fields.items()}
    return {"fields": fields, "price": row.price}


def read_row(stored: Json, names: Iterable[str]) -> Row:
    """A row of a hit's source, with the named fields."""
    fields = stored.get("fields", {})
    return Row({name: tuple(fields.get(field_key(name), ())) for name in names}, stored["price"])


def source(document: Document) -> Json:
    terms, rows = document.terms, list(map(_row_source, document.rows))
    fields: dict[str, set[str]] = {}
    for row in rows:
        for key, values in row["fields"].items():
            fields.setdefault(key, set()).update(values)
    # Its own basis comes first among the document's, since those of tiers sort last.
    own = [r for r in document.rows if not "".join(r.fields.get(PRICE_BASIS, ())).startswith(TIER)]
    return {
        "key": document.key,
        "terms": " ".join([f"{token(term)}{_DELIMITER}{impact}" for term, impact in terms.items()]),
        "sequence": document.sequence,
        "words": [keyword(term.removeprefix(WORD)) for term in terms if term.startswith(WORD)],
        "fields": {key: list(values) for key, values in fields.items()},
        "price": own[0].price if len(own) == 1 else None,
        ROWS: rows,
        "has_variants": len(own) > 1,
        "first_seen": document.first_seen,
        "standing": document.standing,
    }
