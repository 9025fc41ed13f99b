"""The catalog's tables. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    TypeDecorator,
    types,
)


class _WithoutNul(TypeDecorator[str]):
    """PostgreSQL refuses the NUL character, which a page or a visitor may send."""

    impl = types.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: object) -> str | None:
        return value and value.replace("\0", "\ufffd")


Text = types.Text().with_variant(_WithoutNul(), "postgresql")

metadata = MetaData()

# Named numbers: the change counters, and the catalog's random identity.
counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

records = Table(
    "records",
    metadata,
    # A small number for side arrays and the index. Rows are never deleted, so never reused.
    Column("key", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("change", BigInteger, nullable=False, index=True),
    # The page that it came from, and its host. The address that readers get is in `data`.
    Column("url", Text, index=True),
    Column("site", Text),
    Column("source", Text, nullable=False),
    Column("first_seen", BigInteger, nullable=False),
    Column("last_seen", BigInteger, nullable=False),
    Column("on_topic", Boolean, nullable=False),
    Column("gone", Boolean, nullable=False),
    Column("unconfirmed", Boolean, nullable=False, server_default="0"),
    # The key of the copy that is shown in this one's place, and how many this one stands for.
    Column("duplicate_of", Integer, index=True),
    Column("similar", Integer, nullable=False, server_default="0"),
    # The id of the record that its page now redirects to, until that has been stored.
    Column("moved_to", Text, index=True),
    # What editors did. A recrawl never writes these.
    Column("hidden", Boolean, nullable=False, server_default="0"),
    Column("pinned", Boolean, nullable=False, server_default="0"),
    Column("apart", Boolean, nullable=False, server_default="0"),  # Not to be shown as a copy.
    Column("corrections", Text),
    Column("data", Text, nullable=False),
)

prices = Table(
    "prices",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("record_id", Text, nullable=False, index=True),
    Column("seen", BigInteger, nullable=False),
    Column("price", Text, nullable=False),
    Column("currency", Text),
    Column("unit", Text),
    Column("variant", Text),  # A variant's or tier's key, or null for the record's own price.
)

# The named lists that records were imported in.
lists = Table(
    "lists",
    metadata,
    Column("name", Text, primary_key=True),
    Column("file", Text, nullable=False),  # The last one imported, and when.
    Column("imported", BigInteger, nullable=False),
    Column("mapping", Text, nullable=False),  # As JSON: the meanings that headers were given.
)

# Where each imported record came from. Those that release 0.1.0 stored have no row.
list_rows = Table(
    "list_rows",
    metadata,
    Column("key", Integer, primary_key=True, autoincrement=False),  # Of `records`.
    Column("list", Text),
    Column("row_id", Text),  # The id that its file gave it.
    Column("series", Text, nullable=False),  # Its file's name, without any date.
)

# The latest imports and removals of lists, which can be undone.
imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("list", Text),
    Column("file", Text),  # Null for a removal.
    Column("started", BigInteger, nullable=False),
    # One that is not finished, and that no process is working on, is taken back.
    Column("finished", Boolean, nullable=False),
    Column("list_before", Text),  # Its row of `lists`, as JSON.
)

# What each transaction of an import replaced, as compressed JSON.
import_steps = Table(
    "import_steps",
    metadata,
    Column("import_id", Integer, primary_key=True),
    Column("step", Integer, primary_key=True),
    Column("before", LargeBinary, nullable=False),
)

blocked_sites = Table("blocked_sites", metadata, Column("site", Text, primary_key=True))

# Every URL that was tried, with what came of it. Links not yet tried are in `contents.features`.
pages = Table(
    "pages",
    metadata,
    Column("url", Text, primary_key=True),
    Column("host", Text, nullable=False, index=True),
    # Orders the outcomes, so that a crawl can learn from those it has not seen.
    Column("change", BigInteger, nullable=False, index=True),
    # The number of its first outcome: the order in which a fresh start learns from them all.
    Column("sequence", BigInteger, nullable=False, index=True),
    Column("run", Integer, index=True),
    Column("worker", Integer),
    Column("outcome", Text, nullable=False),
    Column("detail", Text),
    Column("fetched", Float, nullable=False),
    Column("title", Text),
    Column("kind", Text),
    Column("score", Float),
    Column("on_topic", Boolean),
    Column("digest", BigInteger),
    Column("etag", Text),
    Column("last_modified", Text),
    # 404s in a row. An answer that is final, such as 410, counts as two.
    Column("misses", Integer, nullable=False, server_default="0"),
    Column("failing_since", Float),  # When a crawl first failed to get its stored copy again.
    Column("interval", Float),
    Column("due", Float),
    Column("site_name", Text),  # What it says that its site is called.
    Index("ix_pages_due", "due"),
)

# The last good copy of each page.
contents = Table(
    "contents",
    metadata,
    Column("url", Text, primary_key=True),
    Column("content_type", Text, nullable=False),
    Column("robots", Text, nullable=False),  # Its X-Robots-Tag header.
    Column("features", LargeBinary, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# The products that each listing or feed showed when it was last read, as JSON.
cards = Table(
    "cards",
    metadata,
    Column("url", Text, primary_key=True),
    Column("host", Text, primary_key=True, index=True),  # Of the products.
    Column("seen", Float, nullable=False),
    Column("cards", Text, nullable=False),
)

# The parameters in a host's addresses that have been tried, and whether they change the page.
parameters = Table(
    "parameters",
    metadata,
    Column("host", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("is_noise", Boolean, nullable=False),
    Column("tried", Float, nullable=False),
)

# What editors should hear of: a shop that is in doubt, or a correction that has given way.
notices = Table(
    "notices",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("about", Text, primary_key=True),  # A host, or a record's id.
    Column("time", Float, nullable=False),
    Column("message", Text, nullable=False),
)

# The pages of products whose variants have pages of their own, and of those variants.
variant_pages = Table(
    "variant_pages",
    metadata,
    Column("url", Text, primary_key=True),
    Column("product", Text, nullable=False, index=True),  # The product's page.
    Column("listed", Boolean, nullable=False),  # That page names this one as a variant.
    Column("data", Text),  # The record that this page gives alone.
)

# The candidates that each page had for its price, name and so on. Site templates derive from them.
observations = Table(
    "observations",
    metadata,
    Column("url", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("fetched", Float, nullable=False),
    Column("is_product", Boolean, nullable=False),
    Column("choices", Text, nullable=False),
    Index("ix_observations_host", "host", "fetched"),
)

# Where crawling starts, and who said so.
seeds = Table(
    "seeds",
    metadata,
    Column("url", Text, primary_key=True),
    Column("origin", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("change", BigInteger, nullable=False, index=True),
)

# What is known of each host: its standing, its lease, and facts for readers.
hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    Column("not_before", Float, nullable=False, server_default="0"),
    Column("trouble", Text),
    Column("worker", Integer),
    Column("name", Text),  # As it is shown. No two hosts have the same.
    Column("requests", Integer, nullable=False, server_default="0"),
    Column("counts", Text),  # For a seed's site, as JSON: what the last crawl saw and skipped.
)

# Editors' verdicts on pages.
labels = Table(
    "labels",
    metadata,
    Column("url", Text, primary_key=True),
    Column("on_topic", Boolean, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("started", Float, nullable=False),
    Column("updated", Float, nullable=False),
    Column("query", Text, nullable=False),
    Column("budget", Integer, nullable=False),  # The pages that no worker has drawn yet.
    Column("pages", Integer, nullable=False),
    Column("on_topic", Integer, nullable=False),
    Column("products", Integer, nullable=False),
    Column("queued", Integer, nullable=False),
    Column("stop_requested", Boolean, nullable=False, server_default="0"),
    Column("stop_reason", Text),
    # The last of `records.key` when it began, and the searchable records that came after.
    Column("last_key", Integer, nullable=False, server_default="0"),
    Column("new_records", Integer, nullable=False, server_default="0"),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("run", Integer, nullable=False),
    Column("beat", Float, nullable=False),
    # The last change it had read when it found nothing to do.
    Column("idle_at", BigInteger),
)

# Named texts, such as the fingerprint of the topic that the stored pages were read with.
notes = Table(
    "notes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# One row for each record that was compared with others. `key` is `records.key`.
fingerprints = Table(
    "fingerprints",
    metadata,
    Column("key", Integer, primary_key=True, autoincrement=False),
    # Copies share this number.
    Column("family", BigInteger, nullable=False, index=True),
    # Its rows in `buckets`, as little-endian 64-bit numbers, so that they can be taken out again.
    Column("buckets", LargeBinary, nullable=False),
)

# The index of candidate duplicates: which records have each code, band or offer key.
buckets = Table(
    "buckets",
    metadata,
    Column("bucket", BigInteger, primary_key=True),
    Column("key", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# One row, replaced by each ranking.
link_scores = Table(
    "link_scores",
    metadata,
    Column("version", BigInteger, primary_key=True, autoincrement=False),
    # Little-endian 32-bit floats from 0 to 1, at each `records.key`.
    Column("scores", LargeBinary, nullable=False),
)

# The pages that point to the most good pages.
hubs = Table(
    "hubs",
    metadata,
    Column("place", Integer, primary_key=True, autoincrement=False),
    Column("url", Text, nullable=False),
    Column("score", Float, nullable=False),
)
