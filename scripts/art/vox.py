"""Writes MagicaVoxel .vox files."""

import struct
from collections.abc import Collection, Iterable, Mapping

from colors import RESERVED, Color
from sculpt import Cell, Grid

WORN_CANVAS = (32, 24, 48)


def ints(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def pairs(**entries: str) -> bytes:
    texts = [text.encode() for entry in entries.items() for text in entry]
    return ints(len(entries)) + b"".join(ints(len(text)) + text for text in texts)


def chunk(tag: bytes, content: bytes, children: bytes = b"") -> bytes:
    return tag + ints(len(content), len(children)) + content + children


def assign_slots(grids: Iterable[Grid]) -> dict[Color, int]:
    used = sorted({color for grid in grids for color in grid.cells.values()})
    free = [color for color in used if not color.slot]
    return {color: color.slot or free.index(color) + 1 for color in used}


def model_chunks(grid: Grid, size: Cell, slots: Mapping[Color, int]) -> bytes:
    for cell in grid.cells:
        if not all(0 <= value < limit for value, limit in zip(cell, size)):
            raise ValueError(f"voxel {cell} is outside the {size} canvas")
    voxels = b"".join(bytes((*cell, slots[color])) for cell, color in sorted(grid.cells.items()))
    return chunk(b"SIZE", ints(*size)) + chunk(b"XYZI", ints(len(grid.cells)) + voxels)


def palette_chunk(slots: Mapping[Color, int]) -> bytes:
    """Unused reserved slots keep a placeholder, ready for an artist to paint with."""
    colors = {color.slot: color for color in RESERVED.values()}
    colors |= {slot: color for color, slot in slots.items()}
    unused = Color(75, 75, 75)
    entries = [bytes((*colors.get(slot, unused)[:3], 255)) for slot in range(1, 257)]
    return chunk(b"RGBA", b"".join(entries))


def node_chunks(names: Collection[str], size: Cell) -> bytes:
    """Names the models in turn, all at the same World position, standing on the ground."""
    nodes = [2 + 2 * index for index in range(len(names))]
    chunks = [chunk(b"nTRN", ints(0) + pairs() + ints(1, -1, -1, 1) + pairs()),
              chunk(b"nGRP", ints(1) + pairs() + ints(len(nodes), *nodes))]
    for model, (node, name) in enumerate(zip(nodes, names)):
        chunks.append(chunk(b"nTRN", ints(node) + pairs(_name=name) + ints(node + 1, -1, 0, 1)
                            + pairs(_t=f"0 0 {size[2] // 2}")))
        chunks.append(chunk(b"nSHP", ints(node + 1) + pairs() + ints(1, model) + pairs()))
    return b"".join(chunks) + chunk(b"LAYR", ints(0) + pairs() + ints(-1))


def scene_file(objects: Mapping[str, Grid], size: Cell = WORN_CANVAS) -> bytes:
    """Named objects on one canvas."""
    slots = assign_slots(objects.values())
    models = b"".join(model_chunks(grid, size, slots) for grid in objects.values())
    content = models + node_chunks(objects, size) + palette_chunk(slots)
    return b"VOX " + ints(200) + chunk(b"MAIN", b"", content)


def item_file(grid: Grid, materials: Mapping[Color, Mapping[str, str]] | None = None) -> bytes:
    """One unnamed model on a canvas that just fits it, as weapons are saved."""
    x, y, z = (max(values) + 1 for values in zip(*grid.cells))
    slots = assign_slots([grid])
    content = model_chunks(grid, (x, y, z), slots) + palette_chunk(slots)
    for color, keys in (materials or {}).items():
        content += chunk(b"MATL", ints(slots[color]) + pairs(**keys))
    return b"VOX " + ints(150) + chunk(b"MAIN", b"", content)
