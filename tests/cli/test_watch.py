"""--watch, driven as an editor drives it."""

import queue
import subprocess
import threading

from harness import BODY, PROGRAM, WARDROBE, CommandTest

OTHER = WARDROBE / "corpo_molde.vox"


class Watch(CommandTest):
    def start(self, *arguments):
        process = subprocess.Popen([PROGRAM, *arguments, "--watch"], cwd=self.folder, text=True,
                                   stderr=subprocess.PIPE)
        self.lines = queue.Queue()
        reader = threading.Thread(target=lambda: [self.lines.put(x) for x in process.stderr])
        reader.start()
        for step in process.stderr.close, reader.join, process.wait, process.terminate:
            self.addCleanup(step)

    def round(self):
        """What it prints up to its next wait."""
        text = ""
        while "watching" not in text:
            text += self.lines.get(timeout=30)
        return text

    def save(self, name, content):
        self.write("draft", content).replace(self.folder / name)
        return self.round()

    def test_it_follows_saves_and_outlives_a_half_written_file(self):
        self.write("model.vox", BODY.read_bytes())
        self.start("model.vox", "-o", "out.png")
        self.assertIn("written", self.round())
        first = self.render(BODY)
        self.assert_same_pixels(self.pixels("out.png"), first)

        self.assertIn("error", self.save("model.vox", OTHER.read_bytes()[:500]))
        self.assert_same_pixels(self.pixels("out.png"), first)

        with open(self.folder / "model.vox", "ab") as file:
            file.write(OTHER.read_bytes()[500:])
        while "written" not in self.round():
            pass
        self.assert_same_pixels(self.pixels("out.png"), self.render(OTHER))
        with self.assertRaises(queue.Empty):
            self.lines.get(timeout=0.4)

    def test_it_waits_for_a_table_that_starts_out_broken(self):
        self.write("poses.toml", "[[pose")
        self.start("sheet", BODY, "--poses", "poses.toml", "-o", "out.png")
        self.assertIn("poses.toml:1", self.round())
        self.assertIn("written", self.save("poses.toml", '[[pose]]\nname = "a"\n'))

    def test_it_sees_a_new_model_in_a_folder(self):
        self.write("models/a.vox", BODY.read_bytes())
        self.start("models", "-o", "models")
        self.round()
        self.save("models/b.vox", OTHER.read_bytes())
        self.assert_same_pixels(self.pixels("models/b.png"), self.render(OTHER))

    def test_what_no_save_can_mend_ends_it(self):
        self.voxrender(BODY, "-o", "out.doc", "--watch", status=2)
        self.voxrender("-", "-o", "out.png", "--watch", status=2, input="")
        self.voxrender(WARDROBE, "-o", "{file}.doc", "--watch", status=2)
