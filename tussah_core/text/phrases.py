"""Turns a list of phrases into one pattern, which finds the longest of them as whole words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping


def phrase_pattern(
    phrases: Iterable[str], letter: str, wildcards: Mapping[str, str]
) -> re.Pattern[str]:
    """`letter` is a pattern for one character of a word, and `wildcards` give others for signs.

    A class of letters is slow to compile, so all the phrases share one test at each end.
    """
    open_ones, rests = [], defaultdict(list)
    for phrase in sorted(set(phrases), key=lambda each: (-len(each), each)):
        first, *rest = (wildcards.get(each) or re.escape(each) for each in phrase)
        if phrase[0] in wildcards:
            open_ones.append(first + "".join(rest))
        else:
            rests[first].append("".join(rest))
    # The look back follows the first character, so that a search can skip to that.
    branches = "|".join(f"(?<={first})(?:{'|'.join(each)})" for first, each in rests.items())
    spelled = [f"[{''.join(rests)}](?<!{letter}{{2}})(?:{branches})"] if rests else []
    return re.compile(f"(?:(?:{'|'.join(open_ones + spelled)})(?:(?!{letter})|(?<!{letter})))")
