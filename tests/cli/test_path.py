"""--look path, through the command line."""

import platform
import re
import shutil
import subprocess
import unittest

import numpy
import vox_writer as vox
from harness import BODY, HAT, CommandTest

PATH = ("--look", "path")
PIRATE = (BODY, HAT, "-d", 1, "--angle", 30)
ISAS = ("sse2", "sse4", "avx2", "avx512") if platform.machine() == "x86_64" else ("neon",)


class PathLook(CommandTest):
    def lantern(self):
        """A floor, with a lamp under a heap of glass, metal and matt voxels."""
        cells = numpy.random.default_rng(1).choice(5, (8, 8, 8), p=[.5, .1, .3, .07, .03])
        cells[:, :, 0] = 1
        voxels = [(*cell, slot) for cell, slot in numpy.ndenumerate(cells) if slot]
        return self.write("lantern.vox", vox.vox_file(
            vox.grid((8, 8, 8), voxels), vox.palette({2: "#a0e0ff", 3: "#ffc040", 4: "#ff8020"}),
            vox.material(2, _type="_glass", _trans=0.9), vox.material(3, _type="_metal", _metal=1),
            vox.material(4, _type="_emit", _emit=1, _flux=2)))

    def test_pixels_are_the_same_on_every_isa_and_thread_count(self):
        for model in ((*PIRATE, "--pose", "katana/combo1/impact", "-s", 2),
                      (self.lantern(), "-d", 1, "--angle", 30, "--fov", 40)):
            arguments = (*model, *PATH, "--ground", "--samples", 12)
            expected = self.render(*arguments, "--threads", 1)
            for isa in ISAS:
                picture = self.render(*arguments, "--isa", isa, "--threads", 3)
                self.assert_same_pixels(picture, expected)

    def test_pixels_do_not_depend_on_the_cell(self):
        arguments = (*PIRATE, *PATH, "--ground", "--samples", 4, "-s", 8)
        whole = self.render(*arguments, "--size", "4000x420", "--anchor", "200,380")
        part = self.render(*arguments, "--size", "51x301", "--anchor", "16,290")
        self.assertGreater((part[..., 3] == 255).mean(), 0.5)
        self.assert_same_pixels(part, whole[90:391, 184:235])

    def test_it_is_exposed_much_like_studio_and_covers_the_same_pixels(self):
        path, studio = self.render(*PIRATE, *PATH), self.render(*PIRATE, "--aa", 6)
        self.assertLess(abs(path[..., 3] - studio[..., 3]).max(), 40)
        opaque = studio[..., 3] == 255
        # Its light is warmer, so blue may fall short by more.
        numpy.testing.assert_array_less(abs(path[opaque].mean(0) / studio[opaque].mean(0) - 1),
                                        (0.15, 0.15, 0.25, 0.01))
        self.assertFalse(path[path[..., 3] == 0].any())

    def test_each_face_of_a_grey_cube_has_its_own_shade_from_every_side(self):
        for grey in ("#606060", "#808080", "#c0c0c0"):
            cube = self.write("cube.vox", vox.vox_file(
                vox.grid((1, 1, 1), [(0, 0, 0, 1)]), vox.palette({1: grey})))
            for angle in (0, 90, 180, 270):
                picture = self.render(cube, *PATH, "--view", "iso", "--angle", angle, "--size", 32)
                top, left, right = picture[[8, 19, 19], [16, 9, 22], :3].mean(axis=1)
                self.assertGreaterEqual(min(top - left, left - right), 22)

    def test_edges_carry_no_dark_fringe(self):
        cube = self.write("cube.vox", vox.vox_file(vox.grid((1, 1, 1), [(0, 0, 0, 1)])))
        picture = self.render(cube, *PATH, "--view", "top", "--roll", 20, "-s", 40)
        shown = picture[picture[..., 3] > 0]
        self.assertLess(shown[:, 3].min(), 30)
        self.assertLessEqual(numpy.ptp(shown[:, 1]), 4)

    def test_the_default_is_close_to_a_converged_picture(self):
        arguments = (*PIRATE, *PATH, "-s", 3)
        converged = self.render(*arguments, "--samples", 512)
        difference = (self.render(*arguments) - converged)[converged[..., 3] == 255]
        self.assertLess(numpy.sqrt((difference ** 2).mean()), 2.0)

    def test_each_recolor_is_traced_with_its_own_colors(self):
        arguments = (*PIRATE, *PATH, "--samples", 4)
        self.voxrender(*arguments, "--tier", "#ff0000,#0000ff", "-o", "{tier}.png")
        red, blue = (self.render(*arguments, "--tier", tier) for tier in ("#ff0000", "#0000ff"))
        self.assertTrue((red != blue).any())
        files = sorted(self.folder.glob("*00*.png"))
        self.assertEqual(len(files), 2)
        for file, alone in zip(files, (blue, red)):
            self.assert_same_pixels(self.pixels(file), alone)

    def test_the_shadow_is_a_black_layer_under_an_unchanged_model(self):
        arguments = (*PIRATE, *PATH, "--samples", 8, "--size", 256, "--anchor", "90,200", "-s", 3)
        model, both, shadow = (self.render(*arguments, *more)
                               for more in ((), ("--ground",), ("--shadow-only",)))
        self.assertFalse(shadow[..., :3].any())
        self.assertGreater((shadow[..., 3] > 60).sum(), 500)
        inside = model[..., 3] == 255
        self.assertLessEqual(abs(both - model)[inside].max(), 1)
        self.assertLess(abs(both - shadow)[model[..., 3] == 0].mean(), 0.05)

    def test_the_sun_is_soft_unless_told_otherwise(self):
        def penumbra(*more):
            alpha = self.render(*PIRATE, *PATH, "--shadow-only", "--samples", 16, *more)[..., 3]
            return ((alpha > 25) & (alpha < 70)).sum()
        self.assertGreater(penumbra(), 1.3 * penumbra("--sun-softness", 0))

    def test_without_daylight_only_emitters_give_light(self):
        night = (*PATH, "--daylight", 0, "--samples", 8)
        self.assertFalse(self.render(*PIRATE, *night)[..., :3].any())
        red, _, blue, _ = self.render(self.lantern(), "-d", 1, *night).sum(axis=(0, 1))
        self.assertGreater(red, 1.5 * blue)

    def test_held_out_parts_leave_a_hole(self):
        arguments = (*PIRATE, "--only", "torso", "--holdout")
        path = self.render(*arguments, *PATH)
        flat = self.render(*arguments, "--look", "flat", "--aa", 6)
        self.assertLess(abs(path[..., 3] - flat[..., 3]).max(), 40)

    @unittest.skipUnless(shutil.which("oiiotool"), "no oiiotool")
    def test_an_exr_holds_an_emitters_whole_light(self):
        lamp = self.write("lamp.vox", vox.vox_file(
            vox.grid((1, 1, 1), [(0, 0, 0, 1)]), vox.material(1, _type="_emit", _emit=1, _flux=2)))
        self.voxrender(lamp, *PATH, "--daylight", 0, "--view", "front,top", "-o", "a.exr")
        statistics = subprocess.run(["oiiotool", "--stats", "a.exr"], cwd=self.folder, text=True,
                                    capture_output=True, check=True).stdout
        self.assertAlmostEqual(float(re.search(r"Stats Max: (\S+)", statistics)[1]), 9, delta=0.03)

    def test_a_bad_sample_count_is_refused(self):
        message = self.voxrender(BODY, *PATH, "--samples", 0, "-o", "a.png", status=2).stderr
        self.assertIn("--samples", message)
        self.assertIn("16384", message.replace(",", ""))
