"""Goldens in real git: what they cost, how they merge, and what a clone or a revision shows."""

import os
import re
import shutil
import subprocess
import sys
import unittest

from harness import ROOT, WARDROBE
from suites import POSES, SuiteTest, block, figure, figure_file, props_suite, prop_file

IDENTITY = ["-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "gc.auto=0"]
ALONE = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
STORES = ("sources", "images")

# Keeps each file outside git, as Git LFS does.
LARGE_FILES = """import hashlib, pathlib, sys
data, folder = sys.stdin.buffer.read(), pathlib.Path(sys.argv[2])
if sys.argv[1] == "clean":
    name = hashlib.sha256(data).hexdigest()
    (folder / name).write_bytes(data)
    data = f"version https://git-lfs.github.com/spec/v1\\noid sha256:{name}\\n".encode()
else:
    data = (folder / data.split(b":")[-1].strip().decode()).read_bytes()
sys.stdout.buffer.write(data)
"""


@unittest.skipUnless(shutil.which("git"), "no git")
class GitTest(SuiteTest):
    def setUp(self):
        super().setUp()
        self.top = self.folder
        self.start("sources")

    def start(self, store):
        self.folder = self.top / f"repository{len(list(self.top.iterdir()))}"
        self.write(".gitignore", "out\n")
        self.write("suite.toml", props_suite(store))
        self.write("art/axe.vox", prop_file(1))
        self.write("art/cup.vox", prop_file(2))
        self.git("init", "-b", "main")

    def git(self, *words):
        result = subprocess.run(["git", *IDENTITY, *map(str, words)], cwd=self.folder, env=ALONE,
                                capture_output=True, text=True, errors="replace")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "edit")

    def approve_and_commit(self, status=1):
        self.check(status=status)
        self.approve("--prune")
        self.commit()

    def clone(self, *options):
        self.git("clone", *options, self.folder.as_uri(), self.top / "clone")
        self.folder = self.top / "clone"

    def recolor(self, name):
        """Gives one voxel that shows another colour."""
        data = bytearray((self.folder / name).read_bytes())
        start = data.index(b"XYZI") + 16
        count = int.from_bytes(data[start - 4:start], "little")
        slots = range(start + 3, start + 4 * count, 4)
        highest = max(slots, key=lambda at: (data[at - 1], data[at - 2]))
        data[highest] = next(data[at] for at in slots if data[at] != data[highest])
        self.write(name, bytes(data))

    def assert_merges(self, first, second):
        self.git("checkout", "-b", "other")
        first()
        self.approve_and_commit()
        self.git("checkout", "main")
        second()
        self.approve_and_commit()
        self.git("merge", "--no-edit", "other")
        self.git("branch", "-d", "other")
        result = self.voxrender("test", "suite.toml", "--out", "out")
        self.assertNotIn("copy", result.stderr)
        self.assertEqual(self.changed_inputs(), {})

    def use_wardrobe(self, store):
        self.start(store)
        shutil.copytree(WARDROBE, self.folder / "art", dirs_exist_ok=True,
                        ignore=lambda _, names: [name for name in names if name not in (
                            "corpo.vox", "katana.vox", "bainha.vox", "espada.vox", "escudo.vox")])
        self.write("suite.toml", f'store = "{store}"\n[[job]]\nname = "poses"\nscale = 1\n'
                   'files = ["art/corpo.vox", "art/katana.vox", "art/espada.vox"]\nlook = "flat"\n'
                   'pose = ["katana/combo1/*", "sword_shield/combo1/*"]\ndirs = 4\n')


class Growth(GitTest):
    def test_an_approval_adds_no_picture_and_no_second_copy_of_the_art(self):
        (self.folder / "suite.toml").unlink()
        self.voxrender("init", "art")
        self.approve_and_commit()
        self.write("art/axe.vox", prop_file(1, tip=3))
        self.approve_and_commit()
        added = [line.split(" ", 1) for line in
                 self.git("rev-list", "--objects", "HEAD~..HEAD").splitlines()]
        self.assertLess(sum(int(self.git("cat-file", "-s", row[0])) for row in added), 12_000)
        names = [row[1] for row in added[1:]]
        self.assertEqual([name for name in names if name.endswith((".vox", ".png"))],
                         ["art/axe.vox"])
        self.assertFalse([name for name in names if "cup" in name])
        self.assertEqual(len(list(self.folder.glob("golden/.sources/*.vox"))), 2)


