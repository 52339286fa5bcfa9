"""Writes .vox files for tests. Voxels are (x, y, z, slot) tuples, or a NumPy array of them."""

import struct

import numpy


def ints(*values):
    return struct.pack(f"<{len(values)}i", *values)


def dictionary(pairs):
    texts = [str(text).encode() for pair in pairs.items() for text in pair]
    return ints(len(pairs)) + b"".join(ints(len(text)) + text for text in texts)


def chunk(tag, content, children=b""):
    return tag.encode() + ints(len(content), len(children)) + content + children


def vox_file(*chunks, version=150):
    return b"VOX " + ints(version) + chunk("MAIN", b"", b"".join(chunks))


def grid(size, voxels):
    records = numpy.asarray(voxels, dtype=numpy.uint8).tobytes()
    return chunk("SIZE", ints(*size)) + chunk("XYZI", ints(len(voxels)) + records)


def palette(colors):
    """`colors` maps slots to "#rrggbb"; the other slots are grey."""
    entries = (colors.get(slot, "#808080")[1:] + "ff" for slot in range(1, 257))
    return chunk("RGBA", bytes.fromhex("".join(entries)))


def material(slot, **properties):
    return chunk("MATL", ints(slot) + dictionary(properties))


def layer(number, **attributes):
    return chunk("LAYR", ints(number) + dictionary(attributes) + ints(-1))


def transform(node, child, keys=({},), layer=-1, **attributes):
    head = ints(node) + dictionary(attributes) + ints(child, -1, layer, len(keys))
    return chunk("nTRN", head + b"".join(map(dictionary, keys)))


def group(node, children):
    return chunk("nGRP", ints(node, 0, len(children), *children))


def shape(node, grid_number):
    return chunk("nSHP", ints(node, 0, 1, grid_number, 0))


def scene(objects, *more_chunks, version=150):
    """Each object is a dict of size and voxels, and perhaps name, position, rotation, hidden."""
    chunks = []
    for number, item in enumerate(objects):
        node = 2 + 2 * number
        key = {"_t": " ".join(map(str, item.get("position", (0, 0, 0)))),
               "_r": item.get("rotation", 4)}
        chunks += [grid(item["size"], item["voxels"]), shape(node + 1, number),
                   transform(node, node + 1, [key], _name=item.get("name", ""),
                             _hidden=int(item.get("hidden", False)))]
    root = transform(0, 1) + group(1, range(2, 2 + 2 * len(objects), 2))
    return vox_file(*chunks, root, *more_chunks, version=version)
