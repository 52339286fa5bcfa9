"""`voxrender test`: which cells fail, under what name, and what it says about them."""

import re
import shutil
import xml.etree.ElementTree as ElementTree

from PIL import Image

from harness import ROOT, limit_memory, needs_memory_limit
from suites import COLORS, POSES, SUITE, SuiteTest, cube_file, figure, figure_file

ALL = [f"poses/{pose}/{view}" for pose in ("stand", "wave") for view in ("front", "back")]
FRONTS = dict.fromkeys(ALL[::2], "changed")
PAGE = "golden/poses/stand_front.png"
MANIFEST = "golden/poses/manifest.jsonl"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{64 * 'a'}\nsize 9\n"


class BeforeAnyGolden(SuiteTest):
    def test_every_cell_is_new_and_no_golden_is_written(self):
        self.assertEqual(self.failures(), dict.fromkeys(ALL, "new"))
        self.assertFalse((self.folder / "golden").exists())

    def test_a_suite_with_no_cells_fails(self):
        self.write("suite.toml", 'golden = "golden"\n')
        self.assertEqual(self.check(status=1), {})
        junit = ElementTree.parse(self.folder / "out/junit.xml")
        self.assertEqual([each.get("type") for each in junit.iter("failure")], ["empty"])

    def test_a_bad_suite_is_refused_with_its_place(self):
        for text, message in [
            (SUITE + "scael = 2\n", r'suite.toml:9:.*did you mean "scale"'),
            (SUITE + "scale = nan\n", r"suite.toml:9:"),
            (SUITE + "tolerance = -1\n", r"suite.toml:9:"),
            (SUITE + 'out = "../escape.png"\n', r"suite.toml:9:.*inside the output folder"),
            (SUITE + 'atlas = "/tmp/escape.json"\n', r"suite.toml:9:.*inside the output folder"),
            (SUITE + '[[job]]\nname = "Poses"\nfiles = "figure.vox"\n', "share a folder"),
            (SUITE + '[[job]]\nname = "bare"\n', "has no model"),
            (SUITE.replace("sheet", "shet"), "render, sheet, turntable"),
            (SUITE.replace("[[job]]", "[[jobs]]"), 'did you mean "job"'),
        ]:
            with self.subTest(message):
                self.write("suite.toml", text)
                result = self.voxrender("test", "suite.toml", "--out", "out", status=2)
                self.assertRegex(result.stderr, message)

    def test_names_stay_text_and_lead_no_write_outside(self):
        job, pose = "../../<b>&\"x'", "../`a|b` </script> $(c) ]]>"
        self.write("deep/er/suite.toml", SUITE.replace('"poses"', f"'''{job} '''"))
        self.write("deep/er/poses.toml", f"[[pose]]\nname = '{pose}'\n")
        shutil.copy(self.folder / "figure.vox", self.folder / "deep/er")
        before = self.files(".")
        self.voxrender("test", "deep/er/suite.toml", "--out", "deep/er/out", status=1)
        self.voxrender("approve", "deep/er/suite.toml", "--from", "deep/er/out")
        self.voxrender("run", "deep/er/suite.toml", "--out", "deep/er/gallery")
        for name in set(self.files(".")) - set(before):
            self.assertRegex(name, r"^deep/er/(out|golden|gallery)/")
        case = next(ElementTree.parse(self.folder / "deep/er/out/junit.xml").iter("testcase"))
        self.assertEqual((case.get("classname"), case.get("name")), (job + " ", pose + "/front"))
        summary = (self.folder / "deep/er/out/summary.md").read_text()
        self.assertIn(pose, summary)
        outside_code = re.sub(r"(`+).+?(?<!`)\1(?!`)", "", summary)
        self.assertNotRegex(outside_code, r"[<>|`*\[]")
        self.voxrender("test", "deep/er/suite.toml", "--out", "deep/er/out")

    def test_junit_parses_and_tells_every_case_apart(self):
        for name in ("a\x01", "a\x02", "a ", "b\uffff"):
            self.write(f"art/{name}.vox", cube_file("#ff0000"))
        self.write("suite.toml", '[[job]]\nname = "j"\neach = "art"\ndirs = 1\n')
        self.check(status=1)
        cases = ElementTree.parse(self.folder / "out/junit.xml").iter("testcase")
        self.assertEqual([case.get("name") for case in cases],
                         ["art/a .vox/rest/0deg", "art/a .vox/rest/0deg (2)",
                          "art/a .vox/rest/0deg (3)", "art/b\ufffd.vox/rest/0deg"])

    def test_a_model_that_is_too_damaged_to_look_like_one_is_no_orphan(self):
        robot = (ROOT / "assets/examples/robot.json").read_bytes()
        self.write("art/robot.json", robot)
        self.write("art/cube.vox", cube_file("#ff0000"))
        self.write("suite.toml", '[[job]]\nname = "j"\neach = "art"\ndirs = 1\n')
        self.make_goldens()
        for damaged in (robot[:60], b"", b"<<<<<<< HEAD\n" + robot):
            self.write("art/robot.json", damaged)
            self.assertRegex(self.check(status=2)["j/"]["message"], r"art[/\\]robot\.json")
        (self.folder / "art/robot.json").unlink()
        self.assertEqual(self.failures(), {"j/art/robot.json/rest/0deg": "orphaned"})

    def test_a_file_name_that_is_not_utf8_can_pass(self):
        self.write("props/ba\udcfa.vox", cube_file("#ff0000"))
        self.write("suite.toml", '[[job]]\nname = "props"\neach = "props/*.vox"\ndirs = 1\n')
        self.make_goldens()
        self.assertEqual(list(self.check(status=0)), ["props/props/ba\ufffd.vox/rest/0deg"])


