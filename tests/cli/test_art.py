"""The sample wardrobe and the built-in poses."""

import subprocess
import sys

from harness import ROOT, CommandTest

MODELS = ROOT / "assets/vox"


def models_under(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*.vox"))


class WardrobeTest(CommandTest):
    def test_committed_models_are_what_the_generators_write(self):
        subprocess.run([sys.executable, "-B", ROOT / "scripts/art/generate.py", self.folder],
                       check=True)
        self.assertEqual(models_under(self.folder), models_under(MODELS))
        for name in models_under(MODELS):
            self.assertTrue((self.folder / name).read_bytes() == (MODELS / name).read_bytes(),
                            f"{name} is out of date: run scripts/art/generate.py")
