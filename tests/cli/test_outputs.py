"""The files of a run: their names, their pages, and what an earlier run left."""

import json
import os
import unittest

from harness import BODY, CommandTest, limit_memory, needs_memory_limit
from vox_writer import chunk, grid, ints, scene, vox_file

DOT = vox_file(grid((1, 1, 1), [(0, 0, 0, 1)]))
TALL = ("--size", "4x4000", "-s", 1, "--columns", 1)  # Two cells to a page.


def ends(*places):
    return scene([dict(size=(1, 1, 1), voxels=[(0, 0, 0, 1)], position=at) for at in places])


class OutputTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("dot.vox", DOT)

    def failure(self, *arguments):
        return self.voxrender(*arguments, status=2).stderr

    def listing(self, folder="out"):
        return sorted(path.name for path in (self.folder / folder).iterdir())


class EarlierRuns(OutputTest):
    def draw(self, cells):
        return self.voxrender("dot.vox", *TALL, "-d", cells, "-o", "out/s.png",
                              "--atlas", "out/s.json").stderr

    def pictures(self):
        names = self.listing()
        pictures = [name[:-4] for name in names if name.endswith(".png")]
        self.assertEqual(pictures, [name[:-5] for name in names if name.endswith(".json")])
        return pictures

    def test_only_this_runs_pages_keep_their_names_and_none_is_lost(self):
        self.draw(1)
        single = (self.folder / "out/s.png").read_bytes()
        self.assertIn("3 pages", self.draw(6))
        self.assertEqual(self.pictures(), ["s-01", "s-02", "s-03"])
        self.assertEqual((self.folder / "out/s.png.stale").read_bytes(), single)
        self.assertIn("s-03.png", self.draw(4))
        self.assertEqual(self.pictures(), ["s-01", "s-02"])
        self.draw(2)
        self.assertEqual(self.pictures(), ["s"])

    def test_numbered_pictures_that_were_never_pages_stay(self):
        for name in ("hero-01", "hero-02", "hero"):
            self.assertEqual(self.voxrender("dot.vox", "-o", f"out/{name}.png").stderr, "")
        self.assertEqual(self.listing(), ["hero-01.png", "hero-02.png", "hero.png"])

    def test_so_does_one_that_only_follows_the_pages(self):
        self.voxrender("dot.vox", "-o", "out/s-03.png")
        for _ in range(2):
            self.draw(3)
            self.assertIn("s-03.png", self.listing())

    def test_tall_ones_stay_too(self):
        for name in ("s-01", "s-02"):
            self.voxrender("dot.vox", *TALL, "-d", 2, "-o", f"out/{name}.png")
        self.assertEqual(self.draw(1), "")
        self.assertEqual(self.listing(), ["s-01.png", "s-02.png", "s.json", "s.png"])

    def test_small_pages_are_known_by_their_picture_or_by_their_atlas(self):
        for names in ["a.png"], ["b.webp", "b.json"], ["c.tga", "c.tres"]:
            files = [word for pair in zip(("-o", "--atlas"), names) for word in pair]
            for limit in 16, 64:
                self.voxrender("dot.vox", "--size", 16, "-d", 2, "--max-size", limit, *files)
            left = {path.name for path in self.folder.glob(names[0][0] + "*")}
            self.assertEqual(left, {*names, *(name.replace(".", f"-0{page}.") + ".stale"
                                              for name in names for page in (1, 2)
                                              if name != "c.tres")})

    def test_an_atlas_neither_replaces_nor_sets_aside_a_file_that_is_none(self):
        for content in '{"voxels": [], "frames": [], "meta": {}}', '{"voxels": [', DOT:
            model = self.write("out/s.json", content)
            before = model.read_bytes()
            self.assertIn("s.json: error: this file is not an atlas",
                          self.failure("dot.vox", "-o", "out/s.png", "--atlas", "out/s.json"))
            self.assertFalse((self.folder / "out/s.png").exists())
            self.draw(3)
            self.assertEqual(model.read_bytes(), before)
        self.write("out/s.json", "")
        self.draw(1)

    def test_a_picture_and_its_atlas_are_replaced_together(self):
        (self.folder / "folder.png").mkdir()
        for picture, atlas in (("old.png", "folder.png"), ("folder.png", "old.png")):
            old = self.write("old.png", '"sourceSize"')
            self.assertIn("folder.png", self.failure("dot.vox", "-o", picture, "--atlas", atlas))
            self.assertEqual(old.read_bytes(), b'"sourceSize"')

    def test_frames_of_a_longer_turn_are_set_aside_whatever_the_pattern(self):
        for frames in (4, 2):
            self.voxrender("turntable", "dot.vox", "-s", 1, "--frames", frames,
                           "-o", "out/{file}_{frame}.png")
        self.assertEqual(self.listing(), ["dot_000.png", "dot_001.png", "dot_002.png.stale",
                                          "dot_003.png.stale"])

    def test_the_picture_of_a_model_that_now_fails_is_kept_and_named(self):
        self.write("in/a.vox", DOT)
        self.voxrender("in", "-o", "out")
        self.write("in/a.vox", DOT[:30])
        self.assertIn("a.png: warning: it is left", self.failure("in", "-o", "out"))
        self.assertEqual(self.listing(), ["a.png"])