class AgainstGoldens(SuiteTest):
    def setUp(self):
        super().setUp()
        self.make_goldens()

    def test_a_pass_leaves_the_goldens_alone_and_no_old_pictures(self):
        before = self.files()
        self.write("out/cells/mine.png", "kept")
        self.assertEqual([cell["status"] for cell in self.check(status=0).values()], ["same"] * 4)
        self.assertEqual(self.files(), before)
        self.assertEqual(set(self.files("out")), {"report.html", "junit.xml", "summary.md",
                                                  "results.json", "cells/mine.png"})

    def test_one_voxel_fails_the_cells_that_show_it(self):
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.assertEqual(self.failures(), FRONTS)
        cell = self.cells()["poses/stand/front"]
        # One face of 4x4 pixels, whose red falls from 0xc0 to 0x30, both times 0.72.
        self.assertEqual((cell["pixels"], cell["largest"]), (16, 138 - 34))
        self.assertEqual(cell["bounds"], [0, -104, 4, 4])
        self.assertEqual((cell["changes"], cell["causes"]), ({"torso": ["color"]}, ["art"]))
        self.assertFalse(cell["outline_moved"])
        junit = ElementTree.parse(self.folder / "out/junit.xml").getroot()
        self.assertEqual((junit.get("tests"), junit.get("failures")), ("4", "2"))
        self.assertIn("torso", (self.folder / "out/summary.md").read_text())

    def test_a_voxel_that_grows_the_frame_fails_only_its_own_pixels(self):
        self.edit_voxel("cabeca", (15, 12, 47), 2)
        for cell in self.check(status=1).values():
            self.assertEqual((cell["pixels"], cell["outline_moved"]), (16, True))
            self.assertEqual(cell["changes"], {"cabeca": ["shape"]})

    def test_a_new_pose_that_grows_the_frame_is_only_new(self):
        self.write("poses.toml", '[[pose]]\nname = "leap"\nmove = [20, 0, 30]\n' + POSES)
        self.assertEqual(self.failures(), {"poses/leap/front": "new", "poses/leap/back": "new"})

    def test_a_fitted_job_keeps_its_scale_when_the_model_grows(self):
        self.append("suite.toml", 'size = "96x96"\n')
        self.make_goldens()
        self.append("poses.toml", '[[pose]]\nname = "leap"\nmove = [20, 0, 30]\n')
        self.assertEqual(set(self.failures().values()), {"new"})

    def test_a_new_pose_that_moves_a_fixed_frame_is_only_new(self):
        self.append("suite.toml", 'size = "128x128"\nscale = 4\n')
        self.check(status=0)
        self.append("poses.toml", '[[pose]]\nname = "leap"\nmove = [20, 0, 30]\n')
        self.assertEqual(set(self.failures().values()), {"new"})

    def test_labels_and_layout_are_no_part_of_the_verdict(self):
        self.append("suite.toml", 'columns = 1\nno-labels = true\nbackground = "#123456"\n')
        self.assertEqual(len(self.check(status=0)), 4)

    def test_a_removed_pose_and_a_removed_job_are_orphaned(self):
        self.append("suite.toml", 'pose = "stand"\n')
        self.assertEqual(self.failures(), dict.fromkeys(ALL[2:], "orphaned"))
        self.write("suite.toml", SUITE.replace('name = "poses"', 'name = "other"'))
        self.assertEqual({self.failures()[name] for name in ALL}, {"orphaned"})
        self.assertEqual(set(self.failures("--job", "other").values()), {"new"})

    def test_damaged_goldens_are_unreadable_until_approved(self):
        for name, damage, message in [
            (PAGE, lambda data: data[:len(data) // 2], "damaged PNG"),
            (PAGE, None, "missing"),
            (MANIFEST, lambda data: data + b"<<<<<<< HEAD\n", "merge conflict"),
            (MANIFEST, lambda data: data[:-20], "manifest.jsonl:"),
            (MANIFEST, lambda data: data.replace(b'"stand_front', b'"../stand_front'), "beside"),
        ]:
            with self.subTest(message):
                path = self.folder / name
                self.write(name, damage(path.read_bytes())) if damage else path.unlink()
                self.assertEqual(self.failures(), dict.fromkeys(ALL, "unreadable"))
                self.assertIn(message, self.cells()[ALL[0]]["message"])
                self.approve()
                self.check(status=0)

    def test_a_golden_that_git_lfs_has_not_fetched_is_an_error_and_is_never_replaced(self):
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.check(status=1, out="earlier")
        for name in (PAGE, MANIFEST):
            with self.subTest(name):
                self.write(name, POINTER)
                before = self.files()
                said = self.voxrender("test", "suite.toml", "--out", "out", status=2).stderr
                self.assertIn("git lfs pull", said)
                self.assertNotIn("approve", said + (self.folder / "out/summary.md").read_text())
                self.approve("--prune")
                self.assertIn("git lfs pull", self.approve(run="earlier", status=2).stderr)
                self.assertEqual(self.files(), before)

    def test_a_run_that_cannot_start_leaves_no_earlier_report(self):
        self.write("bad.toml", SUITE + "bogus = 1\n")
        self.edit_voxel("torso", (15, 14, 25), 3)
        for arguments in (["test", "bad.toml"], ["test", "gone.toml"], ["test"], ["merge", "gone"],
                          ["test", "suite.toml", "--job", "gone"], ["merge", "--bogus"],
                          ["test", "suite.toml", "--shard", "3/2"], ["test", "suite.toml", "-x"]):
            with self.subTest(arguments):
                self.check(status=1)
                self.voxrender(*arguments, "--out", "out", status=2)
                self.assertEqual(self.files("out"), {})
        self.check(status=1)
        before = self.files("out")
        self.voxrender("test", "suite.toml", "--out", "out", "--help")
        self.voxrender("merge", "out", "--out", "out", status=2)
        self.assertEqual(self.files("out"), before)

    @needs_memory_limit
    def test_a_job_that_runs_out_of_memory_does_not_end_the_run(self):
        self.write("cube.vox", cube_file("#ff0000"))
        self.write("suite.toml", '[[job]]\nname = "vast"\nfiles = "cube.vox"\nview = "front"\n'
                                 'size = 8192\n' + SUITE[18:])
        said = self.voxrender("test", "suite.toml", "--out", "out", "--threads=1", status=2,
                              preexec_fn=limit_memory(200)).stderr
        self.assertIn("vast: error: out of memory", said)
        self.assertEqual([cell["status"] for cell in self.cells().values()],
                         ["unreadable"] + ["same"] * 4)

    def test_the_pixels_of_a_golden_count_and_not_its_bytes(self):
        with Image.open(self.folder / PAGE) as page:
            page.putpixel((1, 1), (9, 9, 9, 0))
            page.save(self.folder / PAGE, optimize=True)
            self.check(status=0)
            page.putpixel((1, 1), (9, 9, 9, 1))
            page.save(self.folder / PAGE)
        self.assertEqual(self.failures(), {ALL[0]: "changed"})
        self.assertEqual(self.cells()[ALL[0]]["causes"], ["golden image"])

    def test_a_checkout_with_windows_line_ends_passes(self):
        for name in (MANIFEST, "suite.toml", "poses.toml"):
            data = (self.folder / name).read_bytes()
            self.write(name, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
        before = self.files()
        self.check(status=0)
        self.approve()
        self.assertEqual(self.files(), before)

    def test_a_tolerance_applies_to_each_cell(self):
        self.write("figure.vox", figure_file(figure(), {**COLORS, 2: "#e3b090"}))
        self.assertEqual(len(self.failures()), 4)
        self.append("suite.toml", "tolerance = 3\ntolerance-pixels = 16\n")
        self.assertGreater(self.check(status=0)[ALL[0]]["pixels"], 16)
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.check(status=0)
        self.write("suite.toml", SUITE + "tolerance = 3\ntolerance-pixels = 15\n")
        self.assertEqual(self.failures(), FRONTS)

    def test_settings_are_not_blamed_on_the_art(self):
        self.append("suite.toml", "scale = 5\n")
        for cell in self.check(status=1).values():
            self.assertEqual((cell["causes"], cell["parts"]), (["settings"], []))

    def test_a_new_version_of_the_look_is_not_blamed_on_the_art(self):
        self.write("figure.vox", figure_file(figure(), {**COLORS, 2: "#ffffff"}))
        stored = (self.folder / MANIFEST).read_text()
        self.make_goldens()
        # As an older release would have left it: other pixels from the same art.
        lines = (self.folder / MANIFEST).read_text().splitlines(keepends=True)
        traits = [line for line in stored.splitlines(keepends=True) if '{"traits"' in line]
        older = lines[:3] + traits + [line for line in lines if '{"cell"' in line]
        self.write(MANIFEST, re.sub(r'"look version":"\d+"', '"look version":"0"', "".join(older)))
        self.write("figure.vox", figure_file(figure()))
        for cell in self.check(status=1).values():
            self.assertEqual((cell["causes"], cell["parts"]), (["renderer"], []))

    def test_a_job_that_cannot_be_read_is_reported_and_the_rest_go_on(self):
        self.write("cube.vox", cube_file("#ff0000"))
        self.append("suite.toml", '[[job]]\nname = "cube"\nfiles = "cube.vox"\ndirs = 1\n')
        self.write("figure.vox", b"VOX ")
        cells = self.check(status=2)
        self.assertEqual([cell["status"] for cell in cells.values()], ["unreadable", "new"])
        before = self.files()
        self.approve("--prune")
        self.assertEqual([name for name in self.changed_files(before, copies=False)
                          if "cube" not in name], [])

    def test_a_suites_checks_are_reported_and_can_fail_it(self):
        self.write("art/odd.vox", figure_file({**figure(), "Coxa_d": {(17, 11, 12): 1}}))
        self.append("suite.toml", '[[check]]\npaths = "art"\nno-poses = true\n')
        self.assertEqual(self.failures(), {})
        for name in ("summary.md", "junit.xml", "results.json", "report.html"):
            self.assertRegex((self.folder / "out" / name).read_text(), "odd.vox.*Coxa_d")
        whole = self.contents("out")
        self.assertEqual(len([name for name in whole if name.endswith(".png")]), 1)
        self.check("--shard", "1/2", status=1, out="first")
        self.check("--shard", "2/2", status=0, out="second")
        self.voxrender("merge", "first", "second", "--out", "out", status=1)
        self.assertEqual(self.contents("out"), whole)

        self.append("suite.toml", 'rule = "*=warning"\n')
        self.check(status=0)
        self.append("suite.toml", "strict = true\n")
        self.check(status=1)
        shutil.rmtree(self.folder / "art")
        self.assertEqual(len(self.check(status=2)), 4)

    def test_goldens_of_a_later_format_are_left_alone(self):
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.check(status=1, out="earlier")
        self.write(MANIFEST, '{"format":3}\nanything\n')
        before = self.files()
        self.assertIn("upgrade", self.check(status=2)["poses/"]["message"])
        self.assertIn("upgrade", self.approve(run="earlier", status=2).stderr)
        self.assertEqual(self.files(), before)

    def test_the_output_cannot_be_among_the_goldens(self):
        (self.folder / "link").symlink_to("golden")
        before = self.files()
        for command in ("test", "run"):
            for out in ("golden", "golden/poses/new", "link/"):
                self.voxrender(command, "suite.toml", "--out", out, status=2)
        self.assertEqual(self.files(), before)
