"""Still formats other than PNG, decoded by Pillow and oiiotool."""

import os
import shutil
import struct
import subprocess
import unittest

import numpy

from harness import BODY, HAT, PROGRAM, CommandTest

PIRATE = [BODY, HAT, "-d", 2, "-s", 2]
needs_oiiotool = unittest.skipUnless(shutil.which("oiiotool"), "no oiiotool")


class Stills(CommandTest):
    def test_formats_with_alpha_keep_every_pixel(self):
        expected = self.render(*PIRATE, "--ground")
        for name in "a.webp", "a.TIFF", "a.tga", "a.sgi", "a.ico":
            self.voxrender(*PIRATE, "--ground", "-o", name)
            self.assert_same_pixels(self.pixels(name), expected)
            self.voxrender("diff", name, "rendered.png")

    def test_a_name_that_is_no_picture_says_what_to_do(self):
        for name, advice in ("a.mp4", "turntable"), ("a", "needs an extension"):
            self.assertIn(advice, self.voxrender(BODY, "-o", name, status=2).stderr)

    def test_the_largest_icon_lists_its_true_length(self):
        self.voxrender(BODY, "-d", 1, "-s", 2, "--size", 256, "-o", "a.ico")
        icon = (self.folder / "a.ico").read_bytes()
        self.assertEqual(struct.unpack_from("<3H4B2H2I", icon),
                         (0, 1, 1, 0, 0, 0, 0, 1, 32, len(icon) - 22, 22))
        self.assertEqual(self.pixels("a.ico").shape, (256, 256, 4))
        self.voxrender(BODY, "-d", 1, "--size", 257, "-o", "a.ico", status=2)

    def test_formats_without_alpha_show_a_backdrop(self):
        expected = self.render(*PIRATE, "--background", "#8b919b")
        self.voxrender(*PIRATE, "-o", "a.bmp")
        self.assert_same_pixels(self.pixels("a.bmp"), expected)
        errors = []
        for quality in [], ["--quality", 20]:
            self.voxrender(*PIRATE, *quality, "-o", "a.jpg")
            errors.append(abs(self.pixels("a.jpg") - expected).mean())
        self.assertTrue(errors[0] < 2 < errors[1], errors)

    def test_a_gif_reads_back_as_it_was_written(self):
        self.render(*PIRATE, "--look", "flat", "--aa", 1)
        self.voxrender(*PIRATE, "--look", "flat", "--aa", 1, "-o", "a.gif")
        self.voxrender("diff", "a.gif", "rendered.png")

    def test_only_other_formats_load_openimageio(self):
        traced = {**os.environ, "LD_DEBUG": "files"}
        for name, loads in ("a.png", False), ("a.webp", False), ("a.tif", True):
            log = self.voxrender(*PIRATE, "-o", name, env=traced).stderr
            self.assertEqual("libOpenImageIO" in log, loads)

    def test_a_missing_module_is_named(self):
        alone = shutil.copy(PROGRAM, self.folder)
        result = subprocess.run([alone, BODY, "-o", "a.exr"], cwd=self.folder, text=True,
                                capture_output=True)
        self.assertEqual(result.returncode, 2)
        self.assertIn("a.exr: error: this format needs OpenImageIO", result.stderr)

    def test_an_unknown_format_is_refused_before_the_model_is_read(self):
        self.assertIn(".exr", self.voxrender("absent.vox", "-o", "a.doc", status=2).stderr)


@needs_oiiotool
class Exr(CommandTest):
    def channels(self, *arguments):
        self.voxrender(*arguments, "-o", "a.exr")
        text = subprocess.run(["oiiotool", "--info", "-v", "--dumpdata", "a.exr"], text=True,
                              cwd=self.folder, check=True, capture_output=True).stdout
        lines = [line.strip() for line in text.splitlines()]
        listed = next(line for line in lines if line.startswith("channel list:"))
        self.types = dict(item.split() for item in listed.split(":")[1].split(","))
        values = [line.split(":")[1].split() for line in lines if line.startswith("Pixel (")]
        return dict(zip(self.types, numpy.array(values, float).T))

    def test_colour_is_linear_half_and_premultiplied(self):
        exr = self.channels(*PIRATE)
        levels = self.render(*PIRATE).reshape(-1, 4) / 255
        linear = numpy.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        for index, name in enumerate("RGB"):
            numpy.testing.assert_allclose(exr[name], linear[:, index] * levels[:, 3], atol=1e-3)
        numpy.testing.assert_allclose(exr["A"], levels[:, 3], atol=1e-3)
        self.assertEqual((self.types["R"], self.types["Z"]), ("(half)", "(float)"))
        self.voxrender("diff", "a.exr", "rendered.png")

    def test_data_looks_keep_their_values(self):
        for look in "normal", "slots":
            exr = self.channels(*PIRATE, "--look", look)
            levels = self.render(*PIRATE, "--look", look).reshape(-1, 4)
            stored = numpy.stack([exr[name] for name in "RGBA"], axis=1)
            numpy.testing.assert_array_equal(numpy.round(stored * 255), levels)
        self.voxrender("diff", "a.exr", "rendered.png")

    def test_passes_say_what_each_pixel_shows(self):
        arguments = [BODY, "--view", "top", "-s", 2, "--trim", "--padding", 1]
        exr = self.channels(*arguments)
        parts = self.render(*arguments, "--look", "parts").reshape(-1, 4)
        slots = self.render(*arguments, "--look", "slots").reshape(-1, 4)
        numpy.testing.assert_array_equal(exr["part.id"], parts @ [65536, 256, 1, 0])
        numpy.testing.assert_array_equal(exr["slot.id"], slots[:, 0])
        model = exr["A"] > 0
        self.assertEqual(set(exr["normal.Z"][model]), {1})
        self.assertEqual(set(exr["Z"][~model]), {1e10})
        # From above, the nearest thing is the top of the head.
        front = self.render(BODY, "--view", "front", "-s", 1, "--aa", 1)
        self.assertEqual(exr["Z"].min(), -(front[..., 3] > 0).any(axis=1).sum())
