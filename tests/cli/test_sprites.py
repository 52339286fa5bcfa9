"""Sprite sheets: atlases, trimming, anchors, outlines, layers and passes."""

import json

import numpy

from harness import BODY, HAT, WARDROBE, CommandTest

PIRATE = [BODY, HAT]
WALK = [*PIRATE, "--clip", "walk", "--frames", 3, "-d", 2, "-s", 2]
CRISP = ["--aa", 1, "-s", 2, "-d", 4]
INK = [255, 0, 255, 255]


def shown(pixels):
    return pixels[..., 3] > 0


def part_of(pixels, box):
    return pixels[box["y"]:box["y"] + box["h"], box["x"]:box["x"] + box["w"]]


class SpriteTest(CommandTest):
    def sheet(self, *arguments):
        pixels = self.render(*arguments, "--atlas", "atlas.json")
        return pixels, json.loads((self.folder / "atlas.json").read_text())

    def cells(self, *arguments):
        """Each cell as an engine rebuilds it, by name."""
        pixels, atlas = self.sheet(*arguments)
        cells = {}
        for frame in atlas["frames"]:
            cell = numpy.zeros((frame["sourceSize"]["h"], frame["sourceSize"]["w"], 4), int)
            part_of(cell, frame["spriteSourceSize"])[:] = part_of(pixels, frame["frame"])
            cells[frame["filename"]] = cell
        return cells


class Atlas(SpriteTest):
    def test_each_direction_of_a_clip_is_a_tag_whose_durations_add_up(self):
        for layout in [], ["--across", "view"], ["--trim"]:
            atlas = self.sheet(*WALK, "--fps", 30, *layout)[1]
            self.assertEqual([(tag["name"], tag["from"], tag["to"])
                              for tag in atlas["meta"]["frameTags"]],
                             [("walk/0deg", 0, 2), ("walk/180deg", 3, 5)])
            self.assertEqual([frame["duration"] for frame in atlas["frames"]], [33, 34, 33] * 2)
            self.assertEqual(atlas["frames"][4]["filename"], "walk/180deg/001")

    def test_trimming_and_padding_change_no_cell(self):
        plain = self.cells(*WALK)
        for layout in ["--trim"], ["--padding", 3], ["--trim", "--padding", 2]:
            cells = self.cells(*WALK, *layout)
            self.assertEqual(cells.keys(), plain.keys())
            for name, cell in cells.items():
                self.assert_same_pixels(cell, plain[name])

    def test_trimmed_frames_are_tight_and_padded(self):
        pixels, atlas = self.sheet(*WALK, "--trim", "--padding", 2)
        for frame in atlas["frames"]:
            box = frame["frame"]
            cell = shown(part_of(pixels, box))
            self.assertTrue(all(edge.any() for edge in (cell[0], cell[-1], cell.T[0], cell.T[-1])))
            padded = part_of(pixels, {"x": box["x"] - 2, "y": box["y"] - 2,
                                      "w": box["w"] + 4, "h": box["h"] + 4})
            self.assertEqual(padded.shape[:2], (box["h"] + 4, box["w"] + 4))
            self.assertEqual(shown(padded).sum(), cell.sum())

    def test_padding_is_the_same_across_and_down(self):
        pixels = self.render(*WALK, "--size", "100x120", "--padding", 5)
        self.assertEqual(pixels.shape[:2], (2 * 120 + 3 * 5, 3 * 100 + 4 * 5))

    def test_an_anchor_puts_different_models_on_one_spot(self):
        fixed = ["--size", "64x128", "--anchor", "32,120", "-s", 2, "--view", "front"]
        for files in [BODY], PIRATE, [WARDROBE / "corpo_molde.vox"]:
            pixels, atlas = self.sheet(*files, *fixed)
            self.assertEqual(atlas["frames"][0]["pivot"], {"x": 0.5, "y": 120 / 128})
            self.assertEqual(shown(pixels).any(axis=1).nonzero()[0][-1], 119)

    def test_two_stars_gather_models_from_every_depth(self):
        names = ["props/a.vox", "props/b [1]/c.vox", "props/b [1]/d/e.vox"]
        for name in *names, "props/b [1]/notes.txt":
            self.write(name, HAT.read_bytes())
        for pattern in "props/**/*.vox", "**/*.vox", "p*/**/?.{vox,json}":
            self.assertEqual(list(self.cells("--each", pattern, "-d", 1)),
                             [f"{name}/rest/0deg" for name in names])

    def test_options_that_cannot_work_are_refused(self):
        for words, hint in ((["--anchor", "1,2"], "--size"), (["--anchor", "1"], "X,Y"),
                            (["--holdout"], "--only")):
            self.assertIn(hint, self.voxrender(BODY, *words, "-o", "a.png", status=2).stderr)
        result = self.voxrender("sheet", BODY, "--trim", "-o", "a.png", status=2)
        self.assertIn("--no-labels", result.stderr)


