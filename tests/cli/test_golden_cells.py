"""`voxrender test`: a cell's scale, window and timing, and that no other cell bears on them."""

import re

from suites import SuiteTest, block, cube_file, records
from vox_writer import grid, palette, vox_file

LEAP = '[[pose]]\nname = "leap"\nmove = [20, 0, 30]\n'
BOW = """[[clip]]
name = "bow"
loop = true
seconds = 1
wave = [{joint = "cabeca", turn = [25, 0, 0]}]
"""


def bar(length):
    return vox_file(grid((length, 1, 1), records(block(range(length), [0], [0], 1))),
                    palette({1: "#808080"}))


class CellTest(SuiteTest):
    def drop_setting(self, name):
        """Leaves the goldens as the first release, which did not record it, wrote them."""
        for path in self.folder.glob("golden/*/manifest.jsonl"):
            text, count = re.subn(f',"{name}":"[^"]*"', "", path.read_text())
            self.assertGreater(count, 0)
            path.write_text(text)


class Fitted(CellTest):
    def setUp(self):
        super().setUp()
        self.write("art/coin.vox", cube_file("#ff0000"))
        self.write("suite.toml", '[[job]]\nname = "j"\neach = "art"\nview = "front"\nsize = 64\n')

    def widths(self):
        return {name: cell["frame"][2] for name, cell in self.check(status=1).items()
                if "frame" in cell}

    def test_each_file_fills_its_own_cell_as_others_come_and_go(self):
        self.make_goldens()
        self.write("art/road.vox", bar(250))
        self.assertEqual(self.widths(), {"j/art/road.vox/rest/front": 60})
        self.approve()
        (self.folder / "art/road.vox").unlink()
        self.assertEqual(self.failures(), {"j/art/road.vox/rest/front": "orphaned"})

    def test_a_model_that_becomes_tiny_or_vast_is_fitted_again(self):
        for model in (bar(250), bar(2), bar(250)):
            self.write("art/coin.vox", model)
            self.assertEqual(self.widths(), {"j/art/coin.vox/rest/front": 60})
            self.approve()


class Focused(CellTest):
    def test_a_new_pose_moves_no_other_cells_window(self):
        poses = (self.folder / "poses.toml").read_text()
        suite = (self.folder / "suite.toml").read_text() + 'focus = "cabeca"\n'
        for keys in ("scale = 3\n", "size = 48\n", "size = 16\nscale = 3\n"):
            with self.subTest(keys):
                self.write("suite.toml", suite + keys)
                self.write("poses.toml", poses)
                self.make_goldens()
                self.drop_setting("window")
                self.check(status=0)
                self.approve()
                self.append("poses.toml", LEAP)
                self.assertEqual(set(self.failures().values()), {"new"})

    def test_the_window_follows_a_part_that_leaves_it(self):
        self.append("suite.toml", 'focus = "cabeca"\nscale = 3\npose = "wave"\n')
        self.make_goldens()
        self.append("poses.toml", "move = [0, 0, 40]\n")
        self.make_goldens()
        self.edit_voxel("cabeca", (15, 15, 36), 3)
        self.assertEqual(self.failures(), {"poses/wave/front": "changed"})


class Timing(CellTest):
    def setUp(self):
        super().setUp()
        self.write("poses.toml", BOW)
        self.append("suite.toml", 'clip = "bow"\nframes = 4\n')
        self.make_goldens()

    def slow_down(self):
        self.write("poses.toml", BOW.replace("seconds = 1", "seconds = 4"))

    def test_a_slower_clip_fails_until_it_is_approved(self):
        self.slow_down()
        self.assertEqual(list(self.failures().values()), ["changed"] * 8)
        cell = self.cells()["poses/bow/front/000"]
        self.assertEqual((cell["pixels"], cell["causes"], cell["message"]),
                         (0, ["timing"], "it shows for 1000 ms, not 250 ms"))
        before = self.files()
        self.approve()
        self.assertEqual(self.changed_files(before, copies=False), ["poses/poses.4e79e44a.jsonl"])
        self.check(status=0)

    def test_goldens_with_no_timing_pass_and_gain_it_at_the_next_approval(self):
        self.drop_setting("frame time")
        self.check(status=0)
        self.approve()
        self.slow_down()
        self.check(status=1)
