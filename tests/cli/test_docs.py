"""The manual stays true: its examples run, its links lead somewhere, and it names every option."""

import re
import shlex
import shutil

from harness import ROOT, WARDROBE, CommandTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Manual(CommandTest):
    def test_the_examples_for_newcomers_run_without_a_message(self):
        shutil.copytree(WARDROBE, self.folder, dirs_exist_ok=True)
        text = (ROOT / "README.md").read_text() + (ROOT / "docs/artists.md").read_text()
        examples = re.findall(r"^    voxrender (.*)", text, re.MULTILINE)
        self.assertGreater(len(examples), 10)
        for example in examples:
            with self.subTest(example):
                words = shlex.split(example.replace("1024x1024", "64x64"), comments=True)
                self.assertNotIn("warning:", self.voxrender(*words).stderr)

    def test_the_examples_in_each_commands_help_run(self):
        shutil.copytree(ROOT / "assets/examples/bee", self.folder, dirs_exist_ok=True)
        (self.folder / "art").mkdir()
        for name in ("hero.vox", "old.vox", "art/hero.vox"):
            shutil.copy(WARDROBE / "corpo.vox", self.folder / name)
        self.voxrender("old.vox", "-o", "old.png")
        commands = re.findall(r"^  (\w+(?: model)?)  ", self.voxrender("--help").stdout, re.M)
        self.assertGreater(len(commands), 15)
        need_a_history = {"test", "approve", "merge", "store", "run"}
        for command in commands:
            usage = self.voxrender(*command.split(), "--help").stdout
            examples = re.findall(r"^  voxrender (.*)", usage.split("Usage:")[0], re.M)
            self.assertTrue(examples, command)
            for example in examples * (command not in need_a_history):
                with self.subTest(example):
                    self.voxrender(*shlex.split(example))

    def test_every_option_of_every_command_is_described(self):
        manual = "".join(page.read_text() for page in PAGES)
        options = set(re.findall(r"--[a-z-]+", self.voxrender("--man").stdout.replace("\\-", "-")))
        self.assertGreater(len(options), 50)
        self.assertEqual(options - set(re.findall(r"--[a-z-]+", manual)), set())

    def test_links_and_pictures_exist(self):
        for page in PAGES:
            prose = re.sub(r"(?s)```.*?```", "", page.read_text())
            for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