class Outlines(SpriteTest):
    def test_a_line_of_one_pixel_is_just_the_neighbours_of_the_model(self):
        fixed = [*PIRATE, *CRISP, "--size", 128, "--anchor", "64,110"]
        plain = self.render(*fixed)
        near = sum(numpy.roll(shown(plain), step, axis) for step in (-1, 1) for axis in (0, 1)) > 0
        expected = plain.copy()
        expected[near & ~shown(plain)] = INK
        self.assert_same_pixels(
            self.render(*fixed, "--outline", 1, "--outline-color", "#f0f"), expected)

    def test_a_wide_line_is_never_cropped(self):
        for framing in ["-s", 1], ["--size", 64]:
            for cell in self.cells(*PIRATE, *framing, "--outline", 9).values():
                self.assertEqual(shown(cell[1:-1, 1:-1]).sum(), shown(cell).sum())

    def test_part_lines_lie_just_where_parts_meet(self):
        parts = self.render(*PIRATE, *CRISP, "--look", "parts")
        lines = (self.render(*PIRATE, *CRISP, "--part-outline", 1, "--outline-color", "#f0f")
                 == INK).all(axis=2)
        near_a_meeting = numpy.zeros_like(lines)
        for axis in 0, 1:
            other = numpy.roll(parts, 1, axis)
            meeting = (parts != other).any(axis=2) & shown(parts) & shown(other)
            self.assertTrue((lines | numpy.roll(lines, 1, axis))[meeting].all())
            near_a_meeting |= meeting | numpy.roll(meeting, -1, axis)
        self.assertTrue(lines.any() and near_a_meeting[lines].all())

    def test_recolors_get_the_same_lines_as_a_single_render(self):
        lined = [*PIRATE, "-d", 1, "--outline", 2, "--part-outline", 1, "--tier"]
        self.voxrender(*lined, "all", "-o", "{tier}.png")
        alone = self.render(*lined, "purple")
        self.assert_same_pixels(self.pixels("purple.png"), alone)
        self.assert_same_pixels(self.cells(*lined, "all")["rest/0deg/purple"], alone)


class Layers(SpriteTest):
    def test_passes_line_up_with_the_colour(self):
        for extra in [], ["--trim", "--outline", 1]:
            alpha = self.render(*WALK, *extra)[..., 3:]
            for look in "normal", "depth", "parts", "slots":
                self.assert_same_pixels(self.render(*WALK, *extra, "--look", look)[..., 3:], alpha)

    def test_a_trimmed_path_render_is_packed_as_its_passes_are(self):
        path, normal = (self.sheet(*WALK, "--angle", 20, "--trim", "--look", look)[1]["frames"]
                        for look in ("path", "normal"))
        self.assertEqual(path, normal)

    def test_a_layer_is_framed_as_the_whole_character(self):
        whole = self.sheet(*PIRATE, "--size", 64)[1]
        self.assertEqual(self.sheet(*PIRATE, "--size", 64, "--only", "torso")[1], whole)

    def test_held_out_layers_stack_to_the_whole_picture(self):
        layers = [self.render(*PIRATE, *CRISP, choice, "torso,cabeca", "--holdout")
                  for choice in ("--only", "--hide")]
        self.assertTrue(shown(layers[0]).any() and shown(layers[1]).any())
        self.assert_same_pixels(layers[0] + layers[1], self.render(*PIRATE, *CRISP))

    def test_the_model_over_its_shadow_is_the_picture_with_ground(self):
        fixed = [*PIRATE, *CRISP, "--size", 256, "--anchor", "128,160"]
        model, shadow = self.render(*fixed), self.render(*fixed, "--shadow-only")
        self.assertTrue(shown(shadow).any())
        self.assert_same_pixels(numpy.where(model[..., 3:] > 0, model, shadow),
                                self.render(*fixed, "--ground"))

    def test_a_legend_has_every_colour_and_moves_no_cell(self):
        sheet = ["sheet", *PIRATE, "--pose", "rest", "-d", 4, "--aa", 1]
        plain, atlas = self.sheet(*sheet)
        for look in "parts", "slots":
            pixels, look_atlas = self.sheet(*sheet, "--look", look)
            self.assertEqual(look_atlas["frames"], atlas["frames"])
            legend = {tuple(pixel) for pixel in pixels[len(plain):].reshape(-1, 4)}
            named = set(look_atlas["meta"]["legend"].values())
            cell = self.render(*sheet[1:], "--look", look)
            for color in {tuple(pixel) for pixel in cell[shown(cell)]}:
                self.assertIn(color, legend)
                self.assertIn("#%02x%02x%02x" % color[:3], named)
