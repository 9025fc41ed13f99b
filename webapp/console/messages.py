"""Messages from the topic loader and the crawl, in the editor's language and the form's terms.

Those are written in English, for someone who has the file and a terminal. One that is not
listed here is shown as it is.
"""

import re

from flask_babel import lazy_gettext as _

_IT = r"(?P<it>.*)"
_MISTAKES = {
    r"A topic needs keywords": _("Give at least one keyword."),
    r"'' (is not|cannot be)": _("Fill this in."),
    rf"{_IT} cannot be a topic's name": _("Use up to 40 letters, digits, - and _, with no spaces."),
    rf"The name {_IT} is reserved": _("The name {it} is reserved. Choose another."),
    rf"{_IT} is over (?P<n>[\d,]+) characters": _("{it} is longer than {n} characters."),
    rf"{_IT} has no letter or digit": _("{it} has no letter or digit. Remove it."),
    rf"{_IT} is alone": _("{it} is alone. Put its synonyms on the same line, after commas."),
    r"There is no such setting\. Did you mean `(?P<it>.*)`": _(
        "There is no such setting. Did you mean {it}?"
    ),
    r"This is set twice": _("This is listed twice. Remove one."),
    r"A weight must be above 0": _("The number must be above 0."),
    r"This word is also in": _("This is also a word to exclude. Remove one of the two."),
    rf"{_IT} is not a web address": _("{it} is not a web address. Copy it from the browser."),
    r"An address cannot hold a name": _("An address cannot hold a user name or password."),
    rf"{_IT} does not say where": _("{it} needs {{query}} where the search words go."),
    rf"{_IT} is not an address pattern": _(
        "{it} is not a site or part of an address, such as shop.example or */cart."
    ),
    r"Settings for a site take no|These settings are for a whole|.* is not a site\.": _(
        "Give just the name of one site, such as shop.example."
    ),
    rf"{_IT} is not a (known )?currency": _("{it} is not a currency, such as CNY or USD."),
    rf"{_IT} is not a unit": _("{it} is not a unit, such as cm or kg."),
    r"A number is missing": _("Add a colon and a number."),
    r"These need a currency": _("Also say which currency to compare prices in."),
    r"These need a unit": _("Also say which unit to compare prices per."),
    r"This is the topic's own": _("Prices are compared in this already. Remove the line."),
    rf"{_IT} is not a whole number": _("{it} is not a whole number."),
    rf"{_IT} is not a number": _("{it} is not a number."),
    rf"\w+ must be a number such as .*?, not {_IT}\.": _("{it} is not a number."),
    r"This should be greater than or equal to (?P<n>\d+)": _("This must be {n} or more."),
    r"This should be greater than (?P<n>\d+)": _("This must be above {n}."),
    rf"{_IT} is not (a valid CSS|valid XPath)": _("{it} is not a valid CSS selector or XPath."),
    r".* was changed after you opened it": _(
        "Someone changed this topic while you were editing. Open it again."
    ),
    r"A record needs a name": _("A record needs a name."),
    r"The highest price is below": _("The top of the price range is below the price."),
    rf"The picture {_IT} is not": _("{it} is not a web address. Copy it from the browser."),
    rf"{_IT} needs a colon between": _("{it} needs a colon between its label and its value."),
    r".* is already being crawled": _("This topic is busy. Try again when that work has ended."),
    r"-a query needs some words, in up to (?P<n>\d+)": _("Give some words, up to {n} characters."),
}
_CAUSES = {
    r"Could not fetch \S+: (?P<cause>.*)\.$": _("The page could not be fetched. {cause}"),
    r"(it answered with )?status (?P<n>\d+)$": _("The site answered with status {n}."),
    r"robots\.txt: (?P<cause>.*)": _("The site’s robots.txt could not be read. {cause}"),
    r"robots\.txt disallows": _("The site’s robots.txt forbids it."),
    r"no whole answer": _("The site took too long to answer."),
    r"\w*(Certificate|SSL)\w*Error": _("The site’s certificate is not valid."),
    r"ClientConnectorDNSError": _("No site has this name."),
    r"ClientConnectorError|ClientOSError|ServerDisconnectedError": _("The site did not answer."),
    r"(?P<it>\S+) is not a public address": _(
        "{it} is a private address. To allow it, add it to the starting pages."
    ),
    r"its type is (?P<it>.*)": _("Files of the type {it} are not read."),
    r"it is larger than (?P<it>.*)": _("It is larger than {it}."),
    r"(a )?(login|captcha)": _("The page asks for a login or captcha."),
    r'a "not found" page|not found$': _("The page says that it was not found."),
    r"needs JavaScript|javascript$": _("The page seems to need a browser (JavaScript)."),
    r"noindex$": _("The page asks search engines not to list it."),
    r"its path keeps|its query holds|it was fetched under|pages like it stopped": _(
        "It looks like one of an endless series of addresses."
    ),
    r"its site is blocked": _("Its site is blocked."),
    r"a crawl of the sample web": _("This topic crawls only the sample web."),
    r"file type: ": _("This type of file is not among what the topic reads."),
    r"scope\.deny: (?P<it>.*)": _("It matches {it} under “Never visit”."),
    r"scope\.allow: ": _("It is outside “Stay within”."),
}
# Where the extractor found a value.
_SOURCES = {
    r"the site's (price )?rule$": _("your rule for the site"),
    r"label (?P<it>“.*”)$": _("the label {it}"),
    r"the text (?P<it>“.*”)": _("the text {it}"),
    r"(?i)(?P<it>JSON-LD|microdata|RDFa|OpenGraph)": _("the page’s own data ({it})"),
    r"label$": _("a label"),
    r"title$": _("the page’s title"),
    r"<(?P<it>\w+)>$": _("a heading ({it})"),
    r"URL$": _("the address"),
    r"picture near the name$": _("a picture near the name"),
    r"offered for sale$": _("it is offered for sale"),
}
REWORDINGS = _MISTAKES | _CAUSES | _SOURCES


def reworded(message: str) -> str:
    for pattern, wording in REWORDINGS.items():
        if match := re.match(pattern, message := str(message)):
            parts = match.groupdict()
            if "cause" in parts:
                parts["cause"] = reworded(parts["cause"])
            return str(wording).format_map(parts)
    return message


def origins(sources: str) -> list[str]:
    """The extractor lists where a value came from with commas, which a quotation may hold too."""
    listed = re.findall(r"(?:“[^”]*”|\([^)]*\)|[^,])+", sources)
    return list(dict.fromkeys(reworded(source.strip()) for source in listed))
