"""Hair and hats. They wrap the head's box and never enter it, so they fit every face."""

from colors import BLACK, CHARCOAL, GOLD, HAIR, RED, TRIM, WHITE, WINE, Color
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
    hat = Grid()
    hat.box((12, 19), 7, (36, 40), HAIR[1])
    hat.box(20, (8, 10), (37, 40), HAIR[1])
    hat.box(20, (11, 13), 40, HAIR[0])
    hat.box(20, (8, 9), 36, HAIR[2])
    hat.box(18, 7, (35, 39), HAIR[2])
    hat.symmetrize()
    hat.front(18, 6, 39, {"R": RED, "M": WINE}, """
        .abba.
        .abba.
        .RMMR.
        RRbbRR
        .abba.
        .abbb.
        ..ba..
        ..bb..
        ..cb..
        ..c...
    """)
    hat.post((11, 20), (7, 16), 41, RED)
    # Locks escape the band where the brim leaves them in view from above.
    for x in (11, 20):
        hat.box(x, (13, 15), 41, HAIR[0])
        hat.box(x, 13, (38, 40), HAIR[1])

    felt = {"K": BLACK, "C": CHARCOAL, "G": GOLD}
    hat.top(22, 5, 42, felt, """
        GG..........GG
        GKKK......KKKG
        .KKKKKKKKKKKK.
        .KKKKKKKKKKKK.
        .KKKKKKKKKKKK.
        ..KKKKKKKKKK..
        ..KKKKKKKKKK..
        ..KKKKKKKKKK..
        ...KKKKKKKK...
        ...KKKKKKKK...
        ....KKKKKK....
        ....KKKKKK....
        .....KKKK.....
        ......KK......
    """)
    # The brim is turned up along the three sides and dips at the corners. Digits are its top.
    brim = """
        33..........33
        3.44......44.3
        4...555555...4
        4............4
        .5..........5.
        .5..........5.
        ..5........5..
        ..5........5..
        ...5......5...
        ...5......5...
        ....4....4....
        ....4....4....
        .....4..4.....
        ......44......
    """
    for row, line in enumerate(brim.split()):
        for column, digit in enumerate(line):
            if digit != ".":
                hat.box(22 - column, 5 + row, (42, 39 + int(digit)), BLACK)
                hat.box(22 - column, 5 + row, 40 + int(digit), GOLD)
    hat.carve((9, 22), (17, 18), 42)
    hat.post((13, 18), (8, 13), (43, 45), BLACK)
    hat.post((14, 17), (9, 12), 46, CHARCOAL)
    hat.top(16, 14, (43, 44), {}, "22 11")

    plume = {"P": PINK, "R": ROSE, "W": WHITE}
    hat.side(19, 5, 47, plume, """
        .PPPP..
        PPRRPP.
        P...RPW
        .....RW
    """)
    hat.side(20, 5, 47, plume, """
        PPP.
        R.PP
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
