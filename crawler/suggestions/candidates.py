"""Finds words that are worth trying, and says whether what they would bring in looks right."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from crawler.extract.lexicon import words
from crawler.focus.goods import LISTED, GoodsReader
from crawler.focus.terms import TermCutter
from crawler.suggestions.stock import Item
from crawler.suggestions.wording import PHRASE, ProductWording
from tussah_core.text.glossary import glossary
from tussah_core.text.han import is_han
from tussah_core.text.stop_words import FUNCTION_WORDS
from tussah_core.text.words import normalize
from tussah_core.topic.schema import Topic
from tussah_core.urls import host_of

_MOSTLY = 0.6
_LONGEST_CATEGORY = 30
_MOST_WORDS = 300  # Of those that names give, the commonest are looked at.
# Specs whose values say nothing of what a product is, by their labels in the glossary.
_ATTRIBUTES = ("colour", "size", "origin", "brand")


def _mostly(items: Sequence[Item], test: Callable[[Item], object]) -> bool:
    return sum(bool(test(item)) for item in items) > _MOSTLY * len(items)


class Candidates:
    """The methods that find words give them normalised, the likeliest first."""

    def __init__(self, topic: Topic, items: Sequence[Item]) -> None:
        self._goods = GoodsReader(TermCutter(topic))
        self._items = [item for item in items if item.is_product]
        self._kept = [item for item in self._items if item.is_kept]
        self._names = {item.url: normalize(item.name) for item in self._items}
        self.wording = wording = ProductWording(topic, list(self._names.values()))
        self._keywords = {word: wording.key(word) for word in topic.keywords}
        self._keys = {url: wording.key(name) for url, name in self._names.items()}
        self._is_material = _mostly(self._kept, lambda item: item.composition > 0)
        # "Green tea" is tea, and a "silk scarf" is a scarf. Other scarves are not of the topic.
        self._names_things = not self._kept or _mostly(self._kept, self._is_named_as_one)
        self._held = {item.shelf for item in self._kept if not self._is_odd(item)} - {None}

    def synonyms(self, searches: Iterable[str]) -> Iterator[tuple[str, str]]:
        """A keyword, and a word for the same that is in use here or is the glossary's first."""
        categories = {level for item in self._items for level in item.categories}
        texts = [*self._names.values(), *map(normalize, [*categories, *searches])]
        used = Counter(word for text in texts for word in self.wording.cut(text) if len(word) > 1)
        senses = {word: self.wording.senses(word) for word, _ in used.most_common(_MOST_WORDS)}
        for keyword in self._keywords:
            own, row = (
                self.wording.senses(normalize(keyword)),
                self.wording.row_of(normalize(keyword)),
            )
            found = [word for word, its in senses.items() if own & its]
            for word in [*found, *((*row.chinese[:2], row.english[0]) if row else ())]:
                if not self._goods.names_topic(word):
                    yield keyword, word

    def narrower(self) -> Iterator[str]:
        for keyword in self._keywords:
            for word in self.wording.kinds(normalize(keyword)):
                if self._named(word) and not self._goods.names_topic(word):
                    yield word

    def categories(self) -> Iterator[str]:
        """Those that hold products of the topic, but not a whole shop. If none does, any."""
        holding: defaultdict[str, list[Item]] = defaultdict(list)
        for item in self._items:
            for category in item.categories:
                holding[normalize(category)].append(item)
        sizes = Counter(host_of(item.url) for item in self._items)
        kept = {c: sum(item.is_kept for item in its) / len(its) for c, its in holding.items()}
        for category, its in sorted(holding.items(), key=lambda p: (-kept[p[0]], -len(p[1]), p[0])):
            whole = sum(sizes[host] for host in {host_of(item.url) for item in its})
            if (kept[category] or not self._kept) and 1 < len(its) < whole * (1 + _MOSTLY) / 2:
                for part in map(str.strip, LISTED.split(category)):
                    is_plain = PHRASE.fullmatch(part) and len(part) <= _LONGEST_CATEGORY
                    if is_plain and not self._goods.names_topic(part):
                        yield part

    def left_out(self) -> Iterator[str]:
        """The keywords of products that were left out, if they also mark or stand by kept ones."""
        weights: defaultdict[str, float] = defaultdict(float)
        for item in self._items:
            if not item.is_kept and item.mark is None and not self._denies(item.name):
                for word, weight in self.wording.keywords(self._names[item.url]):
                    weights[word] += weight
        vague = FUNCTION_WORDS | self._attributes()
        for word in sorted(weights, key=lambda word: -weights[word])[:_MOST_WORDS]:
            if word.isalpha() and word not in vague and not self._goods.names_topic(word):
                having = self._named(word)
                kept = sum(item.is_kept for item in having)
                is_near = len(having) > 1 and all(item.shelf in self._held for item in having)
                if is_near or kept > max(1, _MOSTLY * min(len(having), len(self._kept))):
                    yield word

    def look_alikes(self) -> Iterator[str]:
        """A keyword with its neighbour, where all the products so named are unlike the rest."""
        having: defaultdict[str, list[Item]] = defaultdict(list)
        for item in self._items:
            for phrase in set(self._neighbourhoods(item)):
                having[phrase].append(item)

        def order(phrase: str) -> tuple[int, bool, int]:
            key = self.wording.key(phrase)
            leads = key.startswith(tuple(self._keywords.values()))  # "tea towel", not "linen tea"
            return -len(having[phrase]), not (self._denies(phrase) or leads), len(phrase)

        covered: set[str] = set()
        for phrase in sorted(having, key=order):
            items, urls = having[phrase], {item.url for item in having[phrase]}
            matters = self._denies(phrase) or any(i.is_kept or i.mark is False for i in items)
            if matters and urls - covered and all(map(self._is_odd, self._named(phrase))):
                covered |= urls
                yield phrase

    def looks_right(self, word: str, gained: Sequence[Item], is_glossed: bool) -> bool:
        """Whether a new keyword would bring in mostly products of the topic."""
        if not (gained := [item for item in gained if item.is_product]):
            # It may yet tell the topic's products apart in another shop.
            return is_glossed or (self._names_things and all(i.is_kept for i in self._named(word)))
        key = self.wording.key(word)
        # A word that the topic's own products go by may lead to other shelves.
        is_ours = is_glossed or _mostly(self._kept, lambda item: key in self._keys[item.url])

        def is_right(item: Item) -> bool:
            is_near = item.shelf in self._held or not item.shelf or not self._held
            is_known = self._names_things or item.page  # A card does not say what it is made of.
            return not self._is_look_alike(item, word) and (is_ours or bool(is_near and is_known))

        return _mostly(gained, is_right)

    def _named(self, word: str) -> list[Item]:
        key = self.wording.key(word)
        return [item for item in self._items if key in self._keys[item.url]]

    def _denies(self, text: str) -> bool:
        return self._goods.without_imitations(text) != text

    def _is_look_alike(self, item: Item, keyword: str = "") -> bool:
        """Of a product that is left out. It may be made of what a new keyword names."""
        is_other = self._is_material and item.composition < 0
        if is_other and keyword and item.extraction:
            specs = item.extraction.records[0].specs
            stated = (
                v for k, v in specs.items() if words("goods.composition").fullmatch(k.lower())
            )
            is_other = keyword not in normalize(" ".join(stated))
        return item.mark is False or is_other or self._denies(item.name)

    def _is_odd(self, item: Item) -> bool:
        if item.mark is not None:
            return not item.mark
        if not item.is_kept:
            return self._is_look_alike(item) or not self._is_named_as_one(item)
        is_filed = any(map(self._goods.category, item.trails))
        return self._names_things and not (
            self._is_named_as_one(item) or is_filed or item.composition > 0
        )

    def _is_named_as_one(self, item: Item) -> bool:
        """Whether a keyword ends a phrase of its name, and so says what kind of thing it is."""
        phrases = map(self.wording.key, PHRASE.findall(self._names[item.url]))
        return any(phrase.endswith(tuple(self._keywords.values())) for phrase in phrases)

    def _neighbourhoods(self, item: Item) -> Iterator[str]:
        """The words, and pairs of words, in its name that are a keyword and something more."""
        keys = self._keywords.values()
        for phrase in PHRASE.findall(self._names[item.url]):
            cut = self.wording.cut(phrase)
            for each in [*cut, *map(("" if is_han(phrase) else " ").join, pairwise(cut))]:
                key = self.wording.key(each)
                if key not in keys and any(its in key for its in keys):
                    yield each

    def _attributes(self) -> set[str]:
        rows = [row for row in glossary().labels if row.english[0] in _ATTRIBUTES]
        labels = {normalize(label) for row in rows for said in row for label in said}
        records = [item.extraction.records[0] for item in self._items if item.extraction]
        stated = [each for r in records for each in (r.specs, *(v.options for v in r.variants))]
        values = [v for pairs in stated for k, v in pairs.items() if normalize(k) in labels]
        values += [record.brand for record in records if record.brand]
        return {word for value in set(values) for word in self.wording.cut(normalize(value))}
