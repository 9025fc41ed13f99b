"""Product pictures, drawn as SVG."""

from random import Random

_PRINTS = {
    "dots": '<g fill="{ink}" opacity=".7"><circle cx="12" cy="12" r="4"/>'
    '<circle cx="36" cy="36" r="4"/></g>',
    "flowers": '<g fill="{ink}" opacity=".6"><ellipse cx="24" cy="24" rx="13" ry="4"/>'
    '<ellipse cx="24" cy="24" rx="4" ry="13"/><circle r="4"/><circle cx="48" r="4"/>'
    '<circle cy="48" r="4"/><circle cx="48" cy="48" r="4"/></g>',
    "twill": '<path d="M0 6H48M0 18H48M0 30H48M0 42H48" stroke="{ink}" opacity=".25"/>',
    "slubs": '<path d="M2 7H30M20 19H46M0 30H14M16 41H40" stroke="{ink}" opacity=".3"/>',
    "plain": "",
}

# Each shape's outline, and the seams drawn over it.
_SHAPES = {
    "cloth": ("M0 0H400V400H0Z", ""),
    "scarf": (
        "M200 28Q280 122 372 200Q278 278 200 372Q120 280 28 200Q122 122 200 28Z",
        "M200 62Q266 136 338 200Q264 264 200 338Q134 266 62 200Q136 136 200 62Z",
    ),
    "pillow": (
        "M36 92Q200 116 364 92Q346 200 364 308Q200 284 36 308Q54 200 36 92Z",
        "M64 118Q200 134 336 118Q326 200 336 282Q200 266 64 282Q74 200 64 118Z",
    ),
    "quilt": (
        "M84 104H316Q352 104 352 138Q352 162 336 168Q360 174 360 202Q360 228 340 234Q366 240 "
        "366 270Q366 304 326 304H74Q34 304 34 270Q34 240 60 234Q40 228 40 202Q40 174 64 168"
        "Q48 162 48 138Q48 104 84 104Z",
        "M64 168Q200 180 336 168M60 234Q200 246 340 234",
    ),
    "shirt": (
        "M162 52Q200 78 238 52L298 78Q336 160 358 268L318 280L278 164L286 346Q200 366 114 346"
        "L122 164L82 280L42 268Q64 160 102 78Z",
        "M162 52L170 112L200 96L230 112L238 52M200 96V354",
    ),
    "dress": (
        "M156 34H168Q200 92 232 34H244Q244 90 258 112L240 172Q286 260 304 356Q200 386 96 356"
        "Q114 260 160 172L142 112Q156 90 156 34Z",
        "M160 172Q200 184 240 172",
    ),
    "tie": ("M172 34H228L216 84L246 316L200 372L154 316L184 84Z", "M184 84H216"),
    "mask": (
        "M44 196Q52 126 200 126Q348 126 356 196Q356 274 276 274Q236 272 200 238Q164 272 124 274"
        "Q44 274 44 196Z",
        "M98 196Q128 224 158 196M242 196Q272 224 302 196",
    ),
    "cone": (
        "M186 44H214L217 78H244L288 328Q200 364 112 328L156 78H183Z",
        "M152 104L256 150M145 144L264 196M138 184L272 242M131 224L280 288M124 264L270 330",
    ),
}


def _mix(colour: str, towards: int, share: float) -> str:
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(each + (towards - each) * share) for each in channels).hex()


def draw(shape: str, colour: str, motif: str, chance: Random) -> str:
    """A shape cut from draped cloth of one colour."""
    outline, seams = _SHAPES[shape]
    light, dark = _mix(colour, 255, 0.5), _mix(colour, 0, 0.42)
    ink = dark if sum(bytes.fromhex(colour[1:])) > 560 else _mix(colour, 255, 0.75)
    bend, turn = chance.randint(50, 130), chance.randint(-50, 50)
    folds, left = "", -140
    while left < 520:
        for shade, width in ((dark, chance.randint(12, 26)), (light, chance.randint(8, 20))):
            sway = bend + chance.randint(-25, 25)
            folds += (
                f'<path d="M{left} -120C{left + sway} 100 {left - sway} 280 {left + 30} 520" '
                f'stroke="{shade}" stroke-width="{width}"/>'
            )
            left += chance.randint(24, 58)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400" viewBox="0 0 400 400">'
        f'<defs><clipPath id="cut"><path d="{outline}"/></clipPath>'
        '<filter id="soft"><feGaussianBlur stdDeviation="8"/></filter>'
        '<pattern id="print" width="48" height="48" patternUnits="userSpaceOnUse" '
        f'patternTransform="rotate({turn})">{_PRINTS[motif].format(ink=ink)}</pattern></defs>'
        '<rect width="400" height="400" fill="#f1ede6"/>'
        f'<path d="{outline}" transform="translate(3 8)" opacity=".25" filter="url(#soft)"/>'
        f'<g clip-path="url(#cut)"><rect width="400" height="400" fill="{colour}"/>'
        f'<g fill="none" opacity="{0.95 if shape == "cloth" else 0.55}" filter="url(#soft)" '
        f'transform="rotate({turn} 200 200)">{folds}</g>'
        '<rect width="400" height="400" fill="url(#print)"/>'
        f'<path d="{seams}" fill="none" stroke="{ink}" stroke-width="2.5" opacity=".7"/></g></svg>'
    )
