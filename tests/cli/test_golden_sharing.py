"""Two suites in one golden folder, and names that are spelled in two ways."""

import json
import re
import shutil

from suites import SuiteTest, cube_file

COMPOSED, DECOMPOSED = "p\u00e3o", "pa\u0303o"


def job(name, keys):
    return f'[[job]]\nname = "{name}"\ndirs = 1\n{keys}\n'


class TwoSuites(SuiteTest):
    def setUp(self):
        super().setUp()
        self.write("chars/a.vox", cube_file("#ff0000"))
        self.write("props/b.vox", cube_file("#00ff00"))
        self.write("suite.toml", job("models", 'each = "chars"')
                   + job("hero", 'files = "chars/a.vox"'))
        self.make_goldens()
        self.other(job("models", 'each = "../props"') + job("crate", 'files = "../props/b.vox"'))

    def other(self, jobs):
        self.write("other/suite.toml", 'golden = "../golden"\n' + jobs)

    def run_other(self, test_status, approve_status=0):
        self.voxrender("test", "other/suite.toml", "--out", "theirs", status=test_status)
        return self.voxrender("approve", "other/suite.toml", "--from", "theirs", "--prune",
                              status=approve_status)

    def forget_suites(self):
        """Leaves the manifests as the first release wrote them."""
        for path in self.folder.glob("golden/*/manifest.jsonl"):
            text, count = re.subn(r',"suites":\[.*?\]', "", path.read_text())
            self.assertEqual(count, 1)
            path.write_text(text)

    def test_neither_sees_or_prunes_the_others_goldens(self):
        self.run_other(1)
        self.assertEqual({cell["status"] for cell in self.cells("theirs").values()}, {"new"})
        for step in (lambda: None, self.forget_suites):
            step()
            self.assertEqual(list(self.check(status=0)),
                             ["models/chars/a.vox/rest/0deg", "hero/rest/0deg"])
            self.approve("--prune")
            self.run_other(0)

    def test_its_own_orphans_are_still_pruned(self):
        self.run_other(1)
        self.forget_suites()
        self.write("suite.toml", job("models", 'each = "chars"'))
        self.assertEqual(self.failures(), {"hero/rest/0deg": "orphaned"})
        self.approve("--prune")
        self.assertEqual({name.partition("/")[0] for name in self.files()},
                         {".sources", "models", "crate"})

    def test_a_renamed_suite_keeps_its_goldens(self):
        (self.folder / "suite.toml").rename(self.folder / "renamed.toml")
        self.run_other(1)
        self.voxrender("test", "renamed.toml", "--out", "out")

    def test_neither_overwrites_a_cell_of_the_same_name(self):
        self.other(job("hero", 'files = "../props/b.vox"'))
        for step in (lambda: None, self.forget_suites):
            step()
            before = self.files()
            self.assertIn('its own "hero/rest/0deg"', self.run_other(1, 2).stderr)
            self.assertEqual(self.files(), before)

    def test_a_job_that_both_have_alike_can_be_approved_by_either(self):
        self.other(job("hero", 'files = "../chars/a.vox"'))
        self.write("chars/a.vox", cube_file("#0000ff"))
        self.run_other(1)
        self.check("--job", "hero", status=0)

    def test_a_suite_that_cannot_be_read_keeps_its_goldens(self):
        self.append("suite.toml", "[oops")
        for step in (lambda: None, self.forget_suites):
            step()
            before = self.contents()
            self.assertIn("mend it first", self.voxrender(
                "test", "other/suite.toml", "--out", "theirs", status=2).stderr)
            self.voxrender("approve", "other/suite.toml", "--from", "theirs", "--prune")
            self.assertLessEqual(before.items(), self.contents().items())

    def test_the_others_run_is_not_approved(self):
        self.other(job("hero", 'files = "../props/b.vox"'))
        self.voxrender("test", "other/suite.toml", "--out", "theirs", status=1)
        self.assertIn("another suite", self.approve(run="theirs", status=2).stderr)

    def test_init_gives_a_second_suite_a_folder_of_its_own(self):
        self.voxrender("init", "props", "-o", "props.toml")
        self.assertIn('golden = "golden-props"', (self.folder / "props.toml").read_text())


class Accents(SuiteTest):
    def setUp(self):
        super().setUp()
        self.write(f"art/{DECOMPOSED}.vox", cube_file("#ff0000"))
        self.write("suite.toml", job(DECOMPOSED, 'each = "art"'))
        self.make_goldens()
        self.cell = f"{COMPOSED}/art/{COMPOSED}.vox/rest/0deg"

    def test_a_file_or_job_that_is_spelled_anew_is_the_same(self):
        (self.folder / f"art/{DECOMPOSED}.vox").rename(self.folder / f"art/{COMPOSED}.vox")
        self.write("suite.toml", job(COMPOSED, 'each = "art"'))
        self.assertEqual(list(self.check("--job", DECOMPOSED, status=0)), [self.cell])

    def test_goldens_stored_with_decomposed_names_pass_and_are_updated_in_place(self):
        for name, data in self.contents().items():
            self.write("golden/" + name.replace(COMPOSED, DECOMPOSED),
                       data.replace(COMPOSED.encode(), DECOMPOSED.encode()))
        shutil.rmtree(self.folder / "golden" / COMPOSED)
        before = set(self.files("golden/" + DECOMPOSED))
        self.assertNotIn("warning", self.voxrender("test", "suite.toml", "-o", "out").stderr)
        self.write(f"art/{DECOMPOSED}.vox", cube_file("#00ff00"))
        self.assertEqual(self.failures(), {self.cell: "changed"})
        self.approve(self.cell.replace(COMPOSED, DECOMPOSED))
        self.check(status=0)
        self.assertEqual(set(self.files("golden/" + DECOMPOSED)), before)
        self.assertFalse((self.folder / "golden" / COMPOSED).exists())
        manifest, = (self.folder / "golden" / DECOMPOSED).glob("*.*.jsonl")
        self.assertEqual(json.loads(manifest.read_text().split("\n")[0]),
                         {"format": 2, "job": COMPOSED})
