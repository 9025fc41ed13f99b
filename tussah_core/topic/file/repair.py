"""Turns what editors type into valid YAML. Every line stays where it was."""

import re

# Punctuation that YAML must not act on travels through it as private-use characters.
_MASKED = "*@%{}"
_MASKS = "".join(chr(0x10FF00 + ord(each)) for each in _MASKED)
_MASK, _UNMASK = str.maketrans(_MASKED, _MASKS), str.maketrans(_MASKS, _MASKED)

_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a]")
_QUOTED = r"""(?<![^\s\[{,:，、：【［])(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')"""
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED}|(?<!\S)#.*)")
_BULLET = re.compile(r"^( *)(?:[－–—•·] *|\* +|-(?=[^\s\d-]))")
_WIDE_COLON = re.compile(r"""^( *(?:- )?[^\s:：#'"\[{【［][^:：#]*)：(?!//) *""")
_TIGHT_COLON = re.compile(r"^( *[^\W\d][\w-]*):(?!//|\d+:)(?=\S)")
_LIST_OPENS = re.compile(r"( *(?:- +)?(?:[^\s#'\"\[{][^#]*?: +)??)([\[{【［｛].*)")
_WIDE_IN_LIST = str.maketrans("，、；【】［］｛｝", ",,,[][]{}")


def tidy_lines(text: str) -> list[str]:
    """The lines, with plain spaces for tabs and wide spaces, and without invisible marks."""
    # A code fence comes along when a file is copied from a manual or a chat.
    lines = [re.sub(r"^```\w*", "", line) for line in _INVISIBLE.sub("", text).splitlines()]
    # A tab or a wide space is one level, however many spaces this file uses for that.
    indents = (len(match[1]) for line in lines if (match := re.match(r"( +)[^\s#]", line)))
    level = " " * min(indents, default=2)
    tidy = []
    for line in lines:
        content = line.lstrip()
        indent = re.sub("[\t\u3000]", level, line[: len(line) - len(content)])
        tidy.append(re.sub(r"[^\S ]", " ", indent + re.sub("^＃", "#", content)))
    return tidy


def doubtful_indents(text: str) -> set[int]:
    """The lines whose depth was a guess, because the file mixes kinds of indentation."""
    starts = [line[:1] for line in text.splitlines()]
    wide = {number for number, start in enumerate(starts, 1) if start in ("\t", "\u3000")}
    return wide if " " in starts else set()


def comment_on(line: str) -> str:
    """The comment that ends a line, or nothing."""
    return next((part for part in _QUOTED_OR_COMMENT.findall(line) if part.startswith("#")), "")


def as_yaml(lines: list[str]) -> str:
    """YAML for tidy lines. Values read from it need `unmask`."""
    text = "\n".join(lines)
    anchors = set(re.findall(r"(?<![^\s\[{,])&([\w-]+)", text))
    text = re.sub(
        r"(?<=[^\n])%|@|\$\{\w*}|\{query}",
        lambda match: match[0].translate(_MASK),
        text,
    )
    repaired, depth = [], 0
    for line in text.split("\n"):
        start, inside = "", line
        if not depth:
            line = _BULLET.sub(r"\1- ", line)
            line = _TIGHT_COLON.sub(r"\1: ", _WIDE_COLON.sub(r"\1: ", line))
            opens = _LIST_OPENS.fullmatch(line)
            # 【新品】 may also begin a title or a word.
            whole = opens and (opens[2][0] in "[{" or re.search(r"[]}】］｝] *(#.*)?$", line))
            start, inside = opens.groups() if opens and whole else (line, "")
        parts = _QUOTED_OR_COMMENT.split(inside)
        for place in range(0, len(parts), 2):
            part = parts[place].translate(_WIDE_IN_LIST)
            parts[place] = part = re.sub("：(?!//)", ": ", part)
            depth += sum(map(part.count, "[{")) - sum(map(part.count, "]}"))
        depth = max(depth, 0)
        repaired.append(start + "".join(parts))
    # A star is a wildcard, unless it names an anchor.
    return re.sub(
        r"\*([\w-]*)(?=([./*]?))",
        lambda star: star[0] if star[1] in anchors and not star[2] else star[0].translate(_MASK),
        "\n".join(repaired) + "\n",
    )


def unmask(value: str) -> str:
    return value.translate(_UNMASK)