class Merging(GitTest):
    def test_branches_that_edit_add_and_remove_different_models(self):
        for store in STORES:
            with self.subTest(store):
                self.start(store)
                self.approve_and_commit()
                self.assert_merges(lambda: self.write("art/axe.vox", prop_file(5)),
                                   lambda: self.write("art/cup.vox", prop_file(2, tip=3)))
                self.assert_merges(lambda: self.write("art/b c.vox", prop_file(3)),
                                   lambda: self.write("art/b_c.vox", prop_file(4)))
                self.assert_merges((self.folder / "art/b c.vox").unlink,
                                   lambda: self.write("art/axe.vox", prop_file(6)))

    def test_a_save_that_changed_no_pixel_is_left_to_the_branch_that_edits_its_model(self):
        self.approve_and_commit()
        self.write("art/cup.vox", prop_file(2).replace(b"VOX \x96", b"VOX \xc8"))
        self.commit()
        self.assert_merges(lambda: self.write("art/axe.vox", prop_file(5)),
                           lambda: self.write("art/cup.vox", prop_file(2, tip=3)))

    def test_one_branch_edits_a_model_and_another_starts_a_variant_of_it(self):
        self.approve_and_commit()
        self.assert_merges(lambda: self.write("art/axe.vox", prop_file(5)),
                           lambda: self.write("art/variant.vox", prop_file(1)))

    def test_branches_that_edit_different_models_of_one_sheet(self):
        for store in STORES:
            with self.subTest(store):
                self.use_wardrobe(store)
                self.approve_and_commit()
                self.assert_merges(lambda: self.recolor("art/katana.vox"),
                                   lambda: self.recolor("art/espada.vox"))
                self.assert_merges(lambda: self.recolor("art/escudo.vox"),
                                   lambda: self.recolor("art/espada.vox"))
                self.assert_merges(lambda: self.recolor("art/katana.vox"),
                                   lambda: self.recolor("art/corpo.vox"))

    def test_goldens_of_format_one_merge_once_they_are_approved_again(self):
        shutil.copytree(ROOT / "tests/cli/format1", self.folder, dirs_exist_ok=True)
        before = self.files()
        self.check(status=0)
        self.assertEqual((self.changed_files(before), self.changed_inputs()), ([], {}))
        self.approve_and_commit(status=0)
        self.assert_merges(lambda: self.write("art/axe.vox", prop_file(5)),
                           lambda: self.write("art/cup.vox", prop_file(2, tip=3)))


