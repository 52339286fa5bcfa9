"""Pixel art: few shades, palettes, the grid views, sprite stacks, and pixels that hold still."""

import itertools
import json

import numpy
from PIL import Image

import vox_writer as vox
from harness import BODY, HAT
from test_sprites import SpriteTest, shown

CLAY = (200, 100, 50)
LIGHT, DIM, LINE = (233, 127, 65), (160, 63, 41), (66, 20, 25)


def colors_in(pixels):
    return {tuple(pixel[:3]) for pixel in pixels[shown(pixels)].tolist()}


class PixelTest(SpriteTest):
    def block(self, *size, slot=lambda x, y, z: 1, glass="#0000ff"):
        voxels = [(*at, slot(*at)) for at in itertools.product(*map(range, size)) if slot(*at)]
        return self.write("x".join(map(str, size)) + ".vox", vox.vox_file(
            vox.grid(size, voxels), vox.palette({1: "#c86432", 2: "#0000ff", 3: glass}),
            vox.material(3, _type="_glass", _trans="0.5")))


class Look(PixelTest):
    def test_the_top_is_light_and_the_right_dim_however_it_turns(self):
        for cell in self.cells(self.block(4, 4, 4), "--look", "pixel", "--view", "pixel-iso",
                               "-d", 4, "--margin", 0).values():
            self.assertEqual([tuple(cell[at][:3]) for at in ((3, 8), (8, 2), (8, 13))],
                             [LIGHT, CLAY, DIM])

    def column(self, model, *options):
        """The colours down the first column of the picture."""
        pixels = self.render(model, "--look", "pixel", "--trim", *options)
        return [tuple(pixel[:3]) for pixel in pixels[:, 0]]

    def test_an_overhang_shades_two_voxels_of_wall_wherever_the_sun_is(self):
        eave = self.block(1, 2, 5, slot=lambda x, y, z: int(y == 1 or z == 4))
        for sun in -48, 0, 48:
            self.assertEqual(self.column(eave, "--view", "front", "-s", 3, "--sun-azimuth", sun),
                             [CLAY] * 3 + [DIM] * 6 + [CLAY] * 6)

    def test_steps_too_small_to_read_are_a_slope_except_on_the_grid(self):
        stairs = self.block(1, 8, 8, slot=lambda x, y, z: int(z <= y))
        for options, shades in ((["-d", 1, "-s", 2], {LIGHT}), (["-d", 1, "-s", 3], {LIGHT, CLAY}),
                                (["--view", "oblique"], {LIGHT, CLAY})):
            self.assertEqual(set(self.column(stairs, *options)[:-4]), shades, options)

    def test_a_shadow_never_passes_from_one_moving_part_to_another(self):
        walk = [BODY, HAT, "--clip", "walk", "--frames", 4, "--look", "pixel", "--view", "back"]
        among = self.render(*walk, "--only", "torso", "--holdout")
        alone = self.render(*walk, "--only", "torso")
        self.assertGreater(shown(among).sum(), 1000)
        numpy.testing.assert_array_equal(among[shown(among)], alone[shown(among)])

    def test_glass_shows_what_is_behind_it_and_adds_no_colour(self):
        def window(glass):
            model = self.block(2, 2, 1, slot=lambda x, y, z: 3 if y == 0 else x, glass=glass)
            return self.render(model, "--look", "pixel", "--view", "front", "-s", 1, "--trim")
        self.assertEqual(window("#c8d2dc").tolist(), [[[200, 210, 220, 160], [*CLAY, 255]]])
        # Clay is less vivid than this blue, and lighter, so it is the blue's light shade.
        self.assertEqual(window("#0000c8").tolist(), [[[0, 0, 200, 160], [20, 19, 220, 255]]])

    def test_a_colour_has_five_shades_with_all_its_lines_and_no_soft_edge(self):
        stairs = self.block(6, 6, 6, slot=lambda x, y, z: int(z <= y or x == 0))
        pixels = self.render(stairs, "--look", "pixel", "-d", 24, "--outline", 1, "--inner-edges")
        self.assertEqual(len(colors_in(pixels)), 5)
        self.assertEqual(set(pixels[..., 3].flat), {0, 255})

    def test_an_outline_is_a_shade_of_its_neighbour_unless_it_is_given(self):
        front = [self.block(2, 1, 1, slot=lambda x, y, z: x + 1), "--look", "pixel", "--view",
                 "front", "-s", 1, "--outline", 1, "--margin", 0]
        self.assertEqual(self.render(*front)[1, :, :3].tolist(),
                         [list(LINE), list(CLAY), [0, 0, 255], [2, 0, 96]])
        self.assertEqual(self.render(*front, "--outline-color", "white")[1, 0].tolist(), [255] * 4)

    def test_an_inner_edge_lies_behind_a_step_and_not_on_a_slope(self):
        ledge = self.block(1, 5, 4, slot=lambda x, y, z: int(y == 4 or z < 2))
        pixels = self.render(ledge, "--look", "pixel", "--view", "front", "-s", 1, "--inner-edges",
                             "--margin", 0)
        self.assertEqual([tuple(row[0, :3]) for row in pixels], [CLAY, LINE, CLAY, CLAY])
        grazing = [self.block(4, 40, 4), "--look", "pixel", "-e", 10, "-d", 1, "-s", 1]
        self.assert_same_pixels(self.render(*grazing, "--inner-edges"), self.render(*grazing))

    def test_it_keeps_to_a_palette_in_any_of_its_formats(self):
        colors = [(0, 0, 0), (120, 60, 40), CLAY, (255, 200, 150)]
        self.write("p.hex", "\ufeff" + "".join("%02X%02x%02x\r\n" % color for color in colors))
        self.write("p.gpl", "GIMP Palette\nName: 4 colours\nColumns: 2\n#\n"
                   + "".join("%3d %3d\t%3d a name\n" % color for color in colors))
        Image.fromarray(numpy.array([colors * 2], numpy.uint8)).save(self.folder / "p.png")
        pictures = [self.render(BODY, "-d", 2, "-s", 1, "--outline", 1, "--colors", "p." + kind)
                    for kind in ("hex", "gpl", "png")]
        self.assertEqual(colors_in(pictures[0]), set(colors))
        for other in pictures[1:]:
            self.assert_same_pixels(other, pictures[0])
        self.voxrender(BODY, "--colors", "p.png", "-o", "p.png", status=2)

    def test_a_clear_entry_of_a_palette_is_no_colour(self):
        self.write("p.gpl", "GIMP Palette\nChannels: RGBA\n0 0 0 0 clear\n200 100 50 255 clay\n")
        pixels = self.render(self.block(2, 2, 2), "--colors", "p.gpl", "--outline", 1)
        self.assertEqual(colors_in(pixels), {CLAY})

    def test_a_bad_palette_is_named_with_its_line(self):
        self.write("p.gpl", "GIMP Palette\n0 0 0\n0 300 0\n")
        said = self.voxrender(BODY, "--colors", "p.gpl", "-o", "a.png", status=2).stderr
        self.assertRegex(said, "p.gpl.*line 3")

    def test_a_part_that_only_moves_keeps_its_pixels(self):
        def shapes(*options):
            cells = self.cells(BODY, HAT, "--clip", "idle", "--frames", 8, "--only", "cabeca",
                               "-d", 1, "--angle", 30, "-s", 1, "--look", "slots", *options)
            return len({cell[shown(cell)].tobytes() for cell in cells.values()})
        self.assertGreater(shapes("--aa", 1), 3)
        self.assertEqual(shapes("--snap"), 1)

    def test_a_pass_with_snap_lines_up(self):
        walk = [BODY, "--clip", "walk", "--frames", 4, "-d", 2, "-s", 1, "--outline", 1]
        numpy.testing.assert_array_equal(self.render(*walk, "--look", "pixel")[..., 3],
                                         self.render(*walk, "--look", "normal", "--snap")[..., 3])


