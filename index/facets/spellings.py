"""Groups the values that say the same: Grey, gray and 灰色, or Hangzhou and 杭州市."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache

import rjieba

from index.facets.labels import meaning_of
from index.facets.values import letter_size
from tussah_core.text.glossary import GlossaryRow, glossary
from tussah_core.text.han import HAN, has_han, is_han
from tussah_core.text.words import normalize
from tussah_core.topic.categories import CATEGORY
from tussah_core.topic.schema import Topic
from tussah_core.topic.spec_translator import SpecTranslator
from tussah_core.trade.units import longest_of

MAX_GROUPS = 300
_TIMES = re.compile(r"(?<=\d) ?[x×*] ?(?=\d)")
_PLURAL = re.compile(r"(?:(?<=[a-z]{2}[^s\W\d])s|(?<=[a-z]x|ch|sh|ss)es)\b")
_GAPS = re.compile(r"[\s_'·]|-(?!\d)(?=.)|(?<=[a-z])-(?=\d)|[.。]$")
_KIND_OF_NAME = re.compile(rf"(?<=[{HAN}]{{2}})[省市县色]$|(?<=[a-z]) (?:province|colou?r)$")

Groups = dict[str, list[str]]


def _bare(text: str) -> str:
    text = _KIND_OF_NAME.sub("", _TIMES.sub("x", normalize(text)))
    return letter_size(text) or _GAPS.sub("", _PLURAL.sub("", text))


@cache
def _rows() -> dict[str, GlossaryRow]:
    rows = reversed([*glossary().words, *glossary().shown])
    return {_bare(word): row for row in rows for word in (*row.chinese, *row.english)}


@lru_cache(20_000)
def spelling_key(value: str) -> str:
    """The same for the words of a glossary's row, in any case, spacing or number."""
    row = _rows().get(bare := _bare(value))
    return _bare(row.english[0]) if row else bare


class ValueSpeller:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self.in_english = lru_cache(None)(self._in_english)
        rows = filter(None, (_rows().get(_bare(word)) for word in topic.keywords))
        goods = [*map(normalize, topic.keywords), *(w for row in rows for ws in row for w in ws)]
        self._goods = re.compile(rf"(?: |(?<=[{HAN}]{{2}})){longest_of(goods)}s?$")

    def short_key(self, value: str) -> str:
        """The same for Oolong and Oolong tea, since a shop may leave out what all its goods are."""
        row = _rows().get(_bare(value))
        return spelling_key(self._goods.sub("", normalize(row.english[0] if row else value)))

    def _in_english(self, chinese: str) -> list[str]:
        """The keys that an English value may have if it says the same, the likeliest first."""
        # Both are slow to load, and only shops in two languages need them.
        from pypinyin import lazy_pinyin

        from tussah_core.text.cedict import cedict

        if not is_han(word := _bare(chinese)):
            return []
        senses = [sense.english for sense in cedict().senses(word) if not sense.is_verb]
        sound = ["".join(lazy_pinyin(word))] if len(word) > 1 else []
        keys = (key(each) for each in [*sound, *senses] for key in (spelling_key, self.short_key))
        return list(dict.fromkeys(keys))

    def translates(self, chinese: str, english: str) -> bool:
        """Whether two labels say the same, whole or word for word."""
        if spelling_key(english) in (spelling_key(chinese), *self.in_english(chinese)):
            return True
        words, theirs = rjieba.cut(chinese), english.split()
        if len(words) == 1 and len(chinese) == 4:  # A compound that the dictionary has whole.
            words = [chinese[:2], chinese[2:]]
        return len(words) == len(theirs) > 1 and all(
            meaning_of(word) == meaning_of(other) or self.translates(word, other)
            for word, other in zip(words, theirs, strict=True)
        )

    @cached_property
    def _to_chinese(self) -> SpecTranslator:
        return SpecTranslator(self._topic, "zh")

    def groups(self, values: Iterable[str], known: Mapping[str, list[str]], meaning: str) -> Groups:
        """The known groups with the values, commonest first, that join them or make new ones.

        A group keeps its first word and never loses one, so that links to any of them hold.
        """
        groups = {first: list(others) for first, others in known.items()}
        # Cotton silk is not cotton, and Winter holds more than winter gloves.
        key = spelling_key if meaning in ("material", CATEGORY) else self.short_key
        firsts = {key(w): first for first in groups for w in (*groups[first], first)}
        for value in values:
            first = firsts.setdefault(key(value), value)
            others = groups.setdefault(first, [])
            if normalize(value) not in map(normalize, [first, *others]):
                others.append(value)
        self._join_languages(groups, firsts)
        joined = [(first, others) for first, others in groups.items() if others]
        return dict(joined[:MAX_GROUPS])

    def _join_languages(self, groups: Groups, firsts: Mapping[str, str]) -> None:
        """One to one, since a dictionary gives many Chinese words the same sense."""
        scripts = {first: set(map(has_han, [first, *others])) for first, others in groups.items()}
        chinese = [first for first in groups if scripts[first] == {True}][:MAX_GROUPS]
        english = [first for first in groups if scripts[first] == {False}][:MAX_GROUPS]
        if not (chinese and english):
            return
        pairs: list[tuple[str | None, str | None]]
        pairs = [(firsts.get(spelling_key(self._to_chinese.value(e))), e) for e in english]
        pairs += [(c, firsts.get(key)) for c in chinese for key in self.in_english(c)]
        order = list(groups)
        for one, other in pairs:
            if one and other and one in chinese and other in english:
                chinese.remove(one)
                english.remove(other)
                first, second = sorted([one, other], key=order.index)
                groups[first] += [second, *groups.pop(second)]
