"""Catalogues, which fit each model or object to its cell, and the sheet of poses."""

import numpy

import vox_writer as vox
from harness import BODY, HAT
from test_sprites import SpriteTest, shown


def cube(side, **more):
    voxels = [(x, y, z, 1) for x in range(side) for y in range(side) for z in range(side)]
    return {"size": (side,) * 3, "voxels": voxels, **more}


class FitEach(SpriteTest):
    def test_small_and_large_models_fill_their_cells_as_they_do_alone(self):
        for side in 1, 12:
            self.write(f"art/{side}.vox", vox.scene([cube(side)]))
        self.write("art/body.vox", BODY.read_bytes())
        cells = self.cells("sheet", "--each", "art", "--fit", "each", "--size", 64,
                           "--background", "none")
        self.assertEqual(len(cells), 3)
        for name, cell in cells.items():
            self.assertGreaterEqual(shown(cell).any(axis=1).sum(), 56)
            alone = self.render(name.split("/rest")[0], "--size", 64, "-d", 1, "--angle", 330,
                                "-e", 24)
            self.assertLess((abs(cell - alone) > 8).mean(), 0.002)

    def test_the_front_is_the_lighter_side_in_iso(self):
        model = self.write("a.vox", vox.scene([cube(4)]))
        for light in [], ["--light", "day", "--samples", 4]:
            pixels = self.render(model, "--fit", "each", "--size", 64, "--view", "iso", *light)
            self.assertGreater(pixels[36, 46, 0], pixels[36, 18, 0])

    def test_what_lies_flat_is_seen_from_higher(self):
        mat = self.write("mat.vox", vox.scene([{"size": (5, 5, 1), "voxels": [
            (x, y, 0, 1) for x in range(5) for y in range(5)]}]))
        fit = [mat, "--fit", "each", "-d", 1]
        self.assert_same_pixels(self.render(*fit), self.render(*fit, "-e", 40))

    def test_a_broken_file_is_an_error_that_costs_only_its_own_cell(self):
        for name in "ac":
            self.write(f"art/{name}.vox", vox.scene([cube(2)]))
        for command in ["sheet", "--no-labels"], ["turntable", "--frames", 1]:
            job = [*command, "--each", "art", "--fit", "each", "--size", 16]
            whole = self.render(*job)
            broken = self.write("art/b.vox", "VOX junk")
            self.assertIn("b.vox: error", self.voxrender(*job, "-o", "a.png", status=2).stderr)
            self.assert_same_pixels(self.pixels("a.png"), whole)
            broken.unlink()

    def test_the_last_fit_that_is_given_counts(self):
        self.assert_same_pixels(self.render(BODY, "-d", 1, "--fit", "each", "--fit", "all"),
                                self.render(BODY, "-d", 1))

    def test_the_pivot_is_each_models_own(self):
        self.write("art/cube.vox", vox.scene([cube(4)]))
        self.write("art/mat.vox", vox.scene([{"size": (4, 1, 1), "voxels": [
            (x, 0, 0, 1) for x in range(4)]}]))
        atlas = self.sheet("--each", "art", "--fit", "each", "--size", 36, "--view", "front")[1]
        self.assertEqual([round(frame["pivot"]["y"] * 36) for frame in atlas["frames"]], [34, 22])


class Split(SpriteTest):
    def test_each_object_is_a_picture_as_if_it_were_a_file(self):
        self.write("town.vox", vox.scene([cube(2, name="tree", position=(40, 0, 9)),
                                          cube(2, name="Tree"), cube(3, position=(0, 20, 0))]))
        self.voxrender("town.vox", "--split", "object", "-d", 1, "--trim", "-o", "o/{object}.png")
        self.assertEqual(sorted(path.name for path in (self.folder / "o").iterdir()),
                         ["Tree-2.png", "object.png", "tree.png"])
        self.assert_same_pixels(self.pixels("o/tree.png"), self.render(
            self.write("one.vox", vox.scene([cube(2)])), "-d", 1, "--trim"))

    def test_objects_that_are_left_out_get_no_picture(self):
        self.write("town.vox", vox.scene([cube(1, name=name) for name in "abc"]))
        for layer, names in (["--only", "a"], "a"), (["--hide", "a", "--holdout"], "bc"):
            cells = self.cells("town.vox", "--split", "object", "-d", 1, *layer)
            self.assertEqual("".join(name[0] for name in cells), names)

    def test_a_group_stays_together(self):
        def placed(node, x, name=""):
            return (vox.transform(node, node + 1, [{"_t": f"{x} 0 0"}], _name=name)
                    + vox.shape(node + 1, 0))
        self.write("town.vox", vox.vox_file(
            vox.grid((1, 1, 1), [(0, 0, 0, 1)]), vox.transform(0, 1), vox.group(1, [2, 8]),
            vox.transform(2, 3, _name="house"), vox.group(3, [4, 6]), placed(4, 0), placed(6, 2),
            placed(8, 30, "well")))
        cells = self.cells("town.vox", "--split", "group", "--view", "front", "-s", 1)
        self.assertEqual({name: shown(cell).sum() for name, cell in cells.items()},
                         {"house/rest/front": 2, "well/rest/front": 1})


class PoseSheet(SpriteTest):
    def test_tight_cells_lose_no_pixel_of_a_figure(self):
        sheet = ["sheet", BODY, HAT, "--pose", "katana/combo*", "-s", 3, "--look", "flat",
                 "--aa", 1, "--background", "none"]
        tight = self.render(*sheet)
        even = self.sheet(*sheet)[0]
        self.assertLess(tight.size, 0.85 * even.size)
        colorful = [(numpy.ptp(pixels[..., :3], axis=2) > 30).sum() for pixels in (tight, even)]
        self.assertGreater(colorful[0], 1000)
        self.assertEqual(colorful[0], colorful[1])