class OneCell(GitTest):
    """Each cell shows a body, with one of the heads on it."""

    AXE, CUP = (f"props/art/{name}.vox/rest/front" for name in ("axe", "cup"))

    def stores(self):
        for store in STORES:
            self.start(store)
            self.append("suite.toml", 'files = ["body.vox"]\nlook = "flat"\n')
            for write in (self.body(1), self.head("axe", 1), self.head("cup", 2)):
                write()
            self.approve_and_commit()
            yield store

    def body(self, number):
        parts = {"torso": {**figure()["torso"], (11 + number, 14, 25): 3}}
        return lambda: self.write("body.vox", figure_file(parts))

    def head(self, name, number):
        parts = {"cabeca": {**figure()["cabeca"], (12 + number, 15, 36): 3}}
        return lambda: self.write(f"art/{name}.vox", figure_file(parts))

    def test_both_edits_merge_round_after_round_and_no_other_state_passes(self):
        for _ in self.stores():
            for number in (2, 3, 4):
                self.assert_merges(self.body(number), self.head("axe", number + 1))
            self.approve()
            self.assertEqual(self.git("status", "--porcelain"), "")
            # Each of these was approved once, and is a regression now.
            for undo, name in ((self.body(3), "body.vox"), (self.head("axe", 4), "art/axe.vox"),
                               (self.head("axe", 1), "art/axe.vox")):
                undo()
                cell = self.check(status=1)[self.AXE]
                self.assertEqual((cell["files"], cell["causes"], cell["pixels"] > 0),
                                 ([name], ["art"], True))
                self.git("checkout", ".")
            self.append("suite.toml", "scale = 3\n")
            self.assertEqual(self.check(status=1)[self.AXE]["causes"], ["settings"])

    def test_a_release_that_draws_either_side_otherwise_fails_the_merged_cell(self):
        for _ in self.stores():
            self.assert_merges(self.body(2), self.head("axe", 5))
            for side in ("axe", "body"):
                path, = self.folder.glob(f"golden/props/{side}.*.jsonl")
                path.write_text(re.sub('(axe.*"pixels":)"[^"]*"', r'\1"01"', path.read_text()))
                self.assertEqual(self.failures(), {self.AXE: "changed"})
                self.assertEqual(self.cells()[self.AXE]["causes"], ["renderer"])
                self.approve()
                self.check(status=0)
                self.git("reset", "--hard")

    def test_a_model_comes_or_goes_while_another_branch_edits_what_it_is_shown_with(self):
        for _ in self.stores():
            self.assert_merges(self.head("pot", 3), self.body(2))
            self.assert_merges((self.folder / "art/cup.vox").unlink, self.body(3))
            self.assert_merges(self.head("urn", 4), lambda: (
                self.body(4)(), self.approve_and_commit(), self.body(5)()))
            # The copy of the body that the last head was seen on is gone, so its version decides.
            path, = self.folder.glob("golden/props/urn.*.jsonl")
            path.write_text(re.sub(r'"look version":"\d+"', '"look version":"0"', path.read_text()))
            self.assertEqual(self.failures(), {"props/art/urn.vox/rest/front": "changed"})

    def test_a_merged_cell_needs_the_copies(self):
        for _ in self.stores():
            self.assert_merges(self.body(2), self.head("axe", 5))
            shutil.rmtree(self.folder / "golden/.sources")
            self.assertEqual(self.failures(), {self.AXE: "changed"})
            self.approve()
            self.check(status=0)

    def test_a_hash_that_no_cell_was_drawn_from_approves_nothing(self):
        next(self.stores())
        path, = self.folder.glob("golden/props/axe.*.jsonl")
        old = path.read_text()
        self.head("axe", 5)()
        self.make_goldens()
        path.write_text(old + path.read_text().splitlines()[1])
        self.assertEqual(self.failures(), {self.AXE: "changed"})

    def test_a_conflict_cannot_be_approved_away_with_the_other_models_goldens(self):
        next(self.stores())
        path, = self.folder.glob("golden/props/axe.*.jsonl")
        path.write_text("<<<<<<< HEAD\n" + path.read_text())
        self.head("cup", 5)()
        before = self.files()
        self.assertIn("take either side", self.check(status=2)["props/"]["message"])
        self.approve("--prune")
        self.assertEqual(self.files(), before)

    def test_a_cell_that_was_left_out_of_an_approval_goes_on_failing(self):
        for _ in self.stores():
            self.head("pot", 3)()
            self.make_goldens()
            self.body(2)()
            self.check(status=1)
            self.approve("*/axe.vox/*", "*/pot.vox/*")
            self.assertEqual(self.failures(), {self.CUP: "changed"})
            self.body(1)()
            self.assertEqual(set(self.failures()), {self.AXE, "props/art/pot.vox/rest/front"})

    def test_store_leaves_the_pictures_and_copies_of_a_first_approval(self):
        def kept():
            return {name for name in self.contents() if not name.endswith(".jsonl")}

        for store in self.stores():
            self.assert_merges(self.body(2), self.head("axe", 5))
            self.voxrender("store", "suite.toml", store)
            tidied = kept()
            self.check(status=0)
            shutil.rmtree(self.folder / "golden")
            self.make_goldens()
            self.assertEqual(tidied, kept())


