"""The default command: strips, views, recolors, split outputs and folders."""

import json
import os
import pty
import resource
import select
import shutil
import subprocess

import numpy

from harness import BODY, HAT, PROGRAM, SHARED, CommandTest, needs_shared, limit_memory


def cells(test, *arguments):
    """Each cell's picture and anchor, by name."""
    picture = test.render(*arguments, "--atlas", "atlas.json")
    found = {}
    for entry in json.loads((test.folder / "atlas.json").read_text())["frames"]:
        x, y, w, h = (entry["frame"][key] for key in "xywh")
        anchor = round(entry["pivot"]["x"] * w), round(entry["pivot"]["y"] * h)
        found[entry["filename"]] = picture[y:y + h, x:x + w], anchor
    return found


def drawn(picture, anchor):
    """The pixels that show, by their place from the anchor."""
    return {(x - anchor[0], y - anchor[1]): tuple(picture[y, x])
            for y, x in numpy.argwhere(picture[..., 3] > 0)}


class Strips(CommandTest):
    def test_the_default_is_eight_directions_in_a_row_with_a_clear_margin(self):
        strip = cells(self, BODY)
        self.assertEqual(list(strip), [f"rest/{45 * n}deg" for n in range(8)])
        height, width, _ = strip["rest/0deg"][0].shape
        self.assertEqual(self.pixels("rendered.png").shape, (height, 8 * width, 4))
        for picture, _ in strip.values():
            self.assertFalse(picture[[0, -1]].any() or picture[:, [0, -1]].any())
            self.assertFalse(picture[picture[..., 3] == 0].any())

    def test_from_the_front_the_right_hand_is_on_the_viewers_left(self):
        hand = drawn(*cells(self, BODY, "--view", "front", "--only", "antebraco_d")["rest/front"])
        self.assertLess(max(x for x, _ in hand), 0)

    def test_he_is_42_voxels_tall_and_stands_on_the_anchor(self):
        body = drawn(*cells(self, BODY, "--view", "front", "-s", 3)["rest/front"])
        self.assertEqual((min(y for _, y in body), max(y for _, y in body)), (-126, -1))
        self.assertEqual({color[3] for color in body.values()}, {255})

    def test_a_cell_depends_neither_on_its_size_nor_on_other_cells(self):
        alone = drawn(*cells(self, BODY, HAT, "--view", "iso")["rest/iso"])
        for more in (["--size", "301x257", "-s", 4], ["--view", "top", "--pose", "rest,katana/d*"]):
            among = cells(self, BODY, HAT, "--view", "iso", *more)
            self.assertEqual(drawn(*among["rest/iso"]), alone)

    def test_a_size_without_a_scale_fits_the_model(self):
        picture = self.render(BODY, "--view", "front", "--size", "200x320")
        rows = numpy.flatnonzero(picture[..., 3].any(axis=1))
        self.assertEqual((picture.shape, rows[0], rows[-1]), ((320, 200, 4), 6, 313))

    def test_the_game_view_is_three_pixels_a_voxel_and_grows_towards_the_camera(self):
        body = drawn(*cells(self, BODY, "--view", "game", "--only", "cabeca")["rest/game"])
        # The back of the crown is 42 up and 4 behind the origin: 32.2 voxels up the screen and
        # 27.2 nearer than the feet, so 3 * 32.2 * 430 / (430 - 27.2) = 103 pixels.
        self.assertAlmostEqual(min(y for _, y in body), -103, delta=3)

    def test_every_recolor_shows_from_the_front_and_from_above(self):
        for ramp, count in (("tier", 4), ("hair", 6), ("skin", 4)):
            for view in ("front", "top"):
                looks = cells(self, BODY, HAT, "--view", view, f"--{ramp}", "all")
                self.assertEqual(len({picture.tobytes() for picture, _ in looks.values()}), count)

    def test_placeholders_split_the_output_into_the_same_pixels(self):
        common = [BODY, "--view", "front,top", "--tier", "blue,green", "--pose", "ring/aura/impact"]
        together = cells(self, *common)
        self.voxrender(*common, "-o", "out/{file}-{pose}-{view}-{tier}.png")
        self.assertEqual(len(list((self.folder / "out").iterdir())), 4)
        self.assert_same_pixels(self.pixels("out/corpo-ring_aura_impact-top-green.png"),
                                together["ring/aura/impact/top/green"][0])

    def test_the_old_scripts_command_line_works(self):
        picture = self.render(BODY, "-d", 4, "-s", 6, "-e", 0, "--angle", 90, "--keep-gaps")
        self.assertEqual(numpy.count_nonzero(picture[..., 3].any(axis=1)), 42 * 6)


