"""What game engines ask of sprites: bleeding, page sizes, origins, normals and Godot's format."""

import json
import re
import shutil
import subprocess
import unittest

import numpy

import vox_writer as vox
from harness import BODY
from test_sprites import WALK, SpriteTest, shown

GODOT = shutil.which("godot3-server")

PLAYER = """extends SceneTree
var sprite = AnimatedSprite.new()
var seen = []

func _initialize():
    sprite.frames = load("res://walk.tres")
    root.add_child(sprite)
    sprite.play("walk/180deg")

func _idle(_seconds):
    if seen.empty() or seen.back()[0] != sprite.frame:
        var frame = sprite.frames.get_frame(sprite.animation, sprite.frame)
        var corner = frame.margin.position - frame.get_size() / 2
        seen.append([sprite.frame, frame.region.position.x, frame.region.position.y,
                     corner.x, corner.y, frame.atlas.get_width()])
    if seen.size() == 4:
        print("seen ", to_json([seen, sprite.frames.get_animation_speed(sprite.animation)]))
        quit()
"""


class Engines(SpriteTest):
    def test_bleeding_colours_clear_pixels_and_changes_nothing_that_shows(self):
        model = self.write("a.vox", vox.vox_file(vox.grid((1, 1, 1), [(0, 0, 0, 1)]),
                                                 vox.palette({1: "#20c0f0"})))
        plain = self.render(model, "--look", "flat", "--padding", 2)
        for name in "a.png", "a.webp", "a.tga":
            self.voxrender(model, "--look", "flat", "--padding", 2, "--bleed", "-o", name)
            self.assertTrue((self.pixels(name)[..., :3] == (0x20, 0xc0, 0xf0)).all(), name)
            numpy.testing.assert_array_equal(self.pixels(name)[..., 3], plain[..., 3])

    def test_a_clear_pixel_takes_the_colour_that_is_nearest(self):
        model = self.write("a.vox", vox.vox_file(vox.grid((4, 1, 3), [(0, 0, 2, 1), (3, 0, 0, 2)]),
                                                 vox.palette({1: "#010000", 2: "#020000"})))
        pixels = self.render(model, "--look", "flat", "--view", "front", "-s", 1, "--margin", 0,
                             "--bleed")
        self.assertEqual(pixels[..., 0].tolist(), [[1, 1, 1, 2], [1, 1, 2, 2], [1, 2, 2, 2]])

    def test_no_page_passes_the_size_and_no_frame_is_lost(self):
        for name, layout in ("grid", ["--padding", 1]), ("packed", ["--trim"]):
            self.voxrender(*WALK, "-d", 8, *layout, "--max-size", 256, "-o", name + ".png",
                           "--atlas", name + ".json")
            atlases = [json.loads(path.read_text()) for path in self.folder.glob(name + "-*.json")]
            self.assertEqual(sum(len(atlas["frames"]) for atlas in atlases), 24)
            for atlas in atlases:
                self.assertLessEqual(max(self.pixels(atlas["meta"]["image"]).shape), 256)

    def test_a_clip_on_several_pages_is_whole_in_godot_and_a_warning_elsewhere(self):
        walk = [*WALK, "-d", 1, "--size", 99, "--max-size", 99, "-o", "w.png", "--atlas"]
        self.assertIn('"walk/0deg" is on several pages', self.voxrender(*walk, "w.json").stderr)
        self.assertNotIn("warning", self.voxrender(*walk, "w.tres").stderr)
        self.assertEqual([path.name for path in self.folder.glob("*.tres")], ["w.tres"])
        text = (self.folder / "w.tres").read_text()
        self.assertEqual(re.findall(r'path="(.*?)".*id=(.)', text),
                         [(f"w-0{page}.png", page) for page in "123"])
        self.assertEqual(re.findall(r"ExtResource\( (.)", text), list("123"))
        self.assertIn("[ SubResource( 1 ), SubResource( 2 ), SubResource( 3 ) ]", text)

    def test_only_a_clip_that_loops_repeats(self):
        clips = [WALK[0], "--clip", "walk,downed", "--frames", 2, "-d", 1, "-s", 1, "-o", "w.png"]
        self.voxrender(*clips, "--atlas", "w.tres")
        text = (self.folder / "w.tres").read_text()
        self.assertEqual(dict(re.findall(r'"loop": (\w+),\n"name": "(\w+)', text)),
                         {"true": "walk", "false": "downed"})
        self.voxrender(*clips, "--atlas", "w.json")
        tags = json.loads((self.folder / "w.json").read_text())["meta"]["frameTags"]
        self.assertEqual({tag["name"]: tag.get("repeat") for tag in tags},
                         {"walk/0deg": None, "downed/0deg": "1"})

    def test_trimming_keeps_a_lamps_halo(self):
        lamp = self.write("a.vox", vox.vox_file(
            vox.grid((1, 1, 1), [(0, 0, 0, 1)]), vox.material(1, _type="_emit", _emit="1")))
        whole, trimmed = (self.render(lamp, "--look", "path", "--samples", 1, "-d", 1, *more)
                          for more in ([], ["--trim"]))
        self.assertEqual(trimmed[..., 3].sum(), whole[..., 3].sum())

    def test_a_cell_past_the_size_is_refused(self):
        said = self.voxrender(BODY, "--size", 80, "--max-size", 64, "-o", "a.png", status=2).stderr
        self.assertIn("80x80", said)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_origin_lands_on_the_anchor(self):
        voxels = [(x, 0, z, 1) for x in (2, 3) for z in (2, 3)]
        model = self.write("a.vox", vox.vox_file(vox.grid((4, 2, 4), voxels)))
        for origin, corner in {"floor": [6, 10], "bottom": [8, 9], "center": [9, 9],
                               "2,0,4": [10, 8]}.items():
            pixels = self.render(model, "--view", "front", "-s", 1, "--size", 20, "--anchor",
                                 "10,10", "--origin", origin)
            self.assertEqual(numpy.argwhere(shown(pixels))[0].tolist(), corner, origin)

    def test_the_green_flip_changes_only_green(self):
        usual = self.render(BODY, "--look", "normal", "-d", 2)
        flipped = self.render(BODY, "--look", "normal", "-d", 2, "--flip-green")
        self.assert_same_pixels(flipped[..., [0, 2, 3]], usual[..., [0, 2, 3]])
        self.assertLessEqual(set((flipped + usual)[shown(usual)][:, 1]), {255, 256})

    @unittest.skipUnless(GODOT, "no godot3-server")
    def test_godot_plays_the_clip_with_its_feet_on_the_node(self):
        walk = [*WALK, "--fps", 10, "--trim"]
        pixels, atlas = self.sheet(*walk)
        self.voxrender(*walk, "-o", "game/art/walk.png", "--atlas", "game/walk.tres")
        self.write("game/project.godot", "config_version=4\n")
        self.write("game/play.gd", PLAYER)
        # Only the editor imports pictures, so this stands in for what it would leave.
        self.write("game/art/walk.png.import",
                   '[remap]\nimporter="texture"\ntype="ImageTexture"\npath="res://png.tres"\n')
        self.write("game/png.tres", '[gd_resource type="ImageTexture" format=2]\n[resource]\n'
                   f"size = Vector2( {pixels.shape[1]}, {pixels.shape[0]} )\n")
        result = subprocess.run([GODOT, "--path", "game", "-s", "play.gd"], cwd=self.folder,
                                env={"HOME": str(self.folder)}, text=True, capture_output=True,
                                timeout=30)
        self.assertIn("seen ", result.stdout, result.stderr)
        expected = []
        for number in 0, 1, 2, 0:
            frame = atlas["frames"][3 + number]
            corner = [frame["spriteSourceSize"][axis]
                      - round(frame["pivot"][axis] * frame["sourceSize"][side])
                      for axis, side in ("xw", "yh")]
            expected.append([number, frame["frame"]["x"], frame["frame"]["y"], *corner,
                             pixels.shape[1]])
        self.assertEqual(json.loads(result.stdout.split("seen ")[1].splitlines()[0]),
                         [expected, 10])
