"""Tells a link that is a button, where its address alone does not say so."""

import re
from collections.abc import Mapping
from functools import lru_cache

from tussah_core.actions.addresses import Address
from tussah_core.actions.vocabulary import NAME, roles_of, says_change

_METHODS = ("data-method", "data-turbo-method")
# Scripts send these links as forms, or ask first.
_SENT = frozenset(
    "data-post data-confirm data-turbo-confirm hx-post hx-put hx-patch hx-delete".split()
)
_QUOTED = re.compile(r"[“\"«„「].*[”\"»“」]")  # Add “Silk scarf” to your cart
_SLUG = re.compile(r"[^\W\d_]{2}[-_][^\W\d_]{2}")
_LONGEST_LABEL = 40
_ENOUGH = 2


def is_button(url: str, label: str, attributes: Mapping[str, str | None]) -> bool:
    """Weighs the label, the markup and the address. Another link may still lead to the page."""
    if len(attributes) > 1 and (
        not _SENT.isdisjoint(attributes)
        or any((attributes.get(name) or "get").lower() != "get" for name in _METHODS)
    ):
        return True
    weight = _label_weight(label)
    if len(label) <= _LONGEST_LABEL:  # A longer one is a whole card, whatever its class.
        weight += _names_change(attributes.get("class") or "")
    if not weight:
        return False
    address = Address(url)
    if "reference" in address.roles:
        return False
    last = address.steps[-1].text if address.steps else ""
    has_query = bool(address.parameters)
    names_page = "shelf" in address.roles or (not has_query and bool(_SLUG.search(last)))
    return weight + has_query - names_page >= _ENOUGH


@lru_cache(maxsize=16384)
def _label_weight(label: str) -> int:
    roles = roles_of(_QUOTED.sub("", label))
    return _ENOUGH if says_change(roles) else not roles.isdisjoint(("verb", "private"))


@lru_cache(maxsize=4096)
def _names_change(classes: str) -> bool:
    roles = NAME.union(*map(roles_of, classes.split()))
    return "verb" in roles or says_change(roles)
