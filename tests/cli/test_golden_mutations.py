"""200 seeded edits to the pirate. An ordinary sheet, compared here, tells which cells show each."""

import copy
import json
import random
import re
from collections import Counter

import numpy

from harness import BODY
from suites import SuiteTest, figure_file, read_figure

SUITE = """[[job]]
name = "pirate"
command = "sheet"
files = ["figure.vox"]
poses = "poses.toml"
view = ["front", "top"]
scale = 3
"""
CHILDREN = {"torso": ["cabeca", "braco_d", "braco_e"], "braco_d": ["antebraco_d"],
            "braco_e": ["antebraco_e"], "coxa_d": ["canela_d"], "coxa_e": ["canela_e"]}
STEPS = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]


def carried_by(joint):
    return {joint}.union(*map(carried_by, CHILDREN.get(joint, [])))


def empty_neighbours(voxels, cell):
    around = [tuple(a + b for a, b in zip(cell, step)) for step in STEPS]
    return [each for each in around if each not in voxels and min(each) >= 0]


def pick_surface_voxel(rng, art):
    part = rng.choice(sorted(art["parts"]))
    voxels = art["parts"][part]
    while not empty_neighbours(voxels, cell := rng.choice(sorted(voxels))):
        pass
    return part, voxels, cell


# Each edit returns what the report should say of the parts.
def add_voxel(rng, art):
    part, voxels, cell = pick_surface_voxel(rng, art)
    voxels[rng.choice(empty_neighbours(voxels, cell))] = voxels[cell]
    return {part: ["shape"]}


def remove_voxel(rng, art):
    part, voxels, cell = pick_surface_voxel(rng, art)
    del voxels[cell]
    return {part: ["shape"]}


def recolor_voxel(rng, art):
    part, voxels, cell = pick_surface_voxel(rng, art)
    voxels[cell] = rng.choice(sorted(set(art["parts"]["torso"].values()) - {voxels[cell]}))
    return {part: ["color"]}


def turn_joint(rng, art):
    joint = rng.choice(sorted(art["parts"]))
    rng.choice(art["poses"])[joint][rng.randrange(3)] += rng.choice([-1, 1])
    return {part: ["pose"] for part in carried_by(joint)}


def nudge_color(rng, art):
    _, voxels, cell = pick_surface_voxel(rng, art)
    slot = voxels[cell]
    levels = bytearray.fromhex(art["colors"][slot][1:])
    levels[rng.randrange(3)] ^= 1
    art["colors"][slot] = "#" + levels.hex()
    return {part: ["color"] for part, each in art["parts"].items() if slot in each.values()}


class Mutations(SuiteTest):
    def setUp(self):
        super().setUp()
        self.rng = random.Random(4)
        parts, colors = read_figure(BODY)
        self.assertEqual(len(parts), 10)
        poses = [{joint: [self.rng.randint(-reach, reach) for _ in range(3)] for joint in parts}
                 for reach in (0, 40)]
        self.art = {"parts": parts, "colors": colors, "poses": poses}
        self.write("suite.toml", SUITE)
        self.save(self.art)
        self.make_goldens()

    def save(self, art):
        self.write("figure.vox", figure_file(art["parts"], art["colors"]))
        self.write("poses.toml", "".join(
            f'[[pose]]\nname = "p{number}"\n[pose.turn]\n'
            + "".join(f"{joint} = {turn}\n" for joint, turn in turns.items())
            for number, turns in enumerate(art["poses"])))

    def sheet_cells(self):
        """Each cell of an ordinary sheet, on a canvas whose middle is its anchor."""
        sheet = self.render("sheet", "figure.vox", "--poses", "poses.toml", "--view", "front,top",
                            "-s", 3, "--no-labels", "--background", "none", "--atlas", "atlas.json")
        packed = sheet.astype(numpy.uint8).view(numpy.uint32)[..., 0]
        cells = {}
        for entry in json.loads((self.folder / "atlas.json").read_text())["frames"]:
            x, y, width, height = (entry["frame"][key] for key in "xywh")
            left = 200 - round(entry["pivot"]["x"] * width)
            top = 200 - round(entry["pivot"]["y"] * height)
            canvas = numpy.zeros((400, 400), numpy.uint32)
            canvas[top:top + height, left:left + width] = packed[y:y + height, x:x + width]
            cells[f"pirate/{entry['pose']}/{entry['view']}"] = canvas
        return cells

    def test_every_visible_edit_is_caught_and_blamed_on_the_right_part(self):
        original = self.sheet_cells()
        caught = Counter()
        for number, edit in enumerate([add_voxel, remove_voxel, recolor_voxel, turn_joint,
                                       nudge_color] * 40):
            art = {"parts": {name: dict(voxels) for name, voxels in self.art["parts"].items()},
                   "colors": dict(self.art["colors"]), "poses": copy.deepcopy(self.art["poses"])}
            blamed = edit(self.rng, art)
            self.save(art)
            differing = {name: int((cell != original[name]).sum())
                         for name, cell in self.sheet_cells().items()}
            visible = any(differing.values())
            caught[edit.__name__] += visible
            with self.subTest(number=number, edit=edit.__name__):
                cells = self.check(status=int(visible))
                self.assertEqual({name: cell["pixels"] for name, cell in cells.items()}, differing)
                for name, cell in cells.items():
                    self.assertEqual(cell["status"], "changed" if differing[name] else "same")
                    self.assertEqual(set(cell["parts"]), set(blamed if differing[name] else []))
                    if differing[name]:
                        self.assertEqual(cell["changes"], blamed)
                        self.assertEqual(cell["causes"], ["pose" if edit is turn_joint else "art"])
        print(f"\n{sum(caught.values())} of 200 edits were visible: {dict(caught)}")
        self.assertGreaterEqual(min(caught.values()), 15)

    def test_no_edit_fails_nothing_on_any_instruction_set_or_thread_count(self):
        usage = self.voxrender("test", "--help").stdout
        for isa in re.search(r"--isa (\S+)", usage)[1].split("|"):
            for threads in (1, 2, 7):
                with self.subTest(isa=isa, threads=threads):
                    cells = self.check("--isa", isa, "--threads", threads, status=0)
                    self.assertEqual(len(cells), 4)
