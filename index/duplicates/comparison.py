"""Whether two records are copies. A wrong merge hides a result, so doubt keeps them apart."""

import re
from collections import Counter, defaultdict
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from index.duplicates.fingerprint import SHORT, described_fields, identity, plain, seller
from index.duplicates.methods import KCC
from index.duplicates.text import HashedText, mix
from index.record import Record
from tussah_core.text.words import normalize
from tussah_core.urls import without_anchor

# The share of the shorter text that the longer must hold, by the number of reasons for doubt:
# the headlines differ, and one site's template could explain what they share.
CONTAINED = (0.7, 0.85, 0.95)
# The shorter text's least length, as a share of the longer's: a digest is no copy of its items.
LENGTH = 0.4

# Dates of posting and counts of readers change from copy to copy.
_STAMPS = re.compile(
    r"\d{4}[-/]\d\d?[-/]\d\d?(\s*\d\d?:\d\d(:\d\d)?)?|\d{4}年\d\d?月\d\d?日\s*\d\d?:\d\d(:\d\d)?|"
    r"(浏览|瀏覽|阅读|閱讀|点击|點擊|人气|[Vv]iews|[Vv]iewed)[量数數次]{0,2}[:：(（\s]{0,3}\d+|"
    r"(?<!\d)\d{1,9} ?(views|次浏览|人浏览)"
)
_SITE_NAME = re.compile(r"([_|｜–—]|\s-\s|(?<![ -~])-)[^_|｜–—-]{1,30}$")


class ComparedRecord:
    """A record, with what comparing needs, worked out once and only when asked for."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @cached_property
    def identity(self) -> int:
        return identity(self.record)

    @cached_property
    def name(self) -> HashedText:
        return HashedText.of(self.record.name)

    @cached_property
    def text(self) -> HashedText:
        return HashedText.of(_STAMPS.sub(" ", self.record.text))

    @cached_property
    def shingles(self) -> set[int]:
        return set(self.text.shingles.tolist())

    @cached_property
    def figures(self) -> dict[int, set[int]]:
        """The numbers, colours and sizes that the text gives, by the words around them."""
        tokens, places = self.text.tokens, self.text.marked.nonzero()[0]
        padded = np.concatenate([np.zeros(2, np.uint64), tokens, np.zeros(1, np.uint64)])
        settings = mix(padded[places], padded[places + 1], padded[places + 3])
        figures = defaultdict(set)
        for setting, token in zip(settings.tolist(), tokens[places].tolist(), strict=True):
            figures[setting].add(token)
        return figures


def are_copies(one: ComparedRecord, other: ComparedRecord) -> bool:
    if are_distinct(one, other):
        return False
    if one.record.kind == "product":
        return _same_description(one, other)
    return _same_article(one, other)


def are_distinct(one: ComparedRecord, other: ComparedRecord) -> bool:
    """Whether something forbids one group for the two, however alike their text is."""
    a, b = one.record, other.record
    if a.url and b.url and without_anchor(a.url) == without_anchor(b.url):
        return True  # Rows of one price list.
    if "product" in (a.kind, b.kind):
        return a.kind != b.kind or one.identity != other.identity or _both_say_more(one, other)
    return skus_conflict(a, b) or fields_conflict(a, b) or _names_are_variants(one, other)


def skus_conflict(one: Record, other: Record) -> bool:
    return bool(one.sku and other.sku) and plain(one.sku) != plain(other.sku)


def fields_conflict(one: Record, other: Record) -> bool:
    """Whether one of the topic's fields is given by both, and differs."""
    ours, theirs = described_fields(one), described_fields(other)
    return any(
        set(map(normalize, values)) != set(map(normalize, theirs[name]))
        for name, values in ours.items()
        if name in theirs
    )


def _both_say_more(one: ComparedRecord, other: ComparedRecord) -> bool:
    """Whether a word of a product's text was replaced. It may be a colour that we do not know."""
    ours, theirs = Counter(one.text.tokens.tolist()), Counter(other.text.tokens.tolist())
    return bool(ours - theirs and theirs - ours)


def _same_description(one: ComparedRecord, other: ComparedRecord) -> bool:
    if one.text.marks != other.text.marks or _figures_conflict(one, other):
        return False
    shorter, longer = sorted([len(one.text), len(other.text)])
    return bool(one.record.sku) or shorter >= LENGTH * longer


def _same_article(one: ComparedRecord, other: ComparedRecord) -> bool:
    shorter, longer = sorted([len(one.text), len(other.text)])
    if shorter < SHORT:
        same_name = np.array_equal(one.name.tokens, other.name.tokens)
        return shorter > 0 and same_name and np.array_equal(one.text.tokens, other.text.tokens)
    if shorter < LENGTH * longer:
        return False
    contained = len(one.shingles & other.shingles) / min(len(one.shingles), len(other.shingles))
    doubts = (not _one_headline(one.name, other.name)) + (
        seller(one.record) == seller(other.record)
    )
    if contained < CONTAINED[doubts] or _figures_conflict(one, other):
        return False
    if contained >= CONTAINED[-1]:
        return True
    kcc = KCC()
    return kcc.same(kcc.encode(one.text), kcc.encode(other.text))


def _one_headline(name: HashedText, other: HashedText) -> bool:
    """Whether one name is the other with a little added, such as "Repost:"."""
    shorter, longer = sorted([name.tokens.tobytes(), other.tokens.tobytes()], key=len)
    return shorter in longer and 2 * len(shorter) > len(longer)


def _figures_conflict(one: ComparedRecord, other: ComparedRecord) -> bool:
    """Whether one says "16 momme" where the other says "19 momme". A repost never does."""
    return any(
        not (ours <= theirs or theirs <= ours)
        for setting, ours in one.figures.items()
        if (theirs := other.figures.get(setting))
    )


def _names_are_variants(one: ComparedRecord, other: ComparedRecord) -> bool:
    """Whether the names follow one pattern, with something else in its gap."""
    names = [one.name, other.name]
    if seller(one.record) != seller(other.record):
        names = [HashedText.of(_SITE_NAME.sub("", reading.record.name)) for reading in (one, other)]
    ours, theirs = (name.tokens.tolist() for name in names)
    start = Prefix.similarity(ours, theirs)
    end = Postfix.similarity(ours[start:], theirs[start:])
    gaps = [len(tokens) - start - end for tokens in (ours, theirs)]
    if not min(gaps):
        return False
    # Even a name of one word is a pattern to the site that has a page for each such word.
    return max(gaps) <= max(start + end, 2 if seller(one.record) == seller(other.record) else 0)
