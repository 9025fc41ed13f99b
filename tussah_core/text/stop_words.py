"""Words that say nothing of a subject, by language.

Stored data depends on the first two lists. After changing `STOP_WORDS`, raise `_VERSION` in
index/search/documents.py. After changing either, raise `FORMAT` in crawler/focus/features.py.
"""


def _words(**by_language: str) -> frozenset[str]:
    return frozenset(" ".join(by_language.values()).split())


# What a query may leave out. These are few, since a shop can sell a "can" or a 被.
STOP_WORDS = _words(en="a an and at by for from in of on or the to with", zh="的 了 和 与 是 在")

# What says nothing of a whole page's topic.
FUNCTION_WORDS = STOP_WORDS | _words(
    en="""
        about after all also any are as be because been before being between both but can could did
        do does during each had has have he her here him his how however i if into is it its many
        may more most much my no not one only other our out over s she should since so some such t
        than that their them then there these they this those though through two under up us very
        was we were what when where which while who will would you your
    """,
    zh="""
        及 或 也 都 就 而 被 把 对 为 以 于 中 上 下 有 不 这 那 该 其 它 你 我 您
        将 会 个 一个 这个 这些 我们 可以 如果 以及 或者 但是 因为 所以
    """,
)

# No new Chinese word is looked for across a numeral or a function word of one character.
# The words of place are excepted, since they begin many nouns.
WORD_BREAKS = frozenset(
    {word for word in FUNCTION_WORDS if len(word) == 1} - set("中上下")
    | set("他她们很更最等请每据吗呢吧一二两三四五六七八九十年月日")
)
