"""What the torso wears: cloaks, the scabbard and the holsters."""

from colors import (BRASS, GOLD, INK, LEATHER, RED, TAN, TRIM, UMBER, WHITE, WINE, Color)
from sculpt import ALL, Grid, marks


def cloak(legend: dict[str, Color], folds: str, half: str) -> Grid:
    """From a drawing of the right half, shoulders first. `folds` marks where the cloth stands out.

    The cloth lies at y 7 in the marked columns, and at y 8 in the others and under the collar.
    """
    grid = Grid()
    for column, row, color in marks(half, legend):
        x, z = 22 - column, 32 - row
        if folds[column] != "_" or row < 2:
            grid.box(x, 7, z, color)
        if folds[column] != "^" or row < 2:
            grid.box(x, 8, z, color)
    grid.symmetrize()
    return grid


def warrior_cloak() -> Grid:
    return cloak({"R": RED, "M": WINE, "W": WHITE, "G": GOLD}, folds="_|_||^^", half="""
        ..12222
        ..2RRRR
        ..MRRRR
        ..MRRRR
        ..MRRRW
        ..MRRWR
        .RMRRRW
        .RMRWWW
        .RMRRRW
        .RMRRRW
        .RMWRRW
        .RMWWRW
        .RMRWWW
        MRMRRRW
        MRMRRRR
        MRMRRRR
        MRMRRMR
        MRMRRMR
        MRMRRMR
        MRM22MR
        3232232
        323..32
        3.....2
    """)


def mage_cloak() -> Grid:
    night = {"V": Color(86, 62, 160), "D": Color(54, 40, 112), "H": Color(122, 94, 200), "W": WHITE}
    return cloak(night, folds="_|_||^^", half="""
        ..2HHDD
        ..2HHHD
        ..D2HHH
        ..DV2HH
        ..DVV2H
        ..DVVV2
        ..DVVV1
        ..DVVVV
        .VDVVVV
        .VDWVVV
        .VDVVV1
        .VDVV1V
        .VDV1VW
        .VDV1VW
        .VDVV1V
        .VDVVV1
        .VDVVVV
        DVDVWVV
        DVDVVVV
        DVDVVDV
        DWDVVDV
        DVDVVDW
        DVDVVDV
        DVDWVDV
        DVDVVDV
        DVDVVDV
        3232232
        DVDVVDV
        D2D2VD2
        3232232
        32.22.2
    """)


def scabbard() -> Grid:
    grid = Grid()
    for y in range(4, 16):
        middle = 22 - (16 - y) // 2
        grid.box((8, 9), y, (max(middle - 1, 16), min(middle + 1, 22)), WINE)
    grid.paint(ALL, (4, 5), ALL, TRIM[1])
    grid.paint(ALL, 9, ALL, INK)
    grid.paint(ALL, 12, ALL, INK)
    grid.paint(ALL, (14, 15), ALL, TRIM[1])
    return grid


def holsters() -> Grid:
    grid = Grid()
    grid.box((16, 20), 8, (21, 22), LEATHER)
    grid.box((16, 20), 15, (21, 22), LEATHER)
    grid.box((20, 21), 14, (21, 22), LEATHER)
    grid.carve(20, 15, ALL)
    grid.box((21, 23), (8, 9), (20, 22), TAN)
    grid.box((21, 22), (8, 9), 19, UMBER)
    grid.box((21, 23), (8, 9), 23, TRIM[1])
    for x in (17, 19):
        grid.box(x, 8, (21, 22), BRASS)
    grid.box(18, 15, (21, 22), BRASS)
    grid.box(16, 15, (21, 22), TRIM[0])
    grid.symmetrize()
    return grid
