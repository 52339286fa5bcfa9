"""A young dragon, which has every object of the creature rig."""

from colors import GOLD, INK, WHITE, Color
from sculpt import ALL, Grid

CANVAS = (40, 52, 32)
WIDTH = CANVAS[0]

SCALES = Color(40, 156, 148)
SHADE = Color(28, 110, 120)
BELLY = Color(244, 222, 160)
EMBER = Color(240, 118, 52)
AMBER = Color(252, 172, 78)
HIDE = {"S": SCALES, "D": SHADE, "B": BELLY, "E": EMBER, "A": AMBER, "W": WHITE, "K": INK,
        "G": GOLD}


def trunk() -> Grid:
    grid = Grid()
    grid.side((20, 22), 17, 17, HIDE, """
        ........DSSDSS..
        ..SDSSDSSSSSSSS.
        SSSSSSSSSSSSSSSS
        SSSSSSSSSSSSSSSB
        SSSSSSSSSSSSSSSB
        SSSSSSSSSSSSSSSB
        BSSSSSSSSSSSSSSB
        .BBBBSSSSSSSSSBB
        ....BBBBBBBBBBB.
        .......BBBBBBB..
    """)
    grid.side(23, 18, 16, HIDE, """
        .......SDSSDS.
        .SSDSSDSDSSDSS
        SSSSSSDSSSSSSS
        SSSSSSSSSSSSSS
        SSSSSSSSSSSSSS
        .SSSSSSSSSSSSS
        .....BBBBBBBB.
    """)
    grid.side(20, 17, 19, HIDE, """
        ........A...A.
        A...A...EE..EE
        EE..EE........
        EE............
    """)
    grid.symmetrize(WIDTH)
    return grid


def neck() -> Grid:
    grid = Grid()
    grid.side((20, 21), 31, 21, HIDE, """
        ...SSS
        ..SSSS
        .SSSSS
        SSSSSB
        SSSSSB
        .SSSSB
        ..SSBB
        ..SBB.
        ..BB..
        ..B...
    """)
    grid.side(20, 31, 22, HIDE, ".AE .EE .E.")
    grid.symmetrize(WIDTH)
    return grid


def head() -> Grid:
    grid = Grid()
    grid.side((20, 22), 36, 26, HIDE, """
        .SSSS.......
        SSSSSS......
        SSSSSSS.....
        SSSSSSSSSSDS
        SSSSSSSSSSSS
        .SSSSKKKKKKS
        .BBBBBBBBBB.
        ..BBBBB.....
    """)
    grid.side(23, 35, 25, HIDE, """
        ..DDDDD
        A.SSGKS
        EESSGKS
        .ESSSS.
        AESS...
    """)
    grid.carve(22, (46, 47), 23)
    grid.box(21, 46, 24, SHADE)
    for y in (43, 46):
        grid.box(22, y, 21, WHITE)
    grid.side(22, 34, 30, HIDE, "W.... WW... .BBB. ..BBB")
    grid.side(20, 37, 28, HIDE, "A.. EEE")
    grid.symmetrize(WIDTH)
    return grid


def tail() -> Grid:
    grid = Grid()
    grid.side(20, 2, 17, HIDE, """
        ...............
        ...........A...
        SSS....A...EE..
        .SSSS..EE.SSSSS
        ...SSSSSSSSSSSS
        ....BBSSSSSSSSS
        ......BBBBBBBBB
    """)
    grid.side(21, 9, 14, HIDE, "....SDSS .SDSSDSS SSSSSSSS ...BBBBB")
    grid.top(22, 0, 15, HIDE, "..A .AE AEE .E.")
    grid.symmetrize(WIDTH)
    return grid


def foreleg() -> Grid:
    grid = Grid()
    grid.side((23, 25), 27, 12, HIDE, """
        .SSS..
        SSSSS.
        SSSSS.
        SSSS..
        SSSS..
        DSS...
        DSS...
        .SSS..
        .SSS..
        .DDD..
        .DDD..
        .DDDD.
        .DDDDW
    """)
    grid.carve(24, 32, 0)
    grid.carve(25, ALL, 12)
    return grid


def hind_leg() -> Grid:
    grid = Grid()
    grid.side((23, 25), 17, 13, HIDE, """
        .SSSS..
        SSSSSS.
        SSDSSSS
        SSSSDSS
        SSSSSSS
        .SSSSSS
        ..SSSS.
        .SSSS..
        SSSS...
        DDD....
        DDD....
        .DDD...
        .DDDD..
        .DDDDW.
    """)
    grid.carve(24, 22, 0)
    grid.carve(25, ALL, 13)
    return grid


def wing() -> Grid:
    """A plan of the membrane, bent so that it climbs to the wrist and droops to the tip."""
    flat = Grid()
    flat.top(38, 18, 0, HIDE, """
        ......D.........
        D.....DE...D....
        DE...EDAE.EDE...
        DAEEEADAAEADAE..
        .DAAAAADAAADAAEE
        .DAAAAADAADAAAAE
        ..DAAAADAADAAAAE
        ..SDAAAADADAAAAE
        ...SDAAADDAAAAAE
        ....SSAADDAAASSS
        ......SSSSSSSSSS
        .......SSSS.....
        ........W.......
    """)
    rise = (17, 18, 19, 20, 21, 22, 23, 24, 24, 25, 25, 25, 25, 24, 24, 23)
    grid = Grid()
    for (x, y, _), color in flat.cells.items():
        z = rise[x - 23] - (30 - y) // 4
        grid.box(x, y, (z - 1, z), color)
    return grid


def dragon() -> dict[str, Grid]:
    objects = {"tronco": trunk(), "cabeca": head(), "pescoco": neck(), "cauda": tail()}
    for stem, limb in {"pata_f": foreleg(), "pata_t": hind_leg(), "asa_": wing()}.items():
        objects[f"{stem}d"] = limb
        objects[f"{stem}e"] = limb.mirrored(WIDTH)
    # Where drawings overlap, the earlier object keeps the voxel.
    taken = Grid()
    for grid in objects.values():
        grid.cells = {cell: color for cell, color in grid.cells.items() if cell not in taken.cells}
        taken.cells |= grid.cells
    return objects