class Clones(GitTest):
    def assert_shows_the_old_picture(self, cell):
        self.assertEqual((cell["status"], cell["causes"]), ("changed", ["art"]))
        self.assertNotIn("golden_unknown", cell)
        self.assertGreater(cell["pixels"], 0)

    def test_a_shallow_clone_shows_the_old_picture_even_without_git(self):
        self.approve_and_commit()
        self.write("art/axe.vox", prop_file(1, tip=3))
        self.commit()
        self.clone("--depth", 1)
        shutil.rmtree(self.folder / ".git")
        self.voxrender("test", "suite.toml", "--out", "out", status=1, env={"PATH": ""})
        self.assert_shows_the_old_picture(self.cells()["props/art/axe.vox/rest/front"])

    def test_copies_outlast_converted_line_endings(self):
        self.write(".gitattributes", "* text eol=crlf\nfigure.vox binary\n")
        self.write("poses.toml", POSES)
        self.write("figure.vox", figure_file(figure()))
        self.write("suite.toml", 'store = "sources"\n[[job]]\nname = "j"\nfiles = ["figure.vox"]\n'
                   'poses = "poses.toml"\npose = "wave"\nview = "front"\n')
        self.approve_and_commit()
        self.clone()
        self.assertIn(b"\r\n", (self.folder / "poses.toml").read_bytes())
        self.assertNotIn("copy", self.voxrender("test", "suite.toml", "-o", "out").stderr)
        self.write("figure.vox", figure_file({**figure(), "cabeca": block([15], [9], [33], 2)}))
        self.assert_shows_the_old_picture(self.check(status=1)["j/wave/front"])
        self.assertEqual(self.changed_inputs(), {"figure.vox": "changed"})

    def test_large_file_storage_takes_the_copies_and_serves_a_revision(self):
        script = self.write("../filter.py", LARGE_FILES)
        for way in ("clean", "smudge"):
            self.git("config", f"filter.large.{way}", f"{sys.executable} {script} {way} {self.top}")
        self.write(".gitattributes", "*.vox filter=large -text\n")
        self.approve_and_commit()
        self.write("art/axe.vox", prop_file(1, tip=3))
        cells = self.check("--against", "HEAD", status=1)
        self.assert_shows_the_old_picture(cells["props/art/axe.vox/rest/front"])
        art = self.folder / "art"
        self.clone()
        shutil.copytree(art, self.folder / "art", dirs_exist_ok=True)
        message = self.voxrender("test", "suite.toml", "-o", "out", status=2).stderr
        self.assertIn("git lfs pull", message)
        self.assertNotIn("approve", message)


class Against(GitTest):
    def test_it_needs_no_goldens_and_touches_nothing(self):
        self.write("art/pot.vox", prop_file(3))
        self.commit()
        self.check("--against", "HEAD", status=0)
        self.write("art/axe.vox", prop_file(1, tip=3))
        self.write("art/new.vox", prop_file(4))
        (self.folder / "art/pot.vox").unlink()
        state = self.git("status", "--porcelain")
        self.assertEqual(self.failures("--against", "HEAD"),
                         {"props/art/axe.vox/rest/front": "changed",
                          "props/art/new.vox/rest/front": "new",
                          "props/art/pot.vox/rest/front": "orphaned"})
        self.assertEqual(self.changed_inputs(), {"art/axe.vox": "changed", "art/new.vox": "added",
                                                 "art/pot.vox": "removed"})
        self.assertEqual(self.results()["files"][0]["objects"][0]["recolored"], 1)
        self.assertIn("test without --against", self.approve(status=2).stderr)
        self.assertEqual(self.git("status", "--porcelain"), state)

    def test_it_shows_an_approved_change_as_the_goldens_did(self):
        self.approve_and_commit()
        self.write("art/axe.vox", prop_file(1, tip=3))
        self.approve_and_commit()
        picture = self.cells()["props/art/axe.vox/rest/front"]["picture"]
        shown = self.pixels(f"out/{picture}")
        self.assertEqual(list(self.failures("--against", "HEAD~")),
                         ["props/art/axe.vox/rest/front"])
        self.assert_same_pixels(self.pixels(f"out/{picture}"), shown)

    def test_the_suite_is_the_revisions_own(self):
        self.write("ci/suite.toml", props_suite("images").replace('"art"', '"../art"'))
        self.commit()
        self.append("ci/suite.toml", "scale = 3\n")
        self.voxrender("test", "ci/suite.toml", "--against", "main", "-o", "out", status=1)
        self.assertEqual([cell["causes"] for cell in self.cells().values()], [["settings"]] * 2)
        self.assertEqual(self.changed_inputs(), {"suite.toml": "changed"})

    def test_a_list_of_colours_is_an_input_like_any_other(self):
        self.write("colors.hex", "000000\nff0000\n")
        self.append("suite.toml", 'colors = "colors.hex"\n')
        self.approve_and_commit()
        self.write("colors.hex", "000000\nff2000\n")
        for arguments in (("--against", "HEAD"), ()):
            cell = self.check(*arguments, status=1)["props/art/axe.vox/rest/front"]
            self.assertEqual((cell["causes"], cell["files"], cell["pixels"] > 0),
                             (["settings"], ["colors.hex"], True))

    def test_what_cannot_be_compared_is_an_error(self):
        self.write("suite.toml", f'[[job]]\nname = "j"\nfiles = ["{self.folder}/art/axe.vox"]\n')
        self.commit()
        for revision, cause in (("nowhere", "git has no commit"), ("--help", "git has no commit"),
                                ("HEAD", "name it from the suite's folder")):
            result = self.voxrender("test", "suite.toml", f"--against={revision}", "-o", "out",
                                    status=2)
            self.assertIn(cause, result.stderr)
