"""Light files, what a .vox has saved, and the framing of fitted models."""

import numpy
import vox_writer as vox
from harness import BODY, ROOT, CommandTest

QUICK = ("--samples", 4)


def saved(**keys):
    return vox.chunk("rOBJ", vox.dictionary(keys))


def camera(slot, **keys):
    return vox.chunk("rCAM", vox.ints(slot) + vox.dictionary(keys))


class Scenes(CommandTest):
    def cube(self, *chunks, core=1):
        """Four voxels each way, white, around a core of two."""
        voxels = [(*cell, core if 0 < min(cell) and max(cell) < 3 else 1)
                  for cell in numpy.ndindex(4, 4, 4)]
        colors = vox.palette({1: "#ffffff", 2: "#ff0000"})
        return self.write("cube.vox", vox.vox_file(vox.grid((4, 4, 4), voxels), colors, *chunks))

    def light(self, text):
        return "--light", self.write("light.toml", text), *QUICK

    def refused(self, *arguments):
        return self.voxrender(*arguments, "-o", "a.png", status=2).stderr


class LightFiles(Scenes):
    def test_day_is_the_default_and_an_empty_file_changes_nothing(self):
        arguments = (self.cube(), "--view", "iso")
        usual = self.render(*arguments, "--look", "path", *QUICK)
        self.assert_same_pixels(self.render(*arguments, "--light", "day", *QUICK), usual)
        self.assert_same_pixels(self.render(*arguments, *self.light("")), usual)

    def test_a_floor_fills_the_cell_unless_a_background_takes_its_place(self):
        for view in ("iso", "front"):
            arguments = (self.cube(), "--view", view, "--size", 32, *QUICK, "--light", "product")
            self.assertEqual(self.render(*arguments)[..., 3].min(), 255)
            self.assertEqual(self.render(*arguments, "--background", "none")[0, 0, 3], 0)

    def test_exposure_scales_the_light_and_a_vignette_darkens_the_corners(self):
        def floor(film):
            light = self.light('sun.strength = 0\nfill.strength = 0\nfloor.color = "#ffffff"\n'
                               'sky = {color = "#ffffff", below = "#ffffff", strength = 1}\n'
                               f"film = {{contrast = 0, {film}}}")
            return self.render(self.cube(), "--view", "front", "--size", 32, *light)[0, :, 1]
        self.assertEqual(set(floor("exposure = 0.5")), {188})
        row = floor("exposure = 0.5, vignette = 0.5")
        self.assertLess(row[0] + 20, row[16])

    def test_materials_by_slot_match_those_that_a_file_stores(self):
        light = self.light("[materials]\n1 = {glass = 1}")
        given = self.render(self.cube(core=2), "--view", "front", *light)
        stored = self.render(self.cube(vox.material(1, _type="_glass", _trans=1), core=2),
                             "--view", "front", "--look", "path", *QUICK)
        self.assert_same_pixels(given, stored)
        red, green = given[12, 12, :2]
        self.assertGreater(red, green + 80)

    def test_a_slot_wins_over_a_range_that_holds_it(self):
        lamp = (self.cube(), "--view", "top", "--daylight", 0)
        picture = self.render(*lamp, *self.light("[materials]\n1 = {emit = 9}\n1-9 = {metal = 1}"))
        self.assertGreater(picture[..., 0].max(), 240)

    def test_painted_boxes_cannot_be_glass(self):
        bee = ROOT / "assets/examples/bee/bee.ashfox"
        self.assertIn("no voxels", self.refused(bee, *self.light("materials.1-255.glass = 1")))

    def test_a_cloud_is_thin_in_path_and_solid_in_studio(self):
        cloud = self.cube(vox.material(1, _type="_media", _media_type="_scatter", _d=0.05))
        path = self.render(cloud, "--view", "front", "--look", "path")
        self.assertAlmostEqual(path[6:18, 6:18, 3].mean() / 255, 1 - numpy.exp(-0.8), delta=0.02)
        self.assertEqual(self.render(cloud, "--view", "front")[12, 12, 3], 255)

    def test_a_lamp_keeps_its_hue_has_a_halo_and_lights_the_floor(self):
        lamp = (self.cube(vox.material(2, _type="_emit", _emit=1, _flux=2), core=2), "--view",
                "top", "--size", 64, "-s", 4, "--daylight", 0)
        text = "[materials]\n1 = {emit = 9}\n[lamps]\n"
        halo = self.render(*lamp, *self.light(text))[32, :24, 3]
        self.assertTrue((numpy.diff(halo) >= 0).all())
        self.assertGreater(halo[20], 20)
        self.assertFalse(self.render(*lamp, *self.light(text + "bloom = 0"))[32, :24].any())
        pool = self.render(*lamp, "--ground", *self.light(text + "bloom = 0"))
        self.assertGreater(pool[32, 16, 1], 100)

        purple = self.write("purple.vox", vox.vox_file(
            vox.grid((1, 1, 1), [(0, 0, 0, 1)]), vox.palette({1: "#a050e0"}),
            vox.material(1, _type="_emit", _emit=1, _flux=4)))
        red, green, blue, _ = self.render(purple, "--view", "front", "--size", 16, "--look", "path",
                                          *QUICK)[8, 8]
        self.assertAlmostEqual((red - green) / (blue - green), 80 / 144, delta=0.03)

    def test_a_halo_does_not_depend_on_the_cell(self):
        lamp = (self.cube(), "--view", "top", "-s", 4, *self.light("materials.1.emit = 9"))
        whole = self.render(*lamp, "--size", 96, "--anchor", "48,48")
        beside = self.render(*lamp, "--size", "21x30", "--anchor=-11,5")
        self.assertTrue(beside.any())
        self.assert_same_pixels(beside, whole[43:73, 59:80])

    def test_a_lens_blurs_what_is_out_of_focus(self):
        def soft_pixels(focus):
            light = self.light(f"lens = {{blur = 0.1, focus = {focus}}}")
            alpha = self.render(self.cube(), "--view", "front", "-s", 16, *light)[..., 3]
            return ((alpha > 0) & (alpha < 255)).sum()
        self.assertGreater(soft_pixels(0), 500)
        self.assertGreater(soft_pixels(0), 1.2 * soft_pixels(0.5))

    def test_edges_darken_the_rim_of_each_voxel(self):
        light = self.light("edges = {strength = 1, width = 0.25}")
        row = self.render(self.cube(), "--view", "front", "-s", 8, *light)[12, 8:40, 1]
        self.assertEqual(list(row == 0), [True, *[False] * 6, True] * 4)

    def test_mistakes_are_named_with_their_place(self):
        for text, cause in (("[sun]\ncolour = 1", "color"), ("\nsun.strength = -1", "100"),
                            ('\nsky.color = "blue"', "#"), ("[materials]\n0 = {}", "255"),
                            ('\nbase = "dusk"', "sunset"), ("\nsun = 3", "table"),
                            ("[materials]\n9-3 = {}", "write 3-9")):
            message = self.refused(self.cube(), *self.light(text))
            self.assertIn("light.toml:2", message)
            self.assertIn(cause, message)
        self.assertIn("--light", self.refused(self.cube(), "--look", "flat", "--light", "day"))