class GridViews(PixelTest):
    def test_a_voxel_has_its_stated_size(self):
        voxel = self.block(1, 1, 1)
        for s in 2, 4:
            iso = self.render(voxel, "--look", "pixel", "--view", "pixel-iso", "-s", s, "--trim")
            self.assertEqual([(iso[..., :3] == shade).all(axis=2).sum()
                              for shade in (LIGHT, CLAY, DIM)], [s * s] * 3)
            self.assertEqual(iso.shape[:2], (2 * s, 2 * s))
        for s in 1, 2, 3:
            oblique = self.render(voxel, "--look", "pixel", "--view", "oblique", "-s", s, "--trim")
            self.assertEqual(oblique[..., :3].tolist(),
                             [[list(LIGHT)] * s] * s + [[list(CLAY)] * s] * s)

    def test_tiles_side_by_side_are_the_picture_of_one_block(self):
        for view, s, side in itertools.product(("pixel-iso", "oblique"), (1, 2), (3, 4)):
            if view == "pixel-iso" and s * side % 2:
                continue  # A tile's step would be half a pixel.
            options = ["--look", "pixel", "--view", view, "-s", s, "--trim"]
            tile = self.render(self.block(side, side, side), *options)
            whole = self.render(self.block(2 * side, side, 2 * side), *options)
            step = s * side
            rise = step // 2 if view == "pixel-iso" else 0
            built = numpy.zeros_like(whole)
            for y, x in (step, step), (step + rise, 0), (0, step), (rise, 0):
                built[y:y + tile.shape[0], x:x + tile.shape[1]][shown(tile)] = tile[shown(tile)]
            self.assert_same_pixels(built, whole)

    def test_they_have_hard_edges_in_any_look(self):
        pixels = self.render(self.block(3, 2, 1), "--view", "pixel-iso")
        self.assertEqual(set(pixels[..., 3].flat), {0, 255})

    def test_they_are_not_tilted_off_the_grid(self):
        for option in "--elevation", "--fov":
            said = self.voxrender(BODY, "--view", "oblique", option, 60, status=2).stderr
            self.assertIn("pixel grid", said)


