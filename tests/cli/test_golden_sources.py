"""The source store, the files behind a change, and approving by file."""

import re
import shutil

from harness import ROOT, WARDROBE
from suites import POSES, SUITE, SuiteTest, prop_file, props_suite
from wine import DRIVE

AXE, CUP = "props/art/axe.vox/rest/front", "props/art/cup.vox/rest/front"


class PropsTest(SuiteTest):
    def setUp(self):
        super().setUp()
        self.write("suite.toml", props_suite("sources"))
        self.write("art/axe.vox", prop_file(1))
        self.write("art/cup.vox", prop_file(2))
        self.make_goldens()

    def copies(self):
        return sorted(path.read_bytes() for path in self.folder.glob("golden/.sources/*.vox"))

    def edit_both(self):
        self.write("art/axe.vox", prop_file(1, tip=3))
        self.write("art/cup.vox", prop_file(3))


class Sources(PropsTest):
    def test_the_report_is_that_of_the_image_store(self):
        reports = []
        for store in ("sources", "images"):
            self.write("art/axe.vox", prop_file(1))
            self.write("art/cup.vox", prop_file(2))
            self.voxrender("store", "suite.toml", store)
            self.write("art/axe.vox", prop_file(4))
            (self.folder / "art/cup.vox").unlink()
            reports.append([(cell["status"], cell["pixels"], cell.get("changes"), cell["files"],
                             (self.folder / "out" / cell["picture"]).read_bytes())
                            for cell in self.check(status=1).values()])
        self.assertEqual(reports[0], reports[1])

    def test_one_command_converts_either_way(self):
        suite, before = (self.folder / "suite.toml").read_text(), self.contents()
        self.voxrender("store", "suite.toml", "images")
        self.assertEqual(len(list(self.folder.glob("golden/*/*.png"))), 2)
        self.assertEqual((self.folder / "suite.toml").read_text(), props_suite("images"))
        self.check(status=0)
        self.voxrender("store", "suite.toml", "sources")
        self.assertEqual(((self.folder / "suite.toml").read_text(), self.contents()),
                         (suite, before))
        self.edit_both()
        self.voxrender("store", "suite.toml", "images", status=2)
        self.assertEqual(((self.folder / "suite.toml").read_text(), self.contents()),
                         (suite, before))

    def test_approve_keeps_what_was_tested_and_not_what_is_there_now(self):
        self.write("art/axe.vox", prop_file(5))
        self.check(status=1)
        self.write("art/axe.vox", prop_file(6))
        self.approve()
        self.assertEqual(self.copies(), sorted([prop_file(5), prop_file(2)]))

    def test_a_file_named_by_its_whole_path_is_drawn_from_its_copy(self):
        self.write("suite.toml", "store = 'images'  # why\r\n[[job]]\r\nname = 'j'\r\n"
                   f"view = 'front'\r\nfiles = ['{DRIVE}{self.folder}/art/axe.vox']\r\n")
        shutil.rmtree(self.folder / "golden")
        self.voxrender("store", "suite.toml", "sources")
        self.assertIn(b'store = "sources"  # why\r\n[', (self.folder / "suite.toml").read_bytes())
        self.make_goldens()
        self.edit_both()
        self.assertGreater(self.check(status=1)["j/rest/front"]["pixels"], 0)

    def test_a_suite_may_reach_up_out_of_its_folder(self):
        self.write("ci/suite.toml", 'store = "sources"\n[[job]]\nname = "j"\nview = "front"\n'
                   'files = ["../art/axe.vox"]\n')
        self.voxrender("test", "ci/suite.toml", "-o", "out", status=1)
        self.voxrender("approve", "ci/suite.toml", "--from", "out")
        self.edit_both()
        self.voxrender("test", "ci/suite.toml", "-o", "out", status=1)
        self.assertGreater(self.cells()["j/rest/front"]["pixels"], 0)
        file, = self.results()["files"]
        self.assertEqual((file["path"], file["objects"][0]["recolored"]), ("../art/axe.vox", 1))

    def test_copies_are_not_art(self):
        self.write("suite.toml", props_suite("sources").replace('"art"', '"**/*.vox"'))
        (self.folder / "figure.vox").unlink()
        self.assertEqual(set(self.check(status=0)), {AXE, CUP})
        self.assertIn("2 files", self.voxrender("check", ".").stderr)

    def test_a_lost_copy_hides_no_change_and_comes_back(self):
        before = self.contents()
        for path in self.folder.glob("golden/.sources/*.vox"):
            path.write_bytes(b"junk")
        self.assertIn("or damaged", self.voxrender("test", "suite.toml", "-o", "out").stderr)
        self.write("art/axe.vox", prop_file(4))
        cell = self.check(status=1)[AXE]
        self.assertEqual((cell["status"], cell["golden_unknown"], cell["causes"]),
                         ("changed", True, ["art"]))
        self.write("art/axe.vox", prop_file(1))
        self.check(status=0)
        self.approve()
        self.assertEqual(self.contents(), before)

    def test_an_old_picture_shows_only_if_it_has_the_approved_hash(self):
        path, = self.folder.glob("golden/props/axe.*.jsonl")
        path.write_text(re.sub('"pixels":"[^"]*"', '"pixels":"0000000000000001"', path.read_text()))
        cell = self.check(status=1)[AXE]
        self.assertEqual((cell["golden_unknown"], cell["causes"]), (True, ["renderer"]))
        self.write("art/axe.vox", prop_file(4))
        self.assertEqual(self.check(status=1)[AXE]["causes"], ["art", "renderer"])
        self.assertIn("left 1 cell", self.approve("--file", "art/axe.vox").stderr)

    def test_a_tolerance_counts_from_the_approved_picture(self):
        self.append("suite.toml", "tolerance-pixels = 9999\n")
        self.edit_both()
        self.assertGreater(self.check(status=0)[AXE]["pixels"], 0)
        self.approve()
        self.assertEqual(self.copies(), sorted([prop_file(1), prop_file(2)]))

    def test_another_suites_copies_stay(self):
        self.write("other.toml", props_suite("sources").replace("props", "more"))
        self.voxrender("test", "other.toml", "-o", "out", status=1)
        self.voxrender("approve", "other.toml", "--from", "out")
        self.write("art/axe.vox", prop_file(4))
        self.make_goldens()
        self.assertEqual(self.copies(), sorted(map(prop_file, (1, 2, 4))))


