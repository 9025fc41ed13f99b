"""What the words before and after an amount say of it."""

import re
from functools import cache, lru_cache

from crawler.extract.lexicon import words
from tussah_core.text.han import HAN
from tussah_core.trade.sale_units import is_sample

# One word may be some language's "from". More say what else an amount is for.
_WORDS = re.compile(rf"[^\W\d]{{4}}(?::| [^\W\d]{{2}})|[{HAN}]{{2}}")


@cache
def _ending(name: str, rest: str) -> re.Pattern[str]:
    return re.compile(f"{words(name).pattern}{rest}$")


def is_price_label(text: str) -> bool:
    """Whether lower-case text ends as "Price:" and "单价(元)" do."""
    rest = rf"(?: ?\([^()]{{1,12}}\))?[ :]*{words('price.from').pattern}?[ :]*"
    return bool(_ending("price.label", rest).search(words("price.false_label").sub("", text)))


@lru_cache(maxsize=4096)
def label_signs(label: str, borrowed: bool, name: str) -> dict[str, float]:
    """The strength of each sign in a label. A `borrowed` one is from another line."""
    label = words("price.harmless").sub(" ", label)
    labelled = is_price_label(label)

    def strength(kind: str, reach: int) -> float:
        # A label reaches to the end of its sentence, and the product's own name is none.
        found = _ending(kind, rf"(?:[^\d!?|;。,]{{0,{reach}}})").search(label)
        phrase = found and words(kind).match(label, found.start())
        if not phrase or phrase[0] in name:
            return 0
        longer = words("price.lesser").match(label, phrase.start())
        if kind == "price.other" and longer and longer.end() > phrase.end():
            return 0  # 券 is a coupon, and 券后 the price after it.
        # The line above may be about something else, unless it is no more than a label.
        is_label = labelled or label.endswith(":") or len(label) <= len(phrase[0]) + 4
        return 1 if is_label or not borrowed else 0.25

    lesser = strength("price.lesser", 14) or strength("price.before_tax", 14)
    # "List price" and "shipping price" end in a label too.
    former, other = strength("price.former", 30), strength("price.other", 14)
    worded = not (borrowed or labelled) and _WORDS.search(label[-16:])
    return {
        "labelled": labelled and max(former, other) < 1,
        "weak_label": not labelled and bool(_ending("price.weak_label", "[ :]*").search(label)),
        "selling_label": bool(words("price.selling").search(label)) and not former,
        "regular": strength("price.regular", 14 if labelled else 3),
        "former_label": former,
        "other_label": other or (not borrowed and label.rstrip().endswith("+")),
        "lesser": lesser,
        # The line above is often a button that orders one.
        "sample": (not borrowed or labelled or label.endswith(":"))
        and is_sample(" ".join(label.split()[-2:])[-24:])
        and not is_sample(name),
        "other_words": bool(
            worded
            and not _ending("price.weak_label", "[ :]*").search(label)
            and not _ending("price.from", r"\W*").search(label)
            and label.strip(" :-") not in name
        ),
    }


def is_for_something_else(after: str) -> bool:
    """Whether text after an amount makes it a charge or a saving, as in "$5 off"."""
    after = after.lstrip()
    return bool(words("price.other_after").match(after)) and not words("price.harmless").match(
        after
    )


def tax_note_length(after: str) -> int:
    """How much of the text after an amount says that it is without tax."""
    note = words("price.before_tax").match(after, len(after) - len(after.lstrip(" (*")))
    return note.end() if note else 0
