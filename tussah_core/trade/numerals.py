"""Numbers that are spelled in Chinese."""

import re

DIGITS = dict(zip("零一二三四五六七八九两", [*range(10), 2], strict=True))
POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_DIGIT, _POWER = "".join(DIGITS), "".join(POWERS)
SPELLED = f"[{_DIGIT}]?[{_POWER}][{_DIGIT}{_POWER}]{{0,8}}|[一二三四五六七八九两]"
# Not the 万 of 1.2万, the 千 of 千克, or the "per" of 元一米.
_NUMBER = re.compile(
    rf"(?<![\d{_DIGIT}{_POWER}元块])(?!千[克米])({SPELLED})(?<!千(?=[克米]))(?:点([{_DIGIT}]+))?"
)


def spelled_number(text: str) -> int:
    """Of text that matches `SPELLED`, such as 两百五."""
    total, digit, step = 0, 0, 1
    for character in text:
        if character in DIGITS:
            digit, step = DIGITS[character], step if character != "零" else 1
            continue
        power = POWERS[character]
        total = (total + digit or 1) * power if power == 10_000 else total + (digit or 1) * power
        digit, step = 0, power // 10
    return total + digit * step


def with_figures(text: str) -> str:
    """For text that is known to state an amount: 十九姆米 gives 19姆米."""

    def figures(match: re.Match[str]) -> str:
        fraction = "".join(str(DIGITS[each]) for each in match[2] or "")
        return f"{spelled_number(match[1])}.{fraction}".rstrip(".")

    if re.search(r"\d", text):
        return text
    return _NUMBER.sub(figures, re.sub(f"([米块])([{_DIGIT}]+)$", r"点\2\1", text))  # 一米五
