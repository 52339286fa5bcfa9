"""`voxrender approve` and `merge`: what they change, what they leave, and what a kill costs."""

import json
import resource
import shutil
import subprocess
import unittest

from harness import PROGRAM
from suites import COLORS, POSES, SUITE, SuiteTest, cube_file, figure, figure_file

CUBE_JOB = '[[job]]\nname = "cube"\nfiles = "cube.vox"\ndirs = 2\n'
LEAP = '[[pose]]\nname = "leap"\nmove = [20, 0, 30]\n'


class TwoJobs(SuiteTest):
    def setUp(self):
        super().setUp()
        self.write("cube.vox", cube_file("#ff0000"))
        self.append("suite.toml", CUBE_JOB)
        self.make_goldens()
        self.before = self.files()

    def edit_everything(self):
        """Changes two cells, adds two, orphans two, and orphans a whole job."""
        self.edit_voxel("cabeca", (15, 12, 47), 2)
        self.write("poses.toml", POSES.replace("wave", "salute"))
        self.write("suite.toml", SUITE)


class Approval(TwoJobs):
    def test_a_moved_run_is_approved_without_its_models(self):
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.check(status=1)
        (self.folder / "out").rename(self.folder / "downloaded artifact")
        (self.folder / "figure.vox").rename(self.folder / "aside.vox")
        self.assertIn("inputs have changed", self.approve(run="downloaded artifact").stderr)
        (self.folder / "aside.vox").rename(self.folder / "figure.vox")
        self.check(status=0)

    def test_it_says_which_input_changed_since_the_run(self):
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.check(status=1)
        self.assertNotIn("warning", self.approve("--dry-run").stderr)
        self.edit_voxel("torso", (15, 14, 26), 3)
        self.assertRegex(self.approve().stderr, "figure.vox: warning: .*changed since that run")

    def test_one_voxel_rewrites_one_page_and_few_lines_once(self):
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.make_goldens()
        self.assertEqual(self.changed_files(self.before, copies=False),
                         ["poses/manifest.jsonl", "poses/stand_front.png"])
        old, new = (set(files["poses/manifest.jsonl"][0].splitlines())
                    for files in (self.before, self.files()))
        self.assertEqual(sorted(next(iter(json.loads(line))) for line in new - old),
                         ["cell", "cell", "input", "origin", "page", "traits"])
        approved = self.files()
        self.approve()
        self.assertEqual(self.files(), approved)

    def test_a_new_pose_leaves_the_old_pages_alone(self):
        self.write("poses.toml", LEAP + POSES)
        self.make_goldens()
        self.assertEqual(self.changed_files(self.before, copies=False),
                         ["poses/leap_front.4e79e44a.png", "poses/poses.4e79e44a.jsonl"])
        self.check(status=0)

    def test_a_cell_that_outgrows_its_frame_spoils_no_neighbour(self):
        self.append("poses.toml", "move = [40, 0, 40]\n")
        self.make_goldens()
        with open(self.folder / "golden/poses/stand_front.png", "ab") as page:
            page.write(b"breaks the seal, so that the pixels are read")
        self.check(status=0)

    def test_cells_that_grow_very_large_spread_over_more_pages(self):
        self.write("suite.toml", SUITE + "scale = 100\naa = 1\n" + CUBE_JOB)
        self.check(status=1)
        self.approve("poses/wave/*")
        self.assertEqual(list(self.failures()), ["poses/stand/front", "poses/stand/back"])
        self.approve()
        self.check(status=0)
        self.assertGreater(len(list((self.folder / "golden/poses").glob("*.png"))), 2)

    def test_globs_choose_the_cells(self):
        self.write("figure.vox", figure_file(figure(), {**COLORS, 1: "#ffffff"}))
        self.write("cube.vox", cube_file("#00ff00"))
        self.assertEqual(len(self.failures()), 6)
        self.assertIn("did you mean", self.approve("poses/wave/frnt", status=2).stderr)
        self.assertEqual(self.files(), self.before)
        self.approve("poses/wave/*", "stand/back", "cube")
        self.assertEqual(self.failures(), {"poses/stand/front": "changed"})
        self.assertEqual(self.cells()["poses/stand/front"]["parts"], ["torso"])

    def test_brackets_in_a_glob_are_first_taken_as_typed(self):
        for folder in ("x [1]", "x 1", "x 2"):
            self.write(f"art/{folder}/c.vox", cube_file("#ff0000"))
        self.append("suite.toml", '[[job]]\nname = "j"\neach = "art"\ndirs = 1\n')
        self.check(status=1)
        self.approve("j/art/x [1]/*", "j/art/x [23]/*")
        self.assertEqual(self.failures(), {"j/art/x 1/c.vox/rest/0deg": "new"})

    def test_an_approved_edit_is_not_blamed_for_the_next(self):
        parts = figure()
        parts["torso"][15, 14, 25] = 3
        self.write("figure.vox", figure_file(parts))
        self.check(status=1)
        self.approve("*/front")
        parts["cabeca"][15, 8, 36] = 3
        self.write("figure.vox", figure_file(parts))
        self.assertEqual(self.check(status=1)["poses/stand/back"]["parts"], ["cabeca"])

    def test_a_dry_run_lists_what_a_real_one_does(self):
        self.edit_everything()
        self.check(status=1)
        listed = self.approve("--prune", "--dry-run").stdout.splitlines()
        self.assertEqual(self.files(), self.before)
        self.assertIn("prune poses/wave/front", listed)
        self.approve("--prune")
        files = [line.partition(" golden/")[2] for line in listed if " golden/" in line]
        self.assertEqual(sorted(files), self.changed_files(self.before))

    def test_only_prune_deletes(self):
        self.edit_everything()
        self.write("golden/cube/notes.txt", "not a golden")
        self.make_goldens()
        self.assertLessEqual(set(self.before), set(self.files()))
        self.assertEqual(list(self.failures().values()), ["orphaned"] * 4)
        self.approve("--prune")
        self.check(status=0)
        self.assertEqual([name for name in self.files() if "cube" in name], ["cube/notes.txt"])

    def test_prune_spares_what_the_suite_makes(self):
        self.check("--job", "cube", "--shard", "1/2", status=0)
        self.approve("--prune")
        self.write("suite.toml", SUITE + 'pose = "stand"\n')
        self.assertEqual(list(self.failures().values()), ["orphaned"] * 4)
        self.write("suite.toml", SUITE + CUBE_JOB)
        self.approve("--prune")
        self.assertEqual(self.files(), self.before)

    def test_cells_left_on_a_damaged_page_go_on_failing(self):
        self.write("golden/poses/stand_front.png", "damaged")
        self.check(status=1)
        self.approve("stand/*")
        self.assertEqual(self.failures(), {"poses/wave/front": "unreadable",
                                           "poses/wave/back": "unreadable"})
        self.approve()
        self.check(status=0)

    def test_a_damaged_manifest_is_replaced_whole_or_not_at_all(self):
        self.append("golden/poses/manifest.jsonl", "=======\n")
        self.check(status=1)
        self.assertIn("whole job", self.approve("stand/*", status=2).stderr)

    def test_a_damaged_run_changes_nothing(self):
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.write("cube.vox", cube_file("#00ff00"))
        cells = self.check(status=1)
        shutil.copy(self.folder / "out" / cells["poses/wave/front"]["picture"],
                    self.folder / "out" / cells["cube/rest/0deg"]["picture"])
        self.assertIn("not the picture", self.approve(status=2).stderr)
        self.write("out/results.json", (self.folder / "out/results.json").read_bytes()[:200])
        self.assertIn("damaged results", self.approve(status=2).stderr)
        self.assertIn("no results.json", self.approve(run="golden", status=2).stderr)
        self.assertEqual(self.files(), self.before)

    def test_a_full_disk_changes_nothing(self):
        self.edit_everything()
        self.check(status=1)
        self.voxrender("approve", "suite.toml", "--from", "out", "--prune", status=2,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1200, 1200)))
        self.assertEqual(self.files(), self.before)

    def traced_approval(self, *options):
        run = subprocess.run(["strace", "-fyo", "trace", *options, PROGRAM, "approve", "suite.toml",
                              "--from", "out"], cwd=self.folder, capture_output=True, text=True)
        if "ptrace" in run.stderr.lower():
            self.skipTest("strace may not trace here")
        return run, (self.folder / "trace").read_text()

    @unittest.skipUnless(shutil.which("strace"), "no strace")
    def test_nothing_is_committed_without_the_lock_or_before_it_is_on_disk(self):
        self.edit_voxel("torso", (15, 14, 25), 3)
        self.check(status=1)
        for fault in ("flock:error=ENOLCK", "fsync:error=EIO"):
            run, _ = self.traced_approval("-e", "inject=" + fault)
            self.assertEqual((run.returncode, self.files()), (2, self.before))
        _, trace = self.traced_approval("-e", "trace=fsync,/^rename")
        drafted, _, committed = trace.partition('.approved"')
        for name in ("poses/stand_front.png", "poses/manifest.jsonl", "poses"):
            self.assertIn(f".approving/{name}>", drafted)
        self.assertIn("golden/poses>", committed)

    @unittest.skipUnless(shutil.which("strace"), "no strace")
    def test_a_kill_at_any_step_leaves_all_the_old_goldens_or_all_the_new(self):
        self.edit_everything()
        old = self.failures()
        shutil.copytree(self.folder / "golden", self.folder / "old")
        self.approve("--prune")
        final = self.contents()
        outcomes = []
        for calls in ("/^mkdir", "write", "/^rename", "/^unlink", "?rmdir"):
            for count in range(1, 100):
                shutil.rmtree(self.folder / "golden")
                shutil.copytree(self.folder / "old", self.folder / "golden")
                run = subprocess.run(
                    ["strace", "-o", "trace", "-e", f"inject={calls}:signal=KILL:when={count}",
                     PROGRAM, "approve", "suite.toml", "--from", "out", "--prune", "--threads=1"],
                    cwd=self.folder, capture_output=True, text=True)
                if "ptrace" in run.stderr.lower():
                    self.skipTest("strace may not trace here")
                if "killed by SIGKILL" not in (self.folder / "trace").read_text():
                    break
                subprocess.run([PROGRAM, "test", "suite.toml", "--out", "after"], cwd=self.folder,
                               capture_output=True)
                failed = {name: cell["status"] for name, cell in self.cells("after").items()
                          if cell["status"] != "same"}
                self.assertIn(failed, [old, {}], f"killed at {calls} {count}")
                outcomes.append(failed == old)
                self.approve("--prune")
                self.assertEqual(self.contents(), final)
        print(f"\n{outcomes.count(True)} kills left the old, {outcomes.count(False)} the new")
        self.assertGreaterEqual(min(outcomes.count(True), outcomes.count(False)), 5)


