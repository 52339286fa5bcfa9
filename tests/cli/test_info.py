"""voxrender info, against the public samples' known values and files made here."""

import json

import vox_writer as vox
from harness import SHARED, CommandTest, needs_shared

# Prose about a sample, and what tests/formats compares cell by cell.
NOT_PRINTED = {"shows", "features", "frames", "cells", "overlap_winner"}


class InfoTest(CommandTest):
    def info(self, *arguments, **options):
        return json.loads(self.voxrender("info", *arguments, "--json", **options).stdout)

    def assert_fields(self, found, expected):
        fields = expected.keys() - NOT_PRINTED
        self.assertEqual({key: found[key] for key in fields},
                         {key: expected[key] for key in fields})

    @needs_shared
    def test_every_sample_has_its_known_values(self):
        for folder in (SHARED / "samples/vox", SHARED / "samples/vox-quirks"):
            entries = json.loads((folder / "expected.json").read_text())
            self.assertEqual(set(entries), {path.name for path in folder.glob("*.vox")})
            for name, expected in entries.items():
                with self.subTest(name):
                    self.assert_fields(self.info(folder / name), expected)
                    for frame, values in expected.get("frames", {}).items():
                        self.assert_fields(self.info(folder / name, "--frame", frame), values)

    def write_pair(self, name):
        bar = {"name": "braço", "size": (2, 1, 1), "voxels": [(0, 0, 0, 1), (1, 0, 0, 2)]}
        objects = [bar, {**bar, "position": (0, 0, 3)}, {**bar, "hidden": True}]
        return self.write(name, vox.scene(objects, vox.palette({1: "#ff0000", 2: "#0000ff"})))

    def test_json_measures_the_visible_voxels(self):
        self.assert_fields(self.info(self.write_pair("two bars.VOX")), {
            "models": 3, "instance_names": ["braço", "braço"], "visible_voxels": 4,
            "bbox_min": [-1, 0, 0], "bbox_max": [1, 1, 4], "centroid": [0, 0.5, 2],
            "top_rgb": [["#0000ff", 2], ["#ff0000", 2]]})

    def test_text_is_for_people(self):
        text = self.voxrender("info", self.write_pair("bars.vox")).stdout
        self.assertIn("braço x2", text)
        self.assertIn("2 x 1 x 4, from (-1, 0, 0) to (1, 1, 4)", text)

    def test_reads_standard_input(self):
        with self.write_pair("bars.vox").open("rb") as stream:
            self.assertEqual(self.info("-", stdin=stream)["visible_voxels"], 4)

    def test_a_name_that_is_not_utf8_still_gives_valid_json(self):
        path = self.write_pair("bars.vox")
        path.write_bytes(path.read_bytes().replace("ç".encode(), b"\xe7c"))
        self.assertEqual(self.info(path)["instance_names"][0], "bra\ufffdco")

    def test_an_empty_scene_has_no_bounds(self):
        found = self.info(self.write("empty.vox", vox.scene([])))
        self.assertEqual([found[key] for key in ("bbox_min", "centroid")], [None, None])

    def test_bad_files_get_one_message(self):
        whole = self.write_pair("bars.vox").read_bytes()
        for content, cause in [(whole[:-5], "cut short"), (b"", "empty"),
                               (b"\x10\0\0\0" * 9, "not a MagicaVoxel file"),
                               (b"version https://git-lfs.github.com/spec/v1", "git lfs pull")]:
            self.write("bad.vox", content)
            result = self.voxrender("info", "bad.vox", status=2)
            self.assertRegex(result.stderr, f"^bad.vox: error: .*{cause}")
            self.assertEqual(result.stdout, "")
