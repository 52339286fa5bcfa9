"""What the tests of suites share: a small project with goldens, and ways to edit and inspect it."""

import json
import struct

from harness import CommandTest
from vox_writer import chunk, grid, palette, scene, vox_file

SUITE = """golden = "golden"
[[job]]
name = "poses"
command = "sheet"
files = ["figure.vox"]
poses = "poses.toml"
view = ["front", "back"]
look = "game"
"""
POSES = """[[pose]]
name = "stand"
[[pose]]
name = "wave"
turn = { braco_d = [0, -120, 0] }
"""
COLORS = {1: "#c03030", 2: "#e0b090", 3: "#3050c0"}


def block(xs, ys, zs, slot):
    return {(x, y, z): slot for x in xs for y in ys for z in zs}


def figure():
    """Three parts of the humanoid, as {part: {(x, y, z): slot}}. The front is at high y."""
    return {"torso": block(range(11, 21), range(9, 15), range(20, 33), 1),
            "cabeca": block(range(12, 20), range(8, 16), range(33, 42), 2),
            "braco_d": block(range(21, 25), range(10, 14), range(25, 33), 3)}


def records(voxels):
    return [(*cell, slot) for cell, slot in voxels.items()]


def figure_file(parts, colors=COLORS):
    objects = [{"name": name, "size": (32, 24, 48), "voxels": records(voxels)}
               for name, voxels in parts.items()]
    return scene(objects, palette(colors))


def cube_file(color):
    cube = block(range(2), range(2), range(2), 1)
    return vox_file(grid((2, 2, 2), records(cube)), palette({1: color}))


def prop_file(height, tip=2):
    """A plate under a post, whose top voxel has the slot `tip`."""
    voxels = {**block(range(4), range(2), [0], 1), **block([1], [0], range(1, height + 1), 2)}
    voxels[1, 0, height] = tip
    return vox_file(grid((4, 2, 8), records(voxels)), palette(COLORS))


def props_suite(store):
    return f'store = "{store}"\n[[job]]\nname = "props"\neach = "art"\nview = "front"\n'


def read_figure(path):
    """The named objects and the colours of a .vox file in which each grid is used once."""
    data = path.read_bytes()
    grids, colors, names, shapes = [], {}, {}, {}
    at = len(vox_file())
    while at < len(data):
        tag, size = struct.unpack_from("<4si", data, at)
        at += len(chunk("TAG ", b""))
        body = data[at:at + size]
        at += size
        if tag == b"XYZI":
            grids.append({(x, y, z): slot for x, y, z, slot in struct.iter_unpack("4B", body[4:])})
        elif tag == b"RGBA":
            colors = {slot: "#" + body[4 * slot - 4:4 * slot - 1].hex() for slot in range(1, 256)}
        elif tag == b"nSHP":
            node, _, _, number = struct.unpack_from("<4i", body)
            shapes[node] = number
        elif tag == b"nTRN":
            texts, offset = [], 8
            for _ in range(2 * struct.unpack_from("<i", body, 4)[0]):
                length, = struct.unpack_from("<i", body, offset)
                offset += 4 + length
                texts.append(body[offset - length:offset].decode())
            child, = struct.unpack_from("<i", body, offset)
            names[child] = dict(zip(texts[::2], texts[1::2])).get("_name")
    return {name: grids[shapes[node]] for node, name in names.items() if node in shapes}, colors


class SuiteTest(CommandTest):
    """Starts with SUITE, its figure and its poses, and no goldens."""

    def setUp(self):
        super().setUp()
        self.write("suite.toml", SUITE)
        self.write("poses.toml", POSES)
        self.write("figure.vox", figure_file(figure()))

    def check(self, *arguments, status, out="out"):
        """Runs `test`, and returns its cells by "job/name"."""
        self.voxrender("test", "suite.toml", "--out", out, *arguments, status=status)
        return self.cells(out)

    def results(self, out="out"):
        return json.loads((self.folder / out / "results.json").read_text())

    def cells(self, out="out"):
        return {f"{cell['job']}/{cell['name']}": cell for cell in self.results(out)["cells"]}

    def changed_inputs(self):
        return {file["path"]: file["status"] for file in self.results()["files"]}

    def failures(self, *arguments):
        """Runs a `test` that must fail, and returns the status of each cell that did."""
        cells = self.check(*arguments, status=1)
        return {name: cell["status"] for name, cell in cells.items() if cell["status"] != "same"}

    def approve(self, *arguments, status=0, run="out"):
        return self.voxrender("approve", "suite.toml", "--from", run, *arguments, status=status)

    def make_goldens(self):
        self.check(status=1)
        self.approve()

    def edit_voxel(self, part, cell, slot):
        parts = figure()
        parts[part][cell] = slot
        self.write("figure.vox", figure_file(parts))

    def append(self, name, text):
        self.write(name, (self.folder / name).read_text() + text)

    def files(self, folder="golden"):
        """Each file's bytes and identity, which a rewrite changes, by its path in the folder."""
        root = self.folder / folder
        return {str(path.relative_to(root)): (path.read_bytes(), path.stat().st_ino)
                for path in root.rglob("*") if path.is_file()}

    def contents(self, folder="golden"):
        return {name: data for name, (data, _) in self.files(folder).items()}

    def changed_files(self, before, copies=True):
        after = self.files()
        return sorted(name for name in {*before, *after} if before.get(name) != after.get(name)
                      and (copies or not name.startswith(".sources")))
