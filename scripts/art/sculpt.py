"""A sparse voxel grid, and the few tools that every model is made with.

+X is the character's right, +Y its front and +Z up. A span is one coordinate or an inclusive pair.
"""

from collections.abc import Iterator, Mapping
from itertools import product

from colors import RESERVED, Color

Cell = tuple[int, int, int]
Span = int | tuple[int, int]
Legend = Mapping[str, Color]

ALL = (0, 255)


def steps(span: Span) -> range:
    low, high = (span, span) if isinstance(span, int) else span
    return range(low, high + 1)


def marks(drawing: str, legend: Legend) -> Iterator[tuple[int, int, Color]]:
    """The column, row and colour of each character of a drawing but the dots."""
    colors = {**RESERVED, **legend}
    for row, line in enumerate(drawing.split()):
        for column, key in enumerate(line):
            if key != ".":
                yield column, row, colors[key]


class Grid:
    def __init__(self) -> None:
        self.cells: dict[Cell, Color] = {}

    def box(self, x: Span, y: Span, z: Span, color: Color) -> None:
        for cell in product(steps(x), steps(y), steps(z)):
            self.cells[cell] = color

    def post(self, x: tuple[int, int], y: tuple[int, int], z: Span, color: Color) -> None:
        """A box without its four upright edges."""
        self.box((x[0] + 1, x[1] - 1), y, z, color)
        self.box(x, (y[0] + 1, y[1] - 1), z, color)

    def within(self, x: Span, y: Span, z: Span) -> list[Cell]:
        xs, ys, zs = steps(x), steps(y), steps(z)
        return [cell for cell in self.cells if cell[0] in xs and cell[1] in ys and cell[2] in zs]

    def paint(self, x: Span, y: Span, z: Span, color: Color) -> None:
        """Colours the voxels that are there, and adds none."""
        for cell in self.within(x, y, z):
            self.cells[cell] = color

    def carve(self, x: Span, y: Span, z: Span) -> None:
        for cell in self.within(x, y, z):
            del self.cells[cell]

    def front(self, x: int, y: Span, z: int, legend: Legend, drawing: str) -> None:
        """Adds a drawing as seen from the front, so X falls from its top left corner (x, z)."""
        for column, row, color in marks(drawing, legend):
            self.box(x - column, y, z - row, color)

    def side(self, x: Span, y: int, z: int, legend: Legend, drawing: str) -> None:
        """Adds a drawing that faces right, so Y rises from its top left corner (y, z)."""
        for column, row, color in marks(drawing, legend):
            self.box(x, y + column, z - row, color)

    def top(self, x: int, y: int, z: Span, legend: Legend, drawing: str) -> None:
        """Adds a drawing as seen from above, front down, from its top left corner (x, y)."""
        for column, row, color in marks(drawing, legend):
            self.box(x - column, y + row, z, color)

    def tinted(self, *ramps: list[Color]) -> "Grid":
        """The same shape, with other placeholder colours in its reserved slots."""
        by_slot = {color.slot: color for colors in ramps for color in colors}
        other = Grid()
        other.cells = {cell: by_slot.get(color.slot, color) for cell, color in self.cells.items()}
        return other

    def mirrored(self, width: int = 32) -> "Grid":
        """The same shape on the other side of a canvas."""
        other = Grid()
        other.cells = {(width - 1 - x, y, z): color for (x, y, z), color in self.cells.items()}
        return other

    def symmetrize(self, width: int = 32) -> None:
        """Adds the mirror image of what is there."""
        self.cells = self.mirrored(width).cells | self.cells