class Shards(TwoJobs):
    def run_shards(self, count):
        names = [f"shard{number}" for number in range(1, count + 1)]
        for number, name in enumerate(names, 1):
            subprocess.run([PROGRAM, "test", "suite.toml", "--out", name, "--shard",
                            f"{number}/{count}"], cwd=self.folder, capture_output=True)
        return names

    def test_merged_shards_are_one_run_byte_for_byte(self):
        self.edit_everything()
        self.append("poses.toml", LEAP)
        self.assertEqual(set(self.failures().values()), {"changed", "new", "orphaned"})
        whole = self.contents("out")
        for count in (1, 2, 3, 13):
            with self.subTest(count):
                shards = self.run_shards(count)
                sizes = [len(self.cells(shard)) for shard in shards]
                self.assertEqual(sum(sizes), 10)
                self.assertLessEqual(max(sizes), 10 // count + 2)
                shutil.rmtree(self.folder / "out")
                self.voxrender("merge", *reversed(shards), "--out", "out", status=1)
                self.assertEqual(self.contents("out"), whole)
        self.approve("--prune")
        self.check(status=0)

    def test_shards_can_be_approved_at_the_same_time(self):
        self.edit_everything()
        command = [PROGRAM, "approve", "suite.toml", "--prune", "--from"]
        approvals = [subprocess.Popen([*command, shard], cwd=self.folder, stderr=subprocess.DEVNULL)
                     for shard in self.run_shards(4)]
        self.assertEqual([approval.wait() for approval in approvals], [0] * 4)
        self.check(status=0)

    def test_an_empty_shard_passes(self):
        self.assertEqual(self.check("--shard", "40/40", status=0), {})
        self.voxrender("merge", *self.run_shards(7), "--out", "out")

    def test_a_missing_repeated_or_foreign_shard_is_refused(self):
        def refusal(*shards):
            return self.voxrender("merge", *shards, "--out", "merged", status=2).stderr

        first, second, third = self.run_shards(3)
        self.assertIn("shard 2/3 is missing", refusal(first, third))
        self.assertIn("shard 3/3 is missing", refusal(first, second))
        self.assertIn("shard 2/3 is also in", refusal(first, second, second, third))
        self.edit_voxel("torso", (15, 12, 25), 3)
        self.check("--shard", "2/3", status=0, out=second)
        self.assertIn("inputs of job", refusal(first, second, third))
        for shard in ("0/2", "3/2", "2", "a/b"):
            self.voxrender("test", "suite.toml", "--out", "out", "--shard", shard, status=2)
