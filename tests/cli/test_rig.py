"""Listing and exporting tables, and what rigs, poses and clips do to pictures."""

from harness import BODY, HAT, ROOT, WARDROBE, CommandTest

CREATURE = ROOT / "assets/vox/criaturas/dragao.vox"


class ListTest(CommandTest):
    def names(self, *arguments):
        return self.voxrender("list", *arguments).stdout.splitlines()

    def test_shows_every_kind(self):
        lines = self.names()
        for expected in ("poses (82)", "palettes (14)", "  tier/ gray, green, blue, purple"):
            self.assertIn(expected, lines)
        self.assertIn("studio", self.names("looks"))
        self.assertIn("game", self.names("views"))

    def test_follows_the_file_and_the_table(self):
        self.assertEqual(self.names("clips", CREATURE), ["idle", "walk", "trot"])
        self.write("mine.toml", '[[pose]]\nname = "aceno"\n')
        self.assertEqual(self.names("poses", "--poses", "mine.toml"), ["aceno"])
        clips = self.names("clips", "--poses", "mine.toml")
        self.assertIn("walk", clips)
        self.assertNotIn("katana/combo1", clips)

    def test_an_unknown_list_is_refused(self):
        self.assertIn('did you mean "poses"', self.voxrender("list", "pose", status=2).stderr)


class ExportTest(CommandTest):
    def test_exported_tables_draw_what_the_built_in_ones_do(self):
        for table in ("poses", "clips", "rig", "palette"):
            self.voxrender("export", table, "-o", f"{table}.toml")
        job = (BODY, HAT, "--pose", "katana/*/impact", "--clip", "run", "--frames", 3,
               "--hair", "red", "-d", 1, "-s", 2)
        expected = self.render(*job)
        for options in (("--poses", "poses.toml", "--rig", "rig.toml"),
                        ("--poses", "clips.toml", "--palette", "palette.toml")):
            self.assert_same_pixels(self.render(*job, *options), expected)

    def test_prints_when_no_file_is_named(self):
        text = self.voxrender("export", "rig", "--rig", "creature").stdout
        self.assertEqual(text, (ROOT / "assets/rigs/creature.toml").read_text())

    def test_an_edited_table_is_never_overwritten(self):
        edited = self.write("poses.toml", "# mine\n")
        self.voxrender("export", "poses", "-o", edited, status=2)
        self.assertEqual(edited.read_text(), "# mine\n")


class PictureTest(CommandTest):
    def test_a_table_saved_on_windows_draws_the_same(self):
        text = '[[pose]]\nname = "saudação"\n[pose.turn]\nbraco_d = [90, 0, 0]\n'
        self.write("clean.toml", text)
        self.write("my poses.toml", "\ufeff" + text.replace("\n", "\r\n").replace("90", "90.0"))
        job = (BODY, "--pose", "saudação", "-d", 2, "--poses")
        self.assert_same_pixels(self.render(*job, "my poses.toml"), self.render(*job, "clean.toml"))

    def test_a_bad_table_is_refused_even_when_no_pose_of_it_is_drawn(self):
        self.write("bad.toml", '[[pose]]\nname = "a"\nturn.arm = [0, 0, 0]\n')
        result = self.voxrender(BODY, "--poses", "bad.toml", "-o", "a.png", status=2)
        self.assertIn('bad.toml:3:6: error: unknown joint "arm"', result.stderr)

    def test_the_circle_takes_the_tiers_colour(self):
        pixels = self.render(BODY, "--pose", "ring/combo1/impact", "--only", "circle",
                             "--tier", "blue", "--look", "flat", "--aa", 1, "-d", 1)
        colours = {tuple(pixel) for pixel in pixels.reshape(-1, 4) if pixel[3]}
        self.assertEqual(colours, {(92, 176, 250, 255)})

    def test_the_wardrobe_dresses_with_nothing_missing(self):
        result = self.voxrender("sheet", BODY, "--each", WARDROBE / "*.vox", "--each",
                                WARDROBE / "skins/arma/*/*.vox", "--pose", "sword_shield/draw/*",
                                "-s", 1, "-o", "all.png")
        self.assertNotIn("left out", result.stderr)
        self.assertNotIn("drawn without", result.stderr)
