"""Heads. Each keeps to the head's box but for the nose and beard, so that any hair fits it."""

from colors import BLUE, GOLD, HAIR, INK, SKIN, WHITE, Color, hair_ramp, skin_ramp
from sculpt import ALL, Grid

FEATURES = {"K": INK, "W": WHITE, "B": BLUE, "G": GOLD,
            "E": Color(52, 150, 92), "O": Color(92, 52, 28), "P": Color(204, 92, 96)}
AUBURN = hair_ramp(Color(214, 112, 56), Color(122, 50, 32))
RAVEN = hair_ramp(Color(88, 68, 62), Color(36, 28, 32))
BRONZE = skin_ramp(Color(196, 138, 94), Color(122, 76, 52))


def skull(profile: str, face: str) -> Grid:
    """A head with cropped hair, from drawings of its side and its face."""
    head = Grid()
    head.box((14, 17), (10, 13), 33, SKIN[2])
    head.side((12, 19), 8, 41, FEATURES, profile)
    head.front(19, 15, 41, FEATURES, face)
    for x in (13, 16, 18):
        head.paint(x, (8, 13), 41, HAIR[0])
        head.paint(x, 8, (38, 40), HAIR[2])
    for x in (12, 19):
        head.carve(x, 8, ALL)
        head.carve(x, 15, 41)
    return head


def pirate_face() -> Grid:
    head = skull(profile="""
        bbbbbbb
        bbbbbbx
        bbbbbxx
        cbbyxbx
        cccyxbx
        cccGxbb
        .yyybbb
        ..yyccb
    """, face="""
        bbwKwwbb
        wddwKwww
        wWBwwKKK
        wWBwwKKw
        xwwxxwwx
        bxaaaaxb
        badWGdab
        bbbbbbbb
    """)
    head.box((15, 16), 16, 37, SKIN[1])
    head.box((14, 17), 15, 33, HAIR[1])
    head.box((15, 16), 16, (33, 34), HAIR[1])
    # The patch's strap runs round the head.
    head.paint(12, (9, 14), 39, INK)
    head.paint((13, 15), 8, 39, INK)
    head.paint((16, 18), 8, 40, INK)
    return head


def freckled_face() -> Grid:
    head = skull(profile="""
        bbbbbbb
        bbbbbbb
        bbbbbbw
        cbbbxww
        cccbyww
        cccxGxw
        .ccxxxw
        ..yyxxx
    """, face="""
        bbbbbbbb
        bccwwccb
        KKKwwKKK
        wWEwwEWw
        wWEwwEWw
        xywxxwyx
        wwwPPwww
        xxwwwwxx
    """)
    for x in (12, 19):
        head.carve(x, ALL, 34)
    return head.tinted(AUBURN)


def scarred_face() -> Grid:
    head = skull(profile="""
        bbbbbbb
        bbbbbbx
        bbbbbbx
        cbbyxbx
        cccyxbx
        cccxxbx
        .yyxxxx
        ..yyyyx
    """, face="""
        bbwwwwPb
        wccwwccw
        wWKwwKWw
        wWOwwOWw
        xwwxxwPx
        xxbbbbxx
        xxbWWbxx
        yxbbbbxy
    """)
    head.front(16, 16, 37, {}, """
        xx
        ..
        ..
        bb
        cc
    """)
    head.box((15, 16), 15, 33, HAIR[2])
    return head.tinted(RAVEN, BRONZE)