class Files(PropsTest):
    def test_each_file_has_its_voxels_and_its_cells(self):
        self.edit_both()
        self.check(status=1)
        found = [(file["path"], file["status"], file["cells"],
                  [(one["added"], one["removed"], one["recolored"]) for one in file["objects"]])
                 for file in self.results()["files"]]
        self.assertEqual(found, [("art/axe.vox", "changed", [AXE], [(0, 0, 1)]),
                                 ("art/cup.vox", "changed", [CUP], [(1, 0, 0)])])

    def test_approving_one_file_leaves_the_other_with_its_copy(self):
        self.edit_both()
        self.check(status=1)
        self.assertIn("art/axe.vox", self.approve("--file", "art/ax.vox", status=2).stderr)
        self.approve("--file", "./art/axe.vox")
        self.assertEqual(self.failures(), {CUP: "changed"})
        self.assertEqual(self.changed_inputs(), {"art/cup.vox": "changed"})
        self.assertEqual(self.copies(), sorted([prop_file(1, tip=3), prop_file(2)]))

    def test_the_image_store_gives_voxels_too_and_passes_without_its_copies(self):
        self.voxrender("store", "suite.toml", "images")
        self.write("art/axe.vox", prop_file(1, tip=3))
        self.check(status=1)
        self.assertEqual(self.results()["files"][0]["objects"][0]["recolored"], 1)
        self.approve()
        shutil.rmtree(self.folder / "golden/.sources")
        self.assertNotIn("warning", self.voxrender("test", "suite.toml", "-o", "out").stderr)

    def test_a_damaged_model_hides_no_other_edit_and_loses_no_golden(self):
        self.write("art/pot.vox", prop_file(5))
        self.make_goldens()
        self.write("art/axe.vox", prop_file(1)[:30])
        self.write("art/cup.vox", prop_file(3))
        (self.folder / "art/pot.vox").unlink()
        self.assertEqual({name: cell["status"] for name, cell in self.check(status=2).items()},
                         {"props/": "unreadable", CUP: "changed",
                          "props/art/pot.vox/rest/front": "orphaned"})
        for number in (1, 2):
            self.check("--shard", f"{number}/2", status=2, out=f"shard{number}")
        self.voxrender("merge", "shard1", "shard2", "-o", "merged", status=2)
        self.assertEqual(self.results(), self.results("merged"))
        self.approve("--prune")
        self.write("art/axe.vox", prop_file(1))
        self.check(status=0)

    def test_a_renamed_file_is_one_change(self):
        (self.folder / "art/axe.vox").rename(self.folder / "art/hatchet.vox")
        said = self.voxrender("test", "suite.toml", "-o", "out", status=1).stderr
        self.assertIn("\nart/hatchet.vox renamed from art/axe.vox\nfailed", said)
        self.assertEqual(self.changed_inputs(),
                         {"art/axe.vox": "removed", "art/hatchet.vox": "added"})
        self.assertIn("### 1 file changed", (self.folder / "out/summary.md").read_text())
        self.approve("--file", "art/hatchet.vox", "--prune")
        self.check(status=0)

    def test_only_chosen_orphans_that_are_still_there_count_as_kept(self):
        (self.folder / "art/axe.vox").unlink()
        self.write("art/cup.vox", prop_file(3))
        self.check(status=1)
        self.assertNotIn("kept", self.approve("--file", "art/cup.vox").stderr)
        self.assertIn("kept 1 orphaned golden,", self.approve().stderr)
        self.approve("--prune")
        self.assertNotIn("kept", self.approve().stderr)

    def test_merged_shards_list_the_same_files_and_can_be_approved_elsewhere(self):
        self.edit_both()
        self.write("art/pot.vox", prop_file(5))
        self.check(status=1, out="whole")
        for number in (1, 2):
            self.check("--shard", f"{number}/2", status=1, out=f"shard{number}")
        self.voxrender("merge", "shard1", "shard2", "-o", "out", status=1)
        self.assertEqual(self.results(), self.results("whole"))
        self.assertEqual(self.contents("out/cells"), self.contents("whole/cells"))
        self.write("art/cup.vox", prop_file(6))
        self.approve()
        self.assertEqual(self.copies(), sorted([prop_file(1, tip=3), prop_file(3), prop_file(5)]))


