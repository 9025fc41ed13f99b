"""Reads what something is made of: "93% Silk, 7% Elastane", "Silk 93%" or 93%桑蚕丝 7%氨纶."""

import re
from decimal import Decimal

PERCENT = re.compile(r"(?<![\d.,])(100|\d\d?(?:[.,]\d\d?)?)(?:[.,]00?)? ?%")
_CLAUSES = re.compile(r"(?<!\d),|,(?!\d)|[;、|/+&。]|\. | and | with ")
_FILLER = re.compile(r"[()\[\]【】]|含量|及?以[上下]|左右|约|\b(?:approx|about|pure|of)\b\.?", re.I)
_TRIM = " :：-–.≥≤><~"


def parts(text: str) -> list[tuple[str, Decimal | None]]:
    """Each part's name, with its share in percent if the text gives one."""
    found: list[tuple[str, Decimal | None]] = []
    for clause in _CLAUSES.split(text.replace("%,", "%;")):
        pieces = PERCENT.split(clause)
        names = [" ".join(_FILLER.sub(" ", piece).split()) for piece in pieces[::2]]
        if len(names) > 1 and names[-1].strip(_TRIM):
            # Names follow their shares, and may end with the next heading: "Wool Lining:".
            names = [re.sub(r" \S+:$", "", name) for name in names[1:]]
        names = [name.strip(_TRIM).rpartition(":")[2].strip(_TRIM) for name in names]
        shares = [Decimal(piece.replace(",", ".")) for piece in pieces[1::2]]
        found += zip(names, shares, strict=False) if shares else [(names[0], None)]
    return [(name, share) for name, share in found if name]
