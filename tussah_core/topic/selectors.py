"""The CSS selectors and XPath expressions of editors' rules for a site."""

import re

from tussah_core.messages import Message

# A rule for any other name must be for one of the topic's fields.
RECORD_RULES = tuple("name price currency unit brand sku availability image text".split())

_PART = re.compile(r"::(?:text|attr\(\s*([\w:-]+)\s*\))\s*$")


def is_xpath(rule: str) -> bool:
    return bool(re.match(r"\s*(?:\.?/|\(|[a-z-]+\()", rule))


def split_css(rule: str) -> tuple[str, str | None]:
    """The selector, and the attribute that a closing `::attr(name)` asks for."""
    part = _PART.search(rule)
    return (rule[: part.start()], part[1]) if part else (rule, None)


def selector_problem(rule: str) -> Message | None:
    """Why a rule cannot be used, or None if it can."""
    # Most topics have no rules, and need not wait for these imports.
    from lxml import etree
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        if is_xpath(rule):
            etree.XPath(rule)(etree.Element("html"))
        else:
            LexborHTMLParser("<p>").css(split_css(rule)[0])
    except etree.XPathError as error:
        return Message("setting.not_xpath", rule=rule, said=str(error))
    except SelectolaxError:
        return Message("setting.not_css", rule=rule)
    return None