class Saved(Scenes):
    def test_the_saved_sun_stays_with_the_model(self):
        model = self.cube(saved(_type="_inf", _i=1, _k="255 0 0", _angle="10 90"),
                          saved(_type="_uni", _i=0))
        reds = [self.render(model, "--view", view, "--light", "saved", *QUICK)[12, 12, 0]
                for view in ("left", "right")]
        self.assertGreater(reds[0], 200)  # The editor's +X is the model's own left.
        self.assertEqual(reds[1], 0)

    def test_a_saved_camera_frames_its_target(self):
        model = self.cube(camera(3, _mode="orth", _focus="2 0 0", _radius=8, _fov=90))
        shown = self.render(model, "--camera", 3, "--size", 64)[..., 3] == 255
        columns = numpy.nonzero(shown.any(axis=0))[0]
        self.assertEqual((columns.min(), columns.max()), (16, 31))

    def test_a_saved_camera_stays_above_the_ground(self):
        down, up = (self.render(self.cube(camera(0, _angle=f"{pitch} 20 0", _radius=12)),
                                "--camera", 0, "--size", 32) for pitch in (-30, 30))
        self.assertTrue(down.any())
        self.assert_same_pixels(up, down)

    def test_a_saved_camera_does_not_follow_the_pose(self):
        body = BODY.read_bytes()
        more = camera(0, _focus="0 0 30", _angle="-20 30 0", _radius=120)
        size = int.from_bytes(body[16:20], "little") + len(more)
        model = self.write("corpo.vox", body[:16] + vox.ints(size) + body[20:] + more)
        arguments = (model, "--camera", 0, "--size", 48, "--assets", BODY.parent, "--pose")
        alone = self.render(*arguments, "katana/combo1/impact")
        self.assertTrue(alone.any())
        self.voxrender(*arguments, "rest,katana/combo1/impact", "-o", "both/{pose}.png")
        self.assert_same_pixels(self.pixels(next(self.folder.glob("both/**/*impact.png"))), alone)

    def test_what_was_never_saved_is_refused(self):
        model = self.cube(camera(0, _radius=1), camera(2, _radius=50))
        self.assertIn("no saved camera 0; it has 2", self.refused(model, "--camera", 0))
        self.assertIn("no saved light", self.refused(model, "--light", "saved"))


class Framing(Scenes):
    def test_a_fitted_model_stays_as_it_is_and_its_shadow_fades_before_the_edge(self):
        for look in ("studio", "path"):
            arguments = (BODY, "--view", "iso", "--size", 96, "--look", look, *QUICK)
            alone = self.render(*arguments)
            grounded = self.render(*arguments, "--ground", "--sun-elevation", 20)
            numpy.testing.assert_array_equal(alone[..., 3] == 255, grounded[..., 3] == 255)
            shadow = grounded[..., 3] * (alone[..., 3] == 0)
            self.assertGreater(shadow.max(), 60)
            self.assertFalse(shadow[:, -1].any() or shadow[-1].any())
            self.assertLess(shadow[:, -3].max(), 10)

    def test_the_margin_is_kept_free(self):
        for size in (("--size", 64), ("-s", 11)):
            shown = self.render(self.cube(), "--view", "front", "--margin", 10, *size)[..., 3]
            numpy.testing.assert_array_equal(shown, numpy.pad(numpy.full((44, 44), 255), 10))
        self.assertIn("--margin", self.refused(self.cube(), "--size", 20, "--margin", 10))
