"""The harvest curve as an SVG picture that needs no style sheet."""

import math
from collections.abc import Sequence
from html import escape

_WIDTH, _HEIGHT = 640, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 616, 34, 268


def curve_svg(
    curve: Sequence[tuple[int, int]],
    across: str = "Pages fetched",
    up: str = "Records",
) -> str:
    across, up = escape(across), escape(up)
    x_ticks, y_ticks = _ticks(curve[-1][0]), _ticks(curve[-1][1])

    def x(pages: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * pages / x_ticks[-1], 1)

    def y(found: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * found / y_ticks[-1], 1)

    line = " ".join(f"{x(pages)},{y(found)}" for pages, found in curve)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="{up} / {across}" font-family="sans-serif" font-size="13" fill="#444">',
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#fff"/>',
        *(
            f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#ddd"/>'
            f'<text x="{_LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{tick:,}</text>'
            for tick in y_ticks
        ),
        *(
            f'<text x="{x(t)}" y="{_BOTTOM + 20}" text-anchor="middle">{t:,}</text>'
            for t in x_ticks
        ),
        f'<polyline points="{line}" fill="none" stroke="#9c2f3a" stroke-width="2.5"/>',
        f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 8}" text-anchor="middle">{across}</text>',
        f'<text x="12" y="18">{up}</text></svg>',
    ]
    return "\n".join(parts)


def _ticks(top: int) -> range:
    """Round numbers from 0 to at least `top`."""
    top = max(top, 1)
    power = 10 ** max(0, len(str(top)) - 2)
    step = next(n * power for n in (1, 2, 5, 10, 20) if top / (n * power) <= 6)
    return range(0, step * math.ceil(top / step) + 1, step)
