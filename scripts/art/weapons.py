"""Weapons, as they sit in a hanging hand: the blade or barrel along +Y. `@` is the grip marker."""

from colors import (BRASS, CHARCOAL, GOLD, INK, IRON, LEATHER, MARKER, NAVY, RED, SILVER, STEEL,
                    TAN, TRIM, UMBER, WHITE, WINE, Color)
from sculpt import Grid

PARTS = {"S": SILVER, "T": STEEL, "I": IRON, "G": GOLD, "B": BRASS, "L": LEATHER, "U": UMBER,
         "O": TAN, "K": INK, "R": RED, "M": WINE, "N": NAVY, "W": WHITE, "C": CHARCOAL}


def hilted(legend: dict[str, Color], middle: str, cheeks: str) -> Grid:
    """A sword three voxels thick, from its middle layer and the layer on either side."""
    sword = Grid()
    sword.side((0, 2), 0, 6, legend, cheeks)
    sword.side(1, 0, 6, legend, middle)
    return sword


def sword() -> Grid:
    return hilted(PARTS, middle="""
        ......1...................
        ......2...................
        2LULUL2SSSSSSSSSSSSSSSSS..
        1LU@UL1223IIIIIIIITTTTTSSS
        2LULUL2TTTTTTTTTTTTTTTTT..
        ......2...................
        ......1...................
    """, cheeks="""
        .......
        ......3
        ......2
        2.....1
        ......2
        ......3
    """)


def sun_sword() -> Grid:
    flame = {"Y": Color(255, 244, 190), "F": Color(255, 176, 48), "E": Color(240, 96, 36)}
    return hilted(PARTS | flame, middle="""
        ......11..................
        .....22..E...EE...EE......
        2MRMRM22EFEEEFFEEEFFEEF...
        1MR@RM11YYYYYYYYYYYYYYYYYF
        2MRMRM22EFEEFFEEEFFEEEFF..
        .....22..E..EE...EE.......
        ......11..................
    """, cheeks="""
        ........
        ......3.
        ......22
        R.....RR
        ......22
        ......3.
    """)


def shield() -> Grid:
    """Round and domed, with a white cross."""
    grid = Grid()
    grid.side(1, 0, 13, PARTS, """
        ....TTSSTT....
        ..TTTOLOLTTT..
        .TSTLOLOLOTST.
        .TTOLOLOLOLTT.
        TTLOLOLOLOLOTT
        TOLOLOLOLOLOLT
        SOLOLOLOLOLOLS
        SOLOLOLOLOLOLS
        TOLOLOLOLOLOLT
        TTLOLOLOLOLOTT
        .TTOLOLOLOLTT.
        .TSTLOLOLOTST.
        ..TTTOLOLTTT..
        ....TTSSTT....
    """)
    grid.side(0, 1, 12, PARTS, """
        ....2222....
        ..22NNNN22..
        .2NNNWSNNN2.
        .2NNNWSNNN2.
        2NNNNWSNNNN2
        2NSSS11WWWN2
        2NWWW12SSSN2
        2NNNNSWNNNN2
        .2NNNSWNNN2.
        .2NNNSWNNN2.
        ..22NNNN22..
        ....2222....
    """)
    grid.box(2, (4, 9), (6, 7), UMBER)
    grid.box(2, 7, 6, MARKER)
    return grid


def katana() -> Grid:
    """The edge is underneath."""
    grid = Grid()
    grid.side(0, 0, 2, PARTS, """
        .......2......................
        2MMKMMK12TTTTTTTTTTTTTTTTTTTSS
        2KMMKMM22SSSSSSSSSSSSSSSSSSS..
    """)
    grid.side(1, 0, 2, PARTS, """
        .......2
        2MM@MMK1
        2KMMKMM2
    """)
    return grid


def pistol() -> Grid:
    grid = Grid()
    grid.side((0, 1), 0, 5, PARTS, """
        .C.TTTTTTT1
        .L22CCCCCC2
        LLLOOOOOO..
        LL.B.......
        LLB........
        22.........
    """)
    grid.box(1, 1, 1, MARKER)
    grid.box((0, 1), 1, 0, TRIM[2])
    return grid