class Repeatable(CommandTest):
    def assert_repeatable(self, *arguments):
        expected = self.render(*arguments)
        isas = self.voxrender("--help").stdout.split("--isa ")[1].split()[0].split("|")
        for threads, isa in zip((1, 3, 7, 2), isas * 4):
            found = self.render(*arguments, "--threads", threads, "--isa", isa)
            self.assert_same_pixels(found, expected)

    def test_each_look_and_view_is_the_same_on_every_isa_and_thread_count(self):
        for look in ("studio", "game", "flat", "parts", "slots", "normal", "depth"):
            with self.subTest(look):
                self.assert_repeatable(BODY, HAT, "--look", look, "--pose", "rest,*/dance/impact",
                                       "--view", "front,right,back,left,top,iso,game")

    def test_so_are_odd_sample_counts_soft_shadows_and_perspective(self):
        self.assert_repeatable(BODY, "-d", 2, "--aa", 3, "--ground", "--fov", 50, "--roll", 20)
        self.assert_repeatable(BODY, "--view", "iso", "--aa", 1, "--ground", "--sun-softness", 5)

    @needs_shared
    def test_so_are_crowded_scenes_and_glass(self):
        for name in ("cubos_boat", "bevy_study", "voxreaderjs_tree"):
            with self.subTest(name):
                self.assert_repeatable(SHARED / f"samples/vox/{name}.vox", "--view", "iso",
                                       "--size", "96x96")


class Samples(CommandTest):
    @needs_shared
    def test_each_quirk_shows_the_cells_that_it_should_from_the_front(self):
        quirks = SHARED / "samples/vox-quirks"
        for name, expected in json.loads((quirks / "expected.json").read_text()).items():
            nearest = {}
            for x, _, z, color in sorted(expected["cells"], key=lambda cell: -cell[1]):
                nearest[x, -z] = expected.get("overlap_winner", color)
            seen = drawn(*cells(self, quirks / name, "--view", "front", "--look", "flat",
                                "-s", 1)["rest/front"])
            (left, top), (x0, y0) = min(seen), min(nearest)
            self.assertEqual({(x - left + x0, y - top + y0): "#%02x%02x%02x" % color[:3]
                              for (x, y), color in seen.items()}, nearest, name)


class Folders(CommandTest):
    def test_a_folder_is_mirrored_and_goes_on_past_a_bad_file(self):
        self.write("in/a/broken.vox", BODY.read_bytes()[:500])
        self.write("in/b {c}/Chapéu {novo}.VOX", HAT.read_bytes())
        self.write("in/notes.txt", "not a model")
        result = self.voxrender("in", "-o", "out", status=2)
        self.assertEqual(result.stderr.count("error:"), 1)
        self.assertIn("broken.vox", result.stderr)
        self.assertEqual([path.name for path in self.folder.glob("out/*/*")], ["Chapéu {novo}.png"])
        self.assert_same_pixels(self.pixels("out/b {c}/Chapéu {novo}.png"), self.render(HAT))


