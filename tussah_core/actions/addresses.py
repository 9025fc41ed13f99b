"""What an address does, by its own words.

Only a step made wholly of such words counts, so `/cart/add` is an action and `/add-on-cart-wheels`
is a name. Its place counts too: `/cart` is the visitor's, and `/products/cart` is for sale.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from tussah_core.actions.vocabulary import KEYS, NAME, Roles, roles_among, roles_of, says_change
from tussah_core.messages import Message
from tussah_core.urls import site_of

_ROUTE_BREAK = re.compile(r"[/|]|\.(?!\w?html?$|php$)")
_FRAGMENT = re.compile("#!?")
_LOCALE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?", re.IGNORECASE)
_ID = re.compile(r"\d+|[\da-f-]{16,}|true|yes|", re.IGNORECASE)
# Paths that name no verb: a cart's contents as ID:QUANTITY, and a currency's code.
_CONTENTS, _CURRENCY = re.compile(r"\d+:\d+(?:,\d+:\d+)*"), re.compile(r"[A-Z]{3}|usd|eur|gbp|cny")
_FILLER = frozenset(["filler"])
_SHELF = _FILLER | {"shelf", "number"}
_AREA = _FILLER | {"shelf", "list", "owner", "private"}


class PathStep(NamedTuple):
    text: str
    roles: Roles


class Address:
    """A cleaned URL as the steps of its path and of any route in its query, and its parameters."""

    def __init__(self, url: str) -> None:
        path, _, query = _FRAGMENT.sub("/", url.split("/", 3)[3]).partition("?")
        pairs = (pair.partition("=") for pair in query.split("&") if pair)
        self.parameters = [(unquote_plus(key), unquote_plus(value)) for key, _, value in pairs]
        self.steps = list(_path_steps([unquote(s) for s in path.split("/") if s], bool(query)))
        for key, value in self.parameters:
            role = KEYS.get(key.lower())
            if role in ("route_key", "command_key") or (role == "search_key" and "/" in value):
                route = value
            else:
                route = key if "/" in key else ""
            self.steps += [PathStep(s, roles_of(s)) for s in _ROUTE_BREAK.split(route) if s]
        self.roles = NAME.union(*(step.roles for step in self.steps))

    def action(self) -> str | None:
        """The words by which it changes something."""
        for key, value in self.parameters:
            if _is_command(key, value):
                return f"{key}={value}" if KEYS.get(key.lower()) == "command_key" else key
        for is_known, together in groupby(self.steps, key=lambda step: bool(step.roles)):
            if is_known and _is_action(steps := list(together)):
                return "/".join(step.text for step in steps)
        keys = NAME.union(*(roles_of(key) for key, _ in self.parameters))
        has_verb = "verb" in self.roles or not keys.isdisjoint(("verb", "weak_verb"))
        for step, after in zip(self.steps, [*self.steps[1:], PathStep("", NAME)], strict=False):
            if (
                (has_verb and not step.roles.isdisjoint(("list", "private")))
                or ("verb" in step.roles and (self.parameters or says_change(self.roles)))
                or ("list" in step.roles and _CONTENTS.fullmatch(after.text))
                or ("setting" in step.roles and _CURRENCY.fullmatch(after.text))
            ):
                return step.text
        return None

    def settings(self) -> list[str]:
        return [f"{k}={v}" for k, v in self.parameters if KEYS.get(k.lower()) == "setting_key"]

    def private_area(self) -> str | None:
        """The step by which it is a page about the visitor, such as a cart or a login."""
        steps = [s for s in self.steps if s.roles != _FILLER and not _LOCALE.fullmatch(s.text)]
        # A number or another word beside it makes a name: /12-basket, /basket-set.
        areas = [step for step in steps if step.roles <= _AREA]
        leading = list(takewhile(lambda step: step.roles, steps))
        for step in areas:
            if "private" in step.roles and (step in leading or step == steps[-1]):
                return step.text
        # Below a category called Basket are names, or numbered files.
        if all(step.roles and not step.roles >= {"number", "filler"} for step in steps):
            numbered = "number" in self.roles or any(v.isdigit() for _, v in self.parameters)
            for step in areas:
                if "list" in step.roles or ("owner" in step.roles and not numbered):
                    return step.text
        return None


def _path_steps(texts: list[str], has_query: bool) -> Iterator[PathStep]:
    """Steps that stand where a name does lose their roles."""
    earlier, on_shelf = NAME, False
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        roles, after = roles_of(text), roles_of(following)
        if "reference" in earlier:
            roles = NAME
        elif on_shelf and not roles <= _SHELF:
            # Some shops keep their actions there too: /product/wishlist/add, /product/like/12.
            has_argument = has_query or following.isdigit()
            if not (
                ("verb" in after and says_change(roles | after))
                or ("verb" in roles and not roles.isdisjoint(("list", "private")))
                or (has_argument and roles - _SHELF in ({"verb"}, {"command"}))
            ):
                roles = NAME
        yield PathStep(text, roles)
        earlier |= roles
        on_shelf = "shelf" in roles and roles <= _SHELF and "private" not in earlier


def _is_action(steps: list[PathStep]) -> bool:
    roles = NAME.union(*(step.roles for step in steps))
    return says_change(roles) or ("verb" in roles and any(s.text.isdigit() for s in steps))


def _is_command(key: str, value: str) -> bool:
    role = KEYS.get(key.lower())
    if role == "command_key":
        roles = roles_among(value)
        return "verb" in roles or says_change(roles)
    # With other words, a name may be a filter's: `filter_vote`, `add_ons`.
    whole, among = roles_of(key), roles_among(key)
    return (
        role == "nonce_key"
        or says_change(whole)
        or says_change(among - {"command"})
        or (not whole.isdisjoint(("verb", "list")) and bool(_ID.fullmatch(value)))
    )


def action_refusal(url: str) -> Message | None:
    """Why an address must never be asked for, if so."""
    words = Address(url).action()
    return Message("scope.action", words=words) if words else None


class VisitorRules:
    """Keeps out actions, and the visitor's own pages and settings.

    A typed address opens its area or its setting on its site. It never opens an action.
    """

    def __init__(self, typed: Iterable[str]) -> None:
        addresses = ((site_of(url), Address(url)) for url in typed)
        self._opened = {
            (site, words)
            for site, address in addresses
            if not address.action()
            for words in (address.private_area(), *address.settings())
        }

    def refusal(self, url: str) -> Message | None:
        address = Address(url)
        if words := address.action():
            return Message("scope.action", words=words)
        for setting in address.settings():
            if (site_of(url), setting) not in self._opened:
                return Message("scope.setting", words=setting)
        if (area := address.private_area()) and (site_of(url), area) not in self._opened:
            return Message("scope.private", words=area)
        return None
