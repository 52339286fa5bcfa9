"""An armor skin with a helmet: plate over mail, under a tabard."""

from body import assemble, bare_hand
from colors import (BLUE, CHARCOAL, INK, IRON, NAVY, RED, SILVER, STEEL, TRIM, UMBER, WHITE, WINE)
from faces import scarred_face
from hair import fitted
from sculpt import ALL, Grid

PLATE = {"S": SILVER, "T": STEEL, "I": IRON, "K": INK, "B": BLUE, "N": NAVY, "W": WHITE,
         "R": RED, "M": WINE}


def cuirass() -> Grid:
    torso = Grid()
    torso.post((11, 20), (9, 14), (20, 25), IRON)
    torso.box((11, 20), (9, 14), (26, 32), STEEL)
    torso.paint((13, 18), ALL, ALL, NAVY)
    torso.paint((14, 17), 9, ALL, BLUE)
    torso.paint(ALL, ALL, (22, 23), UMBER)
    torso.paint((13, 18), ALL, 32, IRON)
    torso.front(19, 15, 31, PLATE, """
        STTTTTTS
        2BBBBBB2
        2BB11BB2
        2B1WW1B2
        2B1WW1B2
        .2B11B2.
        .2BBBB2.
        ..2222..
    """)
    torso.box((15, 16), 14, (22, 23), TRIM[0])
    torso.paint((14, 17), 14, (20, 21), BLUE)
    return torso


def pauldron() -> Grid:
    arm = Grid()
    arm.box((21, 24), (10, 13), (25, 32), IRON)
    arm.paint(ALL, ALL, 26, CHARCOAL)
    arm.post((21, 26), (9, 14), (30, 32), STEEL)
    arm.post((22, 26), (9, 14), 29, TRIM[1])
    arm.box((22, 25), (10, 13), 33, SILVER)
    arm.box((23, 25), (11, 12), 34, TRIM[0])
    arm.box(25, (10, 13), (27, 28), STEEL)
    return arm


def vambrace() -> Grid:
    forearm = bare_hand()
    forearm.box((21, 24), (10, 13), (20, 24), STEEL)
    forearm.box(25, (10, 13), (22, 24), SILVER)
    forearm.box(25, (11, 12), (18, 21), STEEL)
    forearm.paint(ALL, ALL, 20, TRIM[1])
    return forearm


def cuisse() -> Grid:
    thigh = Grid()
    thigh.box((16, 19), (10, 13), (10, 19), CHARCOAL)
    for y in (10, 13):
        thigh.carve(16, y, (10, 15))
    thigh.box(20, (10, 13), (15, 19), STEEL)
    thigh.paint(20, ALL, 15, TRIM[2])
    for y in (9, 14):
        thigh.front(19, y, 19, PLATE, """
            TNBB
            TNBB
            SNBB
            TNBB
            32BB
            .2BB
            ..22
        """)
    return thigh


def greave() -> Grid:
    shin = Grid()
    shin.box((17, 19), (10, 13), (2, 8), STEEL)
    shin.box((16, 19), (10, 13), 9, IRON)
    shin.paint(ALL, 10, ALL, IRON)
    shin.front(19, 14, 9, PLATE, "S1S TTT .S. .S. .S. .S. .T. TTT")
    shin.box(20, (11, 12), (8, 9), TRIM[1])
    shin.box((16, 19), (10, 13), (0, 1), IRON)
    shin.box((17, 19), (14, 15), 0, IRON)
    shin.box((17, 19), (14, 15), 1, SILVER)
    return shin


def helmet() -> Grid:
    helm = Grid()
    helm.post((11, 20), (7, 16), (34, 42), STEEL)
    helm.box((12, 19), 16, 33, IRON)
    helm.post((13, 18), (9, 15), 43, SILVER)
    helm.paint(ALL, ALL, 34, IRON)
    helm.paint(ALL, ALL, 41, TRIM[1])
    helm.paint(ALL, (15, 16), 39, INK)
    for x in (10, 21):
        helm.box(x, (12, 13), (38, 39), TRIM[1])
    helm.front(19, 17, 41, PLATE, """
        ..2112..
        .SS11SS.
        ...22...
        .SS22SS.
        .TT22TT.
        .TK22KT.
        .TT22TT.
        ..T33T..
        ...II...
    """)
    helm.side((15, 16), 5, 47, PLATE, """
        ...RRRRR...
        .RRRRRRRRR.
        RRMMMMMMRR.
        RM...2222..
        RM.........
        RM.........
        M..........
    """)
    return fitted(helm)


def knight() -> dict[str, Grid]:
    body = assemble(cuirass(), pauldron(), vambrace(), cuisse(), greave())
    return {"cabeca": scarred_face(), "elmo": helmet()} | body