class BadInput(CommandTest):
    def assert_refused(self, arguments, *words, **options):
        self.write("x.png", "the old picture")
        result = self.voxrender(*arguments, "-o", "x.png", status=2, **options)
        self.assertEqual(result.stderr.count("error:"), 1, result.stderr)
        for word in words:
            self.assertIn(word, result.stderr)
        self.assertEqual((self.folder / "x.png").read_text(), "the old picture")
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_bad_files(self):
        self.assert_refused(["absent.vox"], "absent.vox", "No such file")
        self.assert_refused([self.write("cut.vox", BODY.read_bytes()[:3000])], "cut.vox", "byte")
        self.assert_refused([self.write("other.vox", b"\x89PNG" * 20)], "other.vox", "MagicaVoxel")

    def test_unknown_names_come_with_what_is_accepted(self):
        self.assert_refused([BODY, "--pose", "wave"], '"wave"', "sword_shield/")
        self.assert_refused([BODY, "--hair", "ginger"], "--hair", '"ginger"', "blond")
        self.assert_refused([BODY, "--view", "frnt"], 'did you mean "front"')
        self.assert_refused([BODY, "--scael", "3"], 'did you mean "--scale"')
        self.assert_refused(["shet", BODY], 'did you mean "sheet"')
        table = self.write("t.toml", '[[pose]]\nname = "a"\n[pose.turn]\narm = [1, 2, 3]\n')
        self.assert_refused(["sheet", BODY, "--poses", table], "t.toml:4", '"arm"', "braco_d")
        table = self.write("t.toml", '[[pose]]\nname = "a"\nmvoe = [1, 2, 3]\n')
        self.assert_refused(["sheet", BODY, "--poses", table], "t.toml:3", '"mvoe"', "move")

    def test_numbers_out_of_range(self):
        for option, value in (("-s", "nan"), ("-s", "0"), ("-s", "1e99"), ("-s", "1,5"),
                              ("-d", "2.5"), ("--size", "99999x5"), ("--threads", "0")):
            self.assert_refused([BODY, option, value], value.split("x")[0], " from ")

    def test_too_many_cells_are_refused_in_little_memory(self):
        self.assert_refused(["sheet", BODY, "-d", 3600, "--tier", "all", "--hair", "all",
                             "--threads", 2], "the limit is 500000", preexec_fn=limit_memory(1024))

    def test_a_full_disk_leaves_the_old_picture(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        self.assert_refused([BODY], "x.png", "cannot write", preexec_fn=limit)

    def test_an_output_never_replaces_an_input(self):
        shutil.copy(HAT, self.folder / "hat.vox")
        (self.folder / "link.png").symlink_to("hat.vox")
        for outputs in (["-o", "link.png"], ["-o", "x.png", "--atlas", "hat.vox"]):
            self.assertIn("one of the inputs", self.voxrender("hat.vox", *outputs, status=2).stderr)
        self.assertEqual((self.folder / "hat.vox").read_bytes(), HAT.read_bytes())

    def test_a_pose_name_cannot_lead_out_of_the_folder(self):
        self.write("t.toml", '[[pose]]\nname = ".."\n[[pose]]\nname = "../../up"\n')
        self.voxrender("sheet", BODY, "--poses", "t.toml", "-o", "out/{pose}/x.png")
        self.assertEqual(sorted(path.parent.name for path in self.folder.glob("out/*/x.png")),
                         [".._.._up", "__"])

    def test_a_recolor_that_changes_nothing_says_so(self):
        result = self.voxrender(BODY, "--only", "coxa_d", "--hair", "red", "-o", "x.png")
        self.assertIn("the hair recolor changes nothing", result.stderr)
        self.assertEqual(self.voxrender(BODY, "--hair", "red", "-o", "x.png").stderr, "")


class Progress(CommandTest):
    def test_long_work_shows_a_bar_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        endless = [PROGRAM, "sheet", BODY, "-d", "360", "--threads", "1", "-o", "x.png"]
        with subprocess.Popen(endless, cwd=self.folder, stderr=terminal) as process:
            shown = ""
            while "%" not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 100).decode()  # A note about pages comes first.
            process.kill()
        self.assertRegex(shown, r"\[[# ]{30}\] +\d+%")