class Slices(PixelTest):
    def test_each_layer_is_a_cell_with_its_buried_voxels(self):
        def slot(x, y, z):
            return 0 if z == 3 or (x, y, z) == (0, 0, 4) else 2 if (x, y, z) == (1, 1, 1) else 1
        cells = list(self.cells(self.block(3, 4, 5, slot=slot), "--slices").values())
        paint = [[0] * 4, [*CLAY, 255], [0, 0, 255, 255]]
        self.assertEqual([cell.tolist() for cell in cells],
                         [[[paint[slot(x, 3 - row, z)] for x in range(3)] for row in range(4)]
                          for z in range(5)])

    def test_glass_keeps_its_place_in_any_look(self):
        row = self.block(3, 3, 1, slot=lambda x, y, z: 1 + x)
        self.write("glass.toml", "[materials]\n1 = { glass = 1 }\n")
        for light in ["--look", "path"], ["--light", "glass.toml"], ["--look", "studio"]:
            alpha = self.render(row, "--slices", *light)[..., 3]
            self.assertEqual(alpha.shape, (3, 3))
        self.assertEqual((alpha == 255).tolist(), [[True, True, False]] * 3)

    def test_the_centre_is_that_of_the_whole_stack(self):
        ell = self.block(6, 1, 2, slot=lambda x, y, z: int(x == 0 or z == 1))
        frames = self.sheet(ell, "--slices", "--origin", "center")[1]["frames"]
        self.assertEqual([frame["pivot"]["x"] for frame in frames], [0.5, 0.5])

    def test_each_frame_of_a_clip_is_a_stack(self):
        self.sheet(BODY, "--clip", "walk", "--frames", 2, "--slices")
        tags = json.loads((self.folder / "atlas.json").read_text())["meta"]["frameTags"]
        self.assertEqual([tag["name"] for tag in tags], ["walk/000/top", "walk/001/top"])
