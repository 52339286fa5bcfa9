"""The built-in poses and clips on other builds: the pirate in disguise, a giant and a toy."""

import itertools
import json
import struct

import numpy
from harness import BODY, SHARED, CommandTest, needs_shared
from vox_writer import chunk, grid, scene, vox_file

NAMES = {"torso": "Chest", "cabeca": "Head", "braco": "UpperArm", "antebraco": "LowerArm",
         "coxa": "Thigh", "canela": "Calf"}
CANVAS = numpy.array((32, 24, 48))
ORDER = "cabeca torso braco_d braco_e antebraco_d antebraco_e coxa_d coxa_e canela_d canela_e"
FLAT = ("--look", "flat", "--aa", 1, "--background", "none")


def chunks(tag):
    data, at = BODY.read_bytes(), 20
    while at < len(data):
        (size,) = struct.unpack_from("<i", data, at + 4)
        if data[at:at + 4] == tag:
            yield data[at + 12:at + 12 + size]
        at += 12 + size


def enlarged(voxels, times):
    corners = numpy.indices((times, times, times, 1)).reshape(4, -1).T
    return (voxels[:, None] * (times, times, times, 1) + corners).reshape(-1, 4)


def pirate(times=1, merged=False):
    """With other names, `times` as large, and perhaps as one object."""
    parts = [enlarged(numpy.frombuffer(data[4:], numpy.uint8).reshape(-1, 4).astype(int), times)
             for data in chunks(b"XYZI")]
    colors = chunk("RGBA", next(chunks(b"RGBA")))
    if merged:
        return vox_file(grid(CANVAS * times, numpy.concatenate(parts)), colors)
    sides = {"": "", "d": ".R", "e": ".L"}
    return scene([{"name": NAMES[name.partition("_")[0]] + sides[name.partition("_")[2]],
                   "size": CANVAS * times, "voxels": voxels}
                  for name, voxels in zip(ORDER.split(), parts)], colors)


def toy():
    """11 voxels tall, with no elbows or knees."""
    boxes = [((1, 0, 7), (6, 4, 4)), ((2, 1, 3), (4, 3, 4)), ((1, 2, 3), (1, 1, 3)),
             ((6, 2, 3), (1, 1, 3)), ((2, 2, 0), (1, 1, 3)), ((5, 2, 0), (1, 1, 3))]
    return vox_file(grid((8, 4, 11), [
        (*numpy.add(low, cell), slot) for slot, (low, size) in enumerate(boxes, 1)
        for cell in itertools.product(*map(range, size))]))


def carried(joints, pose, number, point):
    """Where a point of a joint goes, as docs/gltf.md gives it."""
    while number is not None:
        joint = joints[number]
        *axis, w = pose.get("turn", {}).get(joint["name"], (0, 0, 0, 1))
        arm = point - numpy.array(joint["pivot"])
        point = (point + 2 * numpy.cross(axis, numpy.cross(axis, arm) + w * arm)
                 + pose.get("shift", {}).get(joint["name"], 0))
        number = joint["parent"]
    return point


class OtherBuilds(CommandTest):
    def silhouettes(self, model, times):
        seen = self.render(model, "--rig", "auto", "--pose", "*", "--hide", "circle",
                           "--view", "iso", "-s", 1.5 / times, "--size", "96x96",
                           "--anchor", "48,78", "--columns", 1, *FLAT)
        return seen[:, :, 3].reshape(82, -1) > 0

    def soles(self, model, clip, frames):
        """By frame, right foot then left: where the point on the floor below the knee is."""
        self.voxrender("export", "model", model, "--rig", "auto", "--clip", clip,
                       "--frames", frames, "-o", "a.json")
        table = json.loads((self.folder / "a.json").read_text())
        joints = table["joint"]
        shins = [number for number, joint in enumerate(joints) if joint["name"].endswith("_shin")]
        return numpy.array([
            [carried(joints, key["pose"], shin, numpy.multiply(joints[shin]["pivot"], (1, 1, 0)))
             for shin in shins] for key in table["clip"][0]["key"]])

    def assert_sure_footed(self, model, height):
        slack = 0.02 * height
        # Each foot stands for the first half of its cycle, and goes back at one steady speed.
        walk = self.soles(model, "walk", 16)
        steps = numpy.diff([walk[:8, 0, :2], walk[8:, 1, :2]], axis=1)
        self.assertLess(steps[..., 1].mean(), -0.005 * height)
        self.assertLess(abs(numpy.cumsum(steps - (0, steps[..., 1].mean()), axis=1)).max(), slack)
        # In this blow the left foot stays where it is.
        self.assertLess(numpy.ptp(self.soles(model, "katana/combo1", 12)[:, 1, :2], axis=0).max(),
                        slack)
        seen = self.render(model, "--rig", "auto", "--clip", "walk,katana/combo1", "--frames", 6,
                           "--only", "*_leg,*_shin", "--view", "right", "-s", 100 / height,
                           "--size", "128x128", "--anchor", "64,120", "--columns", 1, *FLAT)
        for rows in seen[:, :, 3].any(axis=1).reshape(12, 128):
            self.assertAlmostEqual(numpy.flatnonzero(rows)[-1], 119, delta=1)

    def test_the_pirate_in_disguise_takes_his_own_poses(self):
        own = self.silhouettes(self.write("own/corpo.vox", BODY.read_bytes()), 1)
        for times, merged in (1, False), (2, False), (1, True):
            with self.subTest(times=times, merged=merged):
                other = self.silhouettes(self.write("a.vox", pirate(times, merged)), times)
                shared = (own & other).sum(axis=1) / (own | other).sum(axis=1)
                self.assertGreater(shared.min(), 0.88)

    def test_a_giant_and_a_toy_keep_their_feet(self):
        self.assert_sure_footed(self.write("giant.vox", pirate(5, merged=True)), 210)
        self.assert_sure_footed(self.write("toy.vox", toy()), 11)

    @needs_shared
    def test_public_characters_keep_their_feet(self):
        heights = {"spotvox_figuresplit": 39, "cubos_cap_carapau": 16, "isovoxel_zombie": 37,
                   "mmmm_chr_hunter1": 10}
        for name, height in heights.items():
            with self.subTest(name):
                self.assert_sure_footed(SHARED / f"samples/vox/{name}.vox", height)
