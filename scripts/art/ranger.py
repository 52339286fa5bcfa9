"""An armor skin with a hood: a leather jerkin over forest green."""

from body import assemble, bare_hand
from colors import HAIR, LEATHER, LINEN, TAN, TRIM, UMBER, Color
from faces import AUBURN, freckled_face
from hair import fitted
from sculpt import ALL, Grid

LEAF = Color(92, 156, 84)
MOSS = Color(58, 120, 70)
PINE = Color(36, 80, 58)
CANVAS = Color(186, 166, 124)
CLOTH = {"F": LEAF, "M": MOSS, "P": PINE, "L": LEATHER, "O": TAN, "U": UMBER, "W": LINEN}


def jerkin() -> Grid:
    torso = Grid()
    torso.post((11, 20), (9, 14), (20, 28), LEATHER)
    torso.box((11, 20), (9, 14), (29, 32), MOSS)
    torso.paint(ALL, ALL, (20, 21), MOSS)
    torso.paint(ALL, ALL, (22, 23), UMBER)
    torso.front(19, 14, 28, CLOTH, """
        OOLUULOO
        OOLWWLOO
        LOLUULOL
        LOLWWLOL
        LLLUULLL
        ...11...
        ...22...
    """)
    torso.front(20, 15, 32, CLOTH, """
        .FFMPPMFF.
        MMFF11FFMM
        2MMM22MMM2
        .22M..M22.
        ...2..2...
    """)
    torso.front(19, 9, 29, CLOTH, "2MMMMMM2 .2MMMM2. ..2MM2.. ...22...")
    return torso


def capelet() -> Grid:
    arm = Grid()
    arm.box((21, 24), (10, 13), (25, 32), LINEN)
    arm.post((21, 25), (9, 14), (30, 31), MOSS)
    arm.post((21, 25), (9, 14), 29, TRIM[1])
    arm.box((21, 24), (10, 13), 32, LEAF)
    return arm


def bracer() -> Grid:
    forearm = bare_hand()
    forearm.box((21, 24), (10, 13), (20, 23), LEATHER)
    forearm.box((21, 24), (10, 13), 24, LINEN)
    forearm.paint(ALL, ALL, 21, UMBER)
    forearm.box(25, (11, 12), (20, 23), TAN)
    forearm.paint(25, ALL, 22, TRIM[0])
    return forearm


def tunic_leg() -> Grid:
    thigh = Grid()
    thigh.box((16, 19), (10, 13), (10, 19), CANVAS)
    for y in (10, 13):
        thigh.carve(16, y, (10, 17))
    for y in (9, 14):
        thigh.front(19, y, 19, CLOTH, "MMMP MMMP MMM3 MM3. 33..")
    thigh.box(20, (10, 13), (15, 19), MOSS)
    thigh.box(20, (10, 13), 14, TRIM[2])
    return thigh


def laced_boot() -> Grid:
    shin = Grid()
    shin.box((17, 19), (10, 13), (2, 8), UMBER)
    shin.box((16, 19), (10, 13), 9, CANVAS)
    shin.box((17, 19), (9, 14), 8, LEATHER)
    shin.box(20, (10, 13), 8, LEATHER)
    for z in (3, 5):
        shin.paint(ALL, ALL, z, TAN)
    shin.box((16, 19), (10, 13), (0, 1), UMBER)
    shin.box((17, 19), (14, 15), (0, 1), LEATHER)
    return shin


def hood() -> Grid:
    cowl = Grid()
    cowl.post((11, 20), (7, 16), (34, 42), MOSS)
    cowl.box((10, 21), (9, 14), (35, 39), MOSS)
    cowl.post((13, 18), (7, 16), 43, LEAF)
    cowl.box((12, 19), (8, 15), 33, PINE)
    cowl.paint(ALL, ALL, 34, PINE)
    cowl.paint((15, 16), ALL, ALL, PINE)
    cowl.carve((12, 19), 16, (33, 40))
    cowl.front(20, 16, 43, CLOTH, """
        ...2112...
        .22PPPP22.
        2Pbaabbab2
        2b......b2
        2........2
        2........2
        2........2
        3........3
        .3......3.
        .P......P.
    """)
    cowl.front(17, 6, 42, CLOTH, "FFFF MMMM MMMM .MM. .MM. .PP. .22.")
    cowl.box(19, 16, 39, HAIR[2])
    return fitted(cowl).tinted(AUBURN)


def ranger() -> dict[str, Grid]:
    body = assemble(jerkin(), capelet(), bracer(), tunic_leg(), laced_boot())
    return {"cabeca": freckled_face(), "capuz": hood()} | body
