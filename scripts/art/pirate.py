"""The default outfit."""

from body import assemble, bare_hand
from colors import (BLACK, BRASS, CHARCOAL, GOLD, GRAY, LEATHER, LINEN, NAVY, RED, SKIN, TAN,
                    TRIM, UMBER, WHITE, WINE)
from faces import pirate_face
from sculpt import ALL, Grid

CLOTH = {"W": WHITE, "L": LINEN, "A": GRAY, "R": RED, "M": WINE, "G": GOLD, "B": BRASS, "U": UMBER}


def shirt() -> Grid:
    torso = Grid()
    torso.post((11, 20), (9, 14), (20, 32), WHITE)
    torso.box((11, 20), (9, 14), (27, 31), WHITE)
    for x in ((11, 12), (19, 20)):
        torso.paint(x, ALL, ALL, NAVY)
    torso.paint((13, 18), 9, ALL, GRAY)
    torso.paint(ALL, ALL, 20, BLACK)
    torso.paint(ALL, ALL, (21, 22), UMBER)
    torso.paint(ALL, ALL, (23, 24), RED)
    torso.paint(ALL, 9, 23, WINE)
    torso.paint((14, 17), (10, 14), 32, SKIN[1])
    torso.front(20, 14, 32, CLOTH, """
        ..WxxxxW..
        .2WxxxxW2.
        .2.WxxW.2.
        .2..LL..2.
        .2......2.
        .2......2.
        .3......3.
        .3.LLLL.3.
        ..........
        ...MMM....
        ...GGGG...
        ...GUUG...
        ...GGGG...
    """)
    # The sash climbs from the right hip over the left shoulder, and down the back.
    sash = """
        .......RRM
        .......RRM
        ......RRM.
        .....RRM..
        ....RRM...
        ...RRM....
        ..RRM.....
        .RRM......
        .RM.......
    """
    torso.front(20, 15, 32, CLOTH, sash)
    torso.front(20, 9, 32, CLOTH, sash)
    torso.box((12, 13), (9, 14), 32, RED)
    torso.carve(11, (9, 15), 32)
    torso.box(11, (10, 13), 32, NAVY)
    return torso


def sleeve() -> Grid:
    arm = Grid()
    arm.box((21, 24), (10, 13), (25, 32), WHITE)
    arm.box(25, (11, 12), (26, 29), WHITE)
    arm.paint(ALL, 10, ALL, LINEN)
    arm.paint(ALL, ALL, 25, LINEN)
    # An epaulette with its fringe.
    arm.box((21, 24), (10, 13), 32, NAVY)
    arm.box((22, 24), (11, 12), 33, TRIM[0])
    arm.box(25, (10, 13), 32, TRIM[1])
    arm.paint(24, ALL, 32, TRIM[1])
    arm.box(25, (10, 13), 31, TRIM[2])
    return arm


def cuff() -> Grid:
    forearm = bare_hand()
    forearm.box((21, 24), (10, 13), (22, 24), WHITE)
    forearm.paint(ALL, 10, (22, 24), LINEN)
    forearm.box((21, 24), (10, 13), (20, 21), NAVY)
    forearm.box(25, (11, 12), (20, 22), NAVY)
    forearm.paint(25, ALL, 21, TRIM[0])
    return forearm


def breeches() -> Grid:
    thigh = Grid()
    thigh.box((16, 19), (10, 13), (10, 19), BLACK)
    thigh.box(20, (11, 12), (12, 17), CHARCOAL)
    thigh.box((17, 19), 14, (12, 16), BLACK)
    thigh.box((17, 19), 9, (13, 18), BLACK)
    thigh.paint(18, 14, (13, 16), CHARCOAL)
    for y in (10, 13):
        thigh.carve(16, y, (10, 17))
    return thigh


def boot() -> Grid:
    shin = Grid()
    shin.box((17, 19), (10, 13), (2, 6), LEATHER)
    shin.box((17, 20), (9, 14), (7, 8), TAN)
    shin.box((16, 19), (10, 13), (7, 9), TAN)
    shin.paint(ALL, ALL, 9, BLACK)
    shin.box((17, 19), 14, 9, TAN)
    for y in (9, 14):
        shin.carve(20, y, ALL)
    for y in (10, 13):
        shin.carve(16, y, ALL)
    shin.box((16, 19), (10, 15), 0, UMBER)
    shin.box((16, 19), (10, 15), 1, LEATHER)
    shin.carve(16, (14, 15), ALL)
    shin.box((17, 19), 14, 2, LEATHER)
    shin.paint(ALL, ALL, 3, UMBER)
    shin.box(18, 14, 3, TRIM[0])
    return shin


def pirate() -> dict[str, Grid]:
    return {"cabeca": pirate_face()} | assemble(shirt(), sleeve(), cuff(), breeches(), boot())
