"""Hair and hats. They wrap the head's box and never enter it, so they fit every face."""

from colors import BLACK, CHARCOAL, GOLD, HAIR, INK, RED, TRIM, WHITE, WINE, Color
from faces import AUBURN, RAVEN
from sculpt import Grid

PINK = Color(250, 124, 176)
ROSE = Color(218, 76, 140)


def fitted(hair: Grid) -> Grid:
    """Clears the room that the head, the nose and the beard take."""
    hair.carve((12, 19), (8, 15), (33, 41))
    hair.carve((13, 18), 16, (33, 38))
    return hair


def tricorn() -> Grid:
    """It rides high, so that the whole face shows to a camera above."""
    hat = Grid()
    hat.box((12, 19), 7, (36, 41), HAIR[1])
    hat.box(18, 7, (35, 40), HAIR[2])
    hat.box(20, (8, 10), (37, 41), HAIR[1])
    hat.box(20, (8, 9), 36, HAIR[2])
    hat.box(20, (11, 13), (38, 41), HAIR[1])
    # These locks stand where the brim leaves them in view from above.
    hat.box(21, (11, 12), (37, 39), HAIR[1])
    hat.symmetrize()
    hat.box((15, 16), 7, (33, 35), HAIR[2])
    hat.front(18, 6, 37, {"R": RED, "M": WINE}, """
        .abba.
        RRMMRR
        R.ab.R
        ..ab..
        ..ab..
        ..ba..
        ..bb..
        ..c...
    """)
    hat.post((11, 20), (7, 16), 42, BLACK)

    # The brim is turned up along the three sides and dips at the corners. A digit is the height of
    # its gold edge, and a dash is the felt inside.
    brim = """
        33..........33
        3-4444444444-3
        4------------4
        .5----------5.
        .5----------5.
        ..5--------5..
        ..5--------5..
        ...5------5...
        ...5------5...
        ....5----5....
        .....5--5.....
        ......44......
    """
    for y, line in enumerate(brim.split(), start=6):
        for x, key in enumerate(line, start=9):
            if key == "-":
                hat.box(x, y, (43, 44 if y > 8 else 43), INK)
            elif key != ".":
                hat.box(x, y, (43, 39 + int(key)), BLACK)
                hat.box(x, y, 40 + int(key), GOLD)
    hat.post((13, 18), (8, 12), (44, 45), BLACK)
    hat.post((14, 17), (9, 13), (45, 46), CHARCOAL)
    hat.box((15, 16), 13, 46, TRIM[0])

    plume = {"P": PINK, "R": ROSE, "W": WHITE}
    hat.front(22, 10, 47, plume, """
        .PPP.
        PRRPW
    """)
    hat.front(22, 9, 47, plume, """
        PPP.
        R.RP
    """)
    return fitted(hat)


def braid() -> Grid:
    hair = Grid()
    hair.post((11, 20), (7, 16), (41, 42), HAIR[1])
    hair.post((13, 18), (8, 14), 43, HAIR[1])
    hair.side((11, 20), 7, 40, {}, """
        bbbbbbbbb
        bbbbbbbb.
        cbbbb.bb.
        ccbb..bb.
        ccc...cb.
        .c.....c.
    """)
    hair.box(21, (9, 13), (39, 41), HAIR[1])
    hair.box(10, (9, 13), (39, 41), HAIR[1])
    for x in (11, 20):
        hair.carve(x, 7, (35, 41))
    for x in (12, 14, 18):
        hair.paint(x, (7, 16), (42, 43), HAIR[0])
    hair.paint(17, (9, 16), (42, 43), HAIR[2])
    hair.front(19, 16, 41, {}, """
        bbcabbab
        b....bab
        .......b
    """)
    hair.front(16, 17, 42, {}, "aab. .bab")
    hair.box((20, 21), (13, 14), 42, TRIM[0])
    hair.box(21, 14, (40, 41), TRIM[1])
    hair.front(17, 6, 41, {}, """
        .aa.
        abba
        abba
        .22.
        aacb
        bcaa
        aacb
        bcaa
        .ac.
        .ca.
        .22.
        abba
        .bb.
        .c..
    """)
    return fitted(hair).tinted(AUBURN)


def tousled() -> Grid:
    hair = Grid()
    hair.post((11, 20), (7, 16), 42, HAIR[1])
    hair.box((12, 19), 7, (36, 40), HAIR[2])
    hair.box(20, (8, 10), (38, 40), HAIR[1])
    hair.box(20, (11, 13), 40, HAIR[1])
    hair.box(20, 13, (37, 39), HAIR[2])
    hair.box(21, (8, 9), 42, HAIR[1])
    hair.box(21, (12, 13), 42, HAIR[0])
    hair.box((17, 18), 7, 35, HAIR[3])
    hair.symmetrize()
    hair.top(20, 6, 43, {}, """
        ..a..aa...
        .ab..bb.a.
        .bb.abb.ba
        ...abb..bb
        aa.bb.aa..
        bb...abb.a
        ..aa.bb.ab
        .abb....bb
        .bb.aa.a..
        ...abbab..
        ..abbbbb..
        ...ab.a...
    """)
    hair.front(18, 17, 42, {}, ".bb.bb ..c..c")
    hair.post((11, 20), (7, 16), 41, RED)
    hair.box((15, 16), 16, 41, TRIM[0])
    hair.front(18, 6, 42, {"R": RED, "M": WINE}, """
        ..RR..
        ..MM..
        .RR.R.
        .R..RR
        RR...R
        R....2
        2.....
    """)
    return fitted(hair).tinted(RAVEN)