class Causes(SuiteTest):
    def causes(self):
        return {name: (cell["causes"], cell["files"])
                for name, cell in self.check(status=1).items() if cell["status"] != "same"}

    def test_a_table_explains_only_the_cells_that_it_moved(self):
        for store in ("sources", "images"):
            self.setUp()
            self.write("suite.toml", f'store = "{store}"\n' + SUITE.replace(', "back"', ""))
            self.make_goldens()
            self.edit_voxel("torso", (15, 14, 25), 3)
            self.write("poses.toml", POSES.replace("-120", "-60"))
            self.assertEqual(self.causes(), {
                "poses/stand/front": (["art"], ["figure.vox"]),
                "poses/wave/front": (["art", "pose"], ["figure.vox", "poses.toml"])})
            self.approve("--file", "figure.vox")
            self.assertEqual(self.failures(), {"poses/wave/front": "changed"})
            self.approve("--file", "figure.vox", "--file", "poses.toml")
            self.check(status=0)

    def test_a_resized_model_is_art_even_where_the_camera_follows_it(self):
        self.write("prop.vox", prop_file(1))
        self.write("suite.toml", '[[job]]\nname = "j"\nfiles = ["prop.vox"]\nview = "iso"\n'
                   "fov = 30\n")
        self.make_goldens()
        self.write("prop.vox", prop_file(6))
        self.assertEqual(self.causes(), {"j/rest/iso": (["art"], ["prop.vox"])})

    def test_a_job_that_names_another_model_blames_the_suite(self):
        self.write("a.vox", prop_file(1))
        self.write("b.vox", prop_file(4))
        job = '[[job]]\nname = "j"\nview = "front"\nfiles = ["a.vox", "b.vox"]\n'
        self.write("suite.toml", job)
        self.make_goldens()
        self.write("suite.toml", job.replace(', "b.vox"', ""))
        self.assertEqual(self.causes(), {"j/rest/front": (["settings"], ["suite.toml"])})

    def test_a_lost_marker_is_art(self):
        for name in ("corpo.vox", "katana.vox", "bainha.vox"):
            shutil.copy(WARDROBE / name, self.folder)
        self.write("suite.toml", 'store = "sources"\n[[job]]\nname = "j"\nfiles = ["corpo.vox"]\n'
                   'pose = "katana/combo1/impact"\nview = "iso"\nscale = 2\n')
        self.make_goldens()
        data = bytearray((self.folder / "katana.vox").read_bytes())
        start = data.index(b"XYZI") + 16
        slots = range(start + 3, start + 4 * int.from_bytes(data[start - 4:start], "little"), 4)
        data[next(at for at in slots if data[at] == 255)] = 1
        self.write("katana.vox", bytes(data))
        self.assertEqual(list(self.causes().values()), [(["art"], ["katana.vox"])])

    def test_an_outfit_is_drawn_again_with_the_weapons_of_its_project(self):
        shutil.copytree(WARDROBE, self.folder / "art")
        self.write("suite.toml", 'store = "sources"\n[[job]]\nname = "j"\nview = "iso"\n'
                   'each = "art/**/cavaleiro.vox"\npose = "katana/combo1/impact"\nscale = 2\n')
        self.make_goldens()
        shutil.copy(WARDROBE / "espada.vox", self.folder / "art/katana.vox")
        cell, = self.check(status=1).values()
        self.assertEqual((cell["files"], cell["pixels"] > 0), (["art/katana.vox"], True))

    def test_an_ashfox_module_is_kept_and_blamed(self):
        shutil.copytree(next(ROOT.glob("assets/**/bee.ashfox")).parent, self.folder / "bee")
        self.write("suite.toml", 'store = "sources"\n[[job]]\nname = "j"\neach = "bee"\n'
                   'view = "iso"\nscale = 2\n')
        self.make_goldens()
        text = (self.folder / "bee/surfaces.ashfox").read_text()
        self.write("bee/surfaces.ashfox", re.sub("#[0-9a-f]{6}", "#123456", text))
        self.assertEqual(list(self.causes().values()), [(["art"], ["bee/surfaces.ashfox"])])
        objects = self.results()["files"][0]["objects"]
        self.assertGreater(sum(one["recolored"] for one in objects), 0)
