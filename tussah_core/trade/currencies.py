"""Currencies: their signs and names, and which one a shared sign means in each country."""

from babel.core import get_global

_SIGNS = {
    "CNY": "¥ 元 圆 块钱 人民币 人民幣 rmb yuan cn¥",
    "USD": "$ us$ u$s 美元 美金 dollars",
    "EUR": "€ euro euros 欧元 歐元 евро",
    "GBP": "£ 英镑 英鎊",
    "JPY": "円 jp¥ 日元 日圓 yen",
    "TWD": "nt$ ntd nt 新台币 新台幣 新臺幣 台币 台幣",
    "HKD": "hk$ 港元 港币 港幣",
    "AUD": "a$ au$ 澳元",
    "CAD": "c$ ca$ cdn$ can$ 加元",
    "NZD": "nz$",
    "SGD": "s$ sg$",
    "MXN": "mx$",
    "BRL": "r$",
    "KRW": "₩ 원 韩元",
    "INR": "₹ rs rs. ₨",
    "RUB": "₽ руб руб. рублей рубля рубль р. р 卢布",
    "UAH": "₴ грн грн.",
    "KZT": "₸ тг тенге",
    "PLN": "zł",
    "CZK": "kč",
    "HUF": "ft",
    "RON": "lei",
    "BGN": "лв лв.",
    "SEK": "kr kr. :-",
    "HRK": "kn",
    "RSD": "din дин",
    "TRY": "₺ tl",
    "ILS": '₪ ש"ח',
    "THB": "฿ บาท baht",
    "VND": "₫ đ vnđ",
    "IDR": "rp rp.",
    "MYR": "rm",
    "PHP": "₱",
    "NGN": "₦",
    "BDT": "৳ tk",
    "KES": "ksh",
    "AED": "د.إ dhs",
    "SAR": "ر.س",
    "IRR": "ریال",
    "ZAR": "r",
    "MOP": "mop$ 澳门元 澳門元 澳门币 澳門幣",
    "GEL": "₾",
    "AZN": "₼",
    "AMD": "֏",
    "MNT": "₮",
    "CRC": "₡",
    "PYG": "₲",
    "LAK": "₭",
    "KHR": "៛",
    "GHS": "₵ gh₵",
}
# Every ISO 4217 currency that is legal tender somewhere, and those with a sign above.
CODES = frozenset(_SIGNS).union(
    code
    for used in get_global("territory_currencies").values()
    for code, _, end, is_tender in used
    if is_tender and not end
)
# In lower case, these are ordinary words. The first few are words or makers in capitals too.
_WORDS = frozenset("ALL AMD BAM BOB CUP GEL MOP SOS TOP TMT SSP SDG".split())
_CAPITALS_ONLY = _WORDS | {"MAD", "PEN", "DOP", "ERN", "YER", "GIP", "LAK", "NAD"}
_CODE_OF = {sign: code for code, signs in _SIGNS.items() for sign in signs.split()}
_CODE_OF |= {code.lower(): code for code in CODES - _CAPITALS_ONLY}
_CODE_OF |= {f"{s[:2]} $": code for s, code in _CODE_OF.items() if len(s) == 3 and s[2] == "$"}
SIGNS = frozenset(_CODE_OF)
CAPITAL_SIGNS = _CAPITALS_ONLY - _WORDS

# The other currencies that a sign may stand for.
_DOLLARS = "AUD CAD NZD SGD HKD TWD MXN ARS CLP COP UYU MOP JMD TTD BBD BSD BZD BND FJD NAD XCD DOP"
_ALSO = {"$": _DOLLARS, "dollars": _DOLLARS, "¥": "JPY", "元": "TWD HKD MOP", "lei": "MDL"}
_ALSO |= dict.fromkeys(["kr", "kr.", ":-"], "NOK DKK ISK")
_ALSO |= dict.fromkeys(["rs", "rs.", "₨"], "PKR LKR NPR")
_ALSO |= dict.fromkeys(["руб", "руб.", "р."], "BYN")

# Only countries whose sign is shared need to be here.
OF_COUNTRY = {
    "au": "AUD", "ca": "CAD", "nz": "NZD", "sg": "SGD", "hk": "HKD", "tw": "TWD", "mx": "MXN",
    "ar": "ARS", "cl": "CLP", "uy": "UYU", "jp": "JPY", "no": "NOK", "dk": "DKK", "is": "ISK",
    "pk": "PKR", "lk": "LKR", "np": "NPR", "by": "BYN", "md": "MDL", "mo": "MOP",
}  # fmt: skip

# Where 1.280 is more than a thousand.
DOT_GROUPS_THOUSANDS = frozenset(
    "EUR BRL TRY IDR VND DKK NOK SEK ISK ARS CLP COP UYU HUF RON CZK PLN HRK RSD RUB UAH".split()
)


def currency_code(sign: str, local: str | None = None) -> str | None:
    """The ISO 4217 code for a sign, name or code. A shared sign means `local` if it can."""
    if sign.strip() in CODES:
        return sign.strip()
    sign = sign.strip().lower().replace("￥", "¥")
    if local and local in _ALSO.get(sign, ""):
        return local
    return _CODE_OF.get(sign)
