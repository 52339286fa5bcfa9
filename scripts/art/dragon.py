"""A young dragon, which has every object of the creature rig."""

from colors import GOLD, INK, WHITE, Color
from sculpt import ALL, Grid

CANVAS = (40, 52, 36)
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
    grid.side((20, 23), 36, 26, HIDE, """
        .SSSSS.
        SSSSSSS
        SSSSSSS
        SSSSSSS
        SSSSSSS
        .SSSSSS
        .BBBBBB
    """)
    grid.carve(23, ALL, 26)
    grid.side((20, 21), 43, 23, HIDE, """
        SSSS.
        SSSSS
        SSSSS
        KKKK.
        BBBB.
    """)
    grid.carve(20, (45, 46), 23)
    grid.box(21, 46, 23, SHADE)
    grid.box(21, 46, 20, WHITE)
    grid.box((20, 22), (38, 42), 19, BELLY)
    # Each eye wraps the corner of the skull, to show from the front and from the side.
    grid.box((22, 23), (41, 42), (23, 24), GOLD)
    grid.box(22, 42, (23, 24), INK)
    grid.box(23, 41, (23, 24), INK)
    grid.box((21, 23), (40, 42), 25, SHADE)
    grid.side(24, 35, 25, HIDE, "A... EEE. .EEE AEE.")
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
    """Raised like a sail, and swept back towards its tip."""
    flat = Grid()
    flat.front(39, 0, 32, HIDE, """
        .........W.......
        .......SSSS......
        ....SSSSDSS......
        ..SSSAADADSS.....
        .SSAAADAADASS....
        SSAAADAAADAASS...
        SAAAADAAADAAAS...
        SEEADAAAADAAASS..
        D..EDAAAADAAAASS.
        ...DEEEAADAAAAAS.
        ...D...EEDAAAAASS
        .........DEEEAAAS
        .........D...EEASS
        ...............ESSS
        ................SSS
        ................SSS
    """)
    grid = Grid()
    for (x, _, z), color in flat.cells.items():
        y = 28 - max(x - 23, 0) // 4
        grid.box(x, (y - 1, y + 1 if color == SCALES else y), z, color)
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
