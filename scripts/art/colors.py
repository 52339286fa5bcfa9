"""Colours that several models share, and the reserved slots that the game recolors."""

from typing import NamedTuple


class Color(NamedTuple):
    red: int
    green: int
    blue: int
    slot: int = 0  # A reserved palette slot; 0 takes any free one.


def ramp(first_slot: int, light: Color, dark: Color) -> list[Color]:
    """Four reserved slots, in even steps from light to dark."""
    def mix(channel: int, step: int) -> int:
        return round(light[channel] + (dark[channel] - light[channel]) * step / 3)

    return [Color(mix(0, step), mix(1, step), mix(2, step), first_slot + step)
            for step in range(4)]


def trim_ramp(light: Color, dark: Color) -> list[Color]:
    return ramp(241, light, dark)


def hair_ramp(light: Color, dark: Color) -> list[Color]:
    return ramp(245, light, dark)


def skin_ramp(light: Color, dark: Color) -> list[Color]:
    return ramp(249, light, dark)


def keyed(keys: str, colors: list[Color]) -> dict[str, Color]:
    """A legend for drawings, with one character a colour."""
    return dict(zip(keys, colors, strict=True))


# The placeholders match no swatch of the game, so every recolor changes them.
TRIM = trim_ramp(Color(255, 214, 92), Color(170, 108, 30))
HAIR = hair_ramp(Color(168, 166, 172), Color(66, 62, 72))
SKIN = skin_ramp(Color(244, 194, 152), Color(176, 112, 84))
MARKER = Color(255, 0, 255, 255)

WHITE = Color(246, 243, 234)
LINEN = Color(220, 216, 208)
GRAY = Color(176, 178, 186)
INK = Color(26, 24, 32)
BLACK = Color(44, 43, 54)
CHARCOAL = Color(62, 61, 76)
RED = Color(204, 44, 48)
WINE = Color(146, 28, 44)
GOLD = Color(240, 188, 60)
BRASS = Color(190, 136, 42)
TAN = Color(164, 112, 64)
LEATHER = Color(120, 76, 44)
UMBER = Color(74, 46, 32)
SILVER = Color(228, 236, 244)
STEEL = Color(172, 186, 204)
IRON = Color(112, 124, 146)
BLUE = Color(44, 124, 220)
NAVY = Color(38, 66, 116)

# In every drawing, 1-4 are trims, a-d hair and w-z skin, each from light to dark.
RESERVED = keyed("1234", TRIM) | keyed("abcd", HAIR) | keyed("wxyz", SKIN) | {"@": MARKER}
