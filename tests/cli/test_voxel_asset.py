"""Voxel assets through the command line, and the examples through every command."""

import base64
import json

import vox_writer as vox
from harness import ROOT, CommandTest

EXAMPLES = ROOT / "assets/examples"
ROBOT = EXAMPLES / "robot.json"


class VoxelAssetTest(CommandTest):
    def test_an_asset_and_the_same_model_as_vox_render_the_same_pixels(self):
        asset = json.loads(ROBOT.read_text())
        for size in (24, 25):
            voxels = []
            for part in asset["parts"]:
                for key, slot in part["voxels"].items():
                    x, y, z = map(int, key.split(","))
                    voxels.append((x, size - 1 - z, y, slot))
            self.write("robot.json", json.dumps({**asset, "size": size}))
            self.write("robot.vox", vox.vox_file(vox.grid([size] * 3, voxels),
                                                 vox.palette(dict(enumerate(asset["palette"])))))
            for options in (["--look", "flat"], ["--ground", "-s", 9], ["--look", "game"],
                            ["--view", "game,top,front", "-d", 3]):
                with self.subTest(size=size, options=options):
                    self.assert_same_pixels(self.render("robot.json", *options),
                                            self.render("robot.vox", *options))

    def test_share_codes_of_every_spelling_give_the_same_picture(self):
        expected = self.render(ROBOT)
        document = ROBOT.read_text().replace('"Robot"', '"Robô ???>>>"').encode()
        for spaces in range(3):
            text = document + b" " * spaces
            for code in (base64.b64encode(text), base64.urlsafe_b64encode(text).rstrip(b"="),
                         b"\xef\xbb\xbf " + base64.encodebytes(text).replace(b"\n", b"\r\n")):
                self.assert_same_pixels(self.render(self.write("code", code)), expected)
        for piped in (base64.b64encode(document), b"\xef\xbb\xbf" + document):
            self.voxrender("-", "-o", "piped.png", input=piped.decode())
            self.assert_same_pixels(self.pixels("piped.png"), expected)

    def test_a_share_code_that_was_cut_short_says_so(self):
        code = base64.b64encode(ROBOT.read_bytes()).decode()
        for length in range(200, 204):
            result = self.voxrender("info", "-", input=code[:length], status=2)
            self.assertIn("standard input: error: the share code is cut short", result.stderr)

    def test_a_file_of_no_known_format_lists_those_that_are_read(self):
        result = self.voxrender("info", self.write("model.obj", "v 0 0 0\n"), status=2)
        self.assertRegex(result.stderr, r"not a model file\n.*\.vox.*\.json.*\.ashfox")

    def test_a_pose_table_turns_a_part_by_name_and_its_children_with_it(self):
        self.write("poses.toml", '[[pose]]\nname = "up"\nturn = { "arm right" = [90, 0, 0] }\n')
        options = ["--only", "weapon", "--view", "right", "--look", "flat", "-s", 1]

        def extent(*pose):
            shown = self.render(ROBOT, *options, *pose)[:, :, 3] > 0
            return int(shown.any(axis=1).sum()), int(shown.any(axis=0).sum())
        self.assertEqual(extent(), (5, 7))
        self.assertEqual(extent("--poses", "poses.toml", "--pose", "up"), (7, 5))

    def test_a_folder_run_takes_models_and_leaves_other_files(self):
        for source in EXAMPLES.rglob("*.*"):
            self.write("models" / source.relative_to(EXAMPLES), source.read_bytes())
        self.write("models/package.json", '{"name": "game", "parts": []}')
        self.write("models/notes.txt", "voxels, parts and a palette")
        self.voxrender("models", "-o", "out")
        made = sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*.png"))
        self.assertEqual(made, ["out/bee/bee.png", "out/cart.png", "out/robot.png"])

    def test_both_formats_go_through_every_command(self):
        for model, clip in [(ROBOT, "walk"), (EXAMPLES / "bee/bee.ashfox", "fly")]:
            with self.subTest(model.name):
                self.assertIn(clip, self.voxrender("info", model).stdout)
                frames = self.render(model, "--clip", clip, "--frames", 2, "-d", 1)
                self.assertGreater(frames[:, :, 3].sum(), 0)
                self.voxrender("sheet", model, "--clip", clip, "-o", "sheet.png")
                self.voxrender("turntable", model, "--frames", 2, "-o", "turn.gif")
                self.voxrender("check", model)
                self.write("suite.toml", f'golden = "golden"\n[[job]]\nname = "{clip}"\n'
                           f'files = [{json.dumps(str(model))}]\n')
                self.voxrender("test", "suite.toml", "--out", "run", status=1)
                self.voxrender("approve", "suite.toml", "--from", "run", "--prune")
                self.voxrender("test", "suite.toml", "--out", "run")