class Names(OutputTest):
    def test_case_and_accents_do_not_tell_outputs_apart(self):
        for number, twins in enumerate((("hat", "HAT"), ("p\u00e9", "pe\u0301"))):
            for name in twins:
                self.write(f"in{number}/{name}.vox", DOT)
            if len(self.listing(f"in{number}")) < 2:
                self.skipTest("this disk does not tell them apart either")
            each = self.voxrender("--each", f"in{number}", "-o", "x/{file}.png", status=2)
            self.assertIn("two outputs", each.stderr)
            self.assertFalse((self.folder / "x").exists())
            self.assertIn("both write", self.failure(f"in{number}", "-o", "out"))

    def test_a_page_never_replaces_another_models_picture(self):
        self.write("in/town.vox", ends((0, 0, 0), (4200, 0, 4200)))
        self.write("in/town-01.vox", DOT)
        for extra in (("--columns", 1), ("--trim",)):
            result = self.voxrender("in", "-s", 1, "-d", 2, "-e", 0, "--aa", 1, *extra, "-o", "out",
                                    status=2)
            self.assertIn("both write", result.stderr)
            self.assertEqual(self.listing(), ["town-01.png"])
            self.assertLess(len(self.pixels("out/town-01.png")), 20)

    def test_two_jobs_of_a_suite_never_share_a_page(self):
        self.write("suite.toml", '[[job]]\nname = "s"\nfiles = "dot.vox"\nsize = "4x4000"\n'
                   'columns = 1\ndirs = 4\n[[job]]\nname = "S-02"\nfiles = "dot.vox"\n')
        self.assertIn("both write", self.failure("run", "suite.toml", "-o", "out"))
        self.assertEqual(self.listing(), ["S-02.png", "index-cells", "index.html"])


class Pages(OutputTest):
    def clips_by_page(self, *arguments):
        self.voxrender(*arguments, "--aa", 1, "-o", "out/w.png", "--atlas", "out/w.json")
        pages = [json.loads(page.read_text()) for page in sorted(self.folder.glob("out/w*.json"))]
        return [[tag["to"] - tag["from"] + 1 for tag in page["meta"]["frameTags"]]
                for page in pages]

    def test_a_break_falls_between_clips(self):
        frame = grid((1, 1, 1), [(0, 0, 0, 1)])
        self.write("a.vox", vox_file(chunk("PACK", ints(2)), frame, frame))
        clips = ("a.vox", "--clip", "file", "-s", 1, "--size", "4x2000", "--columns", 2)
        self.assertEqual(self.clips_by_page(*clips, "--frames", 3, "-d", 5), [[3, 3], [3, 3], [3]])
        self.assertEqual(self.clips_by_page(*clips, "--frames", 9, "-d", 1), [[8], [1]])

    def test_so_does_one_between_trimmed_frames(self):
        self.write("a.vox", ends((0, 0, 0), (4200, 0, 2100)))
        self.assertEqual(self.clips_by_page("turntable", "a.vox", "--frames", 2, "-s", 1, "-e", 0,
                                            "-d", 2, "--trim"), [[2], [2]])


class Batches(OutputTest):
    @unittest.skipIf(os.geteuid() == 0, "root reads everything")
    def test_a_folder_that_cannot_be_read_is_an_error(self):
        self.write("in/a.vox", DOT)
        locked = self.write("in/locked/b.vox", DOT).parent
        locked.chmod(0)
        self.addCleanup(locked.chmod, 0o755)
        for source in (["in"], ["--each", "in"], ["--each", "in/**/*.vox"]):
            self.assertIn("locked", self.failure(*source, "-o", "out/{file}.png"))

    def test_a_pointer_in_place_of_a_model_is_an_error(self):
        self.write("in/a.vox", DOT)
        for name in ("b.json", "c.ashfox"):
            pointer = self.write(f"in/{name}", "version https://git-lfs.github.com/spec/v1\n"
                                 f"oid sha256:{'0' * 64}\nsize 10\n")
            for source in (["in"], ["--each", "in"]):
                self.assertIn(name, self.failure(*source, "-o", "out/{file}.png"))
            pointer.unlink()

    @needs_memory_limit
    def test_a_model_that_runs_out_of_memory_does_not_end_the_run(self):
        self.write("in/a.vox", ends((0, 0, 0), (8000, 0, 8000)))
        self.write("in/b.vox", DOT)
        result = self.voxrender("in", "--view", "front", "-s", 1, "--threads", 1, "-o", "out",
                                status=2, preexec_fn=limit_memory(200))
        self.assertRegex(result.stderr, "a.vox: error: .*memory")
        self.assertEqual(self.listing(), ["b.png"])


class LowSun(CommandTest):
    def test_a_long_shadow_fades_out_within_its_cell(self):
        for look in ("studio", "path"):
            alpha = self.render(BODY, "--view", "top", "-s", 1, "--shadow-only", "--look", look,
                                "--samples", 4, "--sun-azimuth", 90, "--sun-elevation", 2,
                                "--sun-softness", 0)[..., 3]
            # He is about 40 voxels tall, and the shadow runs to the left.
            self.assertLess(alpha.shape[1], 6 * 40)
            darkest = alpha.max(axis=0)
            self.assertGreater(darkest[-100], 70)
            self.assertLess(abs(darkest[1:-60] - darkest[:-61]).max(), 25)
