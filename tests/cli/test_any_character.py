"""Rigs that say where their parts are, guessed rigs, and the aids to writing poses."""

import itertools
import json
import tomllib

import numpy
from harness import BODY, CommandTest
from vox_writer import grid, palette, scene, vox_file

# Each part's first cell and size, and so its colour. It faces -Y, so its right is at low X.
PERSON = {
    "Head": ((5, 0, 19), (6, 6, 5)),
    "Neck": ((7, 2, 18), (2, 2, 1)),
    "Torso": ((4, 1, 10), (8, 4, 8)),
    "RightArm": ((2, 2, 9), (2, 2, 9)),
    "LeftArm": ((12, 2, 9), (2, 2, 9)),
    "RightLeg": ((4, 2, 0), (3, 3, 10)),
    "LeftLeg": ((9, 2, 0), (3, 3, 10)),
}
CANVAS = (16, 6, 24)
FLAT = ("--look", "flat", "--aa", 1, "-s", 2)


def box(low, size, slot):
    return [(*cell, slot)
            for cell in itertools.product(*(range(a, a + n) for a, n in zip(low, size)))]


def parts():
    return {name: box(*place, 20 * number + 1)
            for number, (name, place) in enumerate(PERSON.items())}


def one_piece():
    return vox_file(grid(CANVAS, sum(parts().values(), [])))


def objects(rename):
    return scene([{"name": rename(name), "size": CANVAS, "voxels": voxels}
                  for name, voxels in parts().items()])


def small_person(*extras):
    """14 tall with a large head and hair to the waist, and slanting arms. It faces -Y."""
    colors = {1: "#ffcc99", 2: "#101010", 3: "#ffcc00", 4: "#2050c0", 5: "#808890"}
    voxels = (box((4, 2, 7), (8, 6, 7), 3) + box((3, 6, 3), (10, 2, 4), 3)
              + box((6, 2, 7), (4, 1, 3), 1) + [(6, 2, 8, 2), (9, 2, 8, 2)]
              + box((6, 3, 3), (4, 3, 4), 4) + box((6, 4, 0), (1, 1, 3), 4)
              + box((9, 4, 0), (1, 1, 3), 4)
              + [(x, 4, z, slot) for out, z, slot in ((0, 5, 4), (1, 4, 4), (2, 3, 1))
                 for x in (5 - out, 10 + out)])
    return vox_file(grid((16, 8, 16), voxels + sum(extras, [])), palette(colors))


class AnyCharacterTest(CommandTest):
    def guess(self, *arguments):
        return tomllib.loads(self.voxrender("rig", *arguments).stdout)

    def test_one_piece_is_cut_at_its_neck_shoulders_and_hips(self):
        roles = self.guess(self.write("a.vox", one_piece()))["role"]
        self.assertEqual(roles["torso"]["cut"], [[-4, -2, -2], [3, 1, 5]])
        self.assertEqual(roles["head"]["pivot"], [0, 0, 6])
        self.assertEqual(roles["right_arm"]["pivot"], [-5, 0, 5])
        self.assertEqual(roles["left_shin"]["cut"], [[1, -1, -12], [3, 1, -8]])

    def owners(self, *arguments):
        """By part: its area from the front, in voxels."""
        self.voxrender("export", "model", *arguments, "--pose", "rest", "-o", "a.gltf")
        names = [mesh["name"].split("_mesh")[0]
                 for mesh in json.loads((self.folder / "a.gltf").read_text())["meshes"]]
        return {name: (self.render(*arguments, "--only", name, "--view", "front", *FLAT)[:, :, 3]
                       > 0).sum() // 4 for name in names}

    def test_long_hair_goes_with_the_head_and_a_spear_with_the_hand(self):
        self.write("a.vox", small_person(box((2, 4, 0), (1, 1, 16), 5)))
        guess = self.guess("a.vox")
        self.assertEqual((guess["front"], guess["role"]["head"]["pivot"][2]), ("-y", -1))
        areas = self.owners("a.vox", "--rig", "auto")
        self.assertEqual([areas[name] for name in ("head", "torso", "right_arm", "left_arm")],
                         [8 * 7 + 10 * 4, 4 * 4, 3 + 16, 3])
        # The spear stays upright, though arms hang in every pose but the rest.
        seen = self.render("a.vox", "--clip", "idle", "--frames", 1, "--only", "right_arm",
                           "--view", "front", *FLAT)
        self.assertGreater(seen[:, :, 3].any(axis=1).sum(), 2 * 15)

    def test_a_face_makes_a_person_of_a_robe_and_the_doubt_is_said(self):
        self.write("a.vox", small_person(box((5, 2, 0), (6, 5, 3), 4)))
        self.assertIn("its hips are a guess", self.voxrender("rig", "a.vox").stderr)

    def test_a_cut_takes_from_an_earlier_part_and_no_voxel_is_in_two(self):
        self.write("a.vox", objects(str))
        neck = "cut = [[-9, -9, 6], [9, 9, 20]]"
        for torso, head in (("object = [1, 2, 3]", neck),
                            ("object = [1, 2, 3]", "object = 1, " + neck),
                            ("object = [1, 2, 3], cut = [[-9, -9, -9], [9, 9, 20]]",
                             "object = [1, 2], " + neck)):
            self.write("r.toml", f"[role]\ntorso = {{ {torso} }}\nhead = {{ {head} }}\n"
                                 "right_arm.object = 4\nleft_arm.object = 5\n"
                                 "right_leg.object = 6\nleft_leg.object = 7\n")
            self.assertEqual(self.owners("a.vox", "--rig", "r.toml")["torso"],
                             8 * 8 + (2 if head.startswith("object = 1") else 0))

    def test_what_an_arm_uncovers_has_the_colour_of_the_clothes(self):
        voxels = sum(parts().values(), []) + box((4, 2, 11), (8, 2, 6), 9)
        self.write("a.vox", vox_file(grid(CANVAS, voxels), palette({9: "#ff0000"})))
        seen = self.render("a.vox", "--rig", "auto", "--only", "torso", "--view", "right", *FLAT)
        self.assertEqual({tuple(pixel) for pixel in seen[seen[:, :, 3] > 0]},
                         {(128, 128, 128, 255)})

    def test_a_changed_front_swaps_the_sides(self):
        self.write("a.vox", one_piece())
        self.voxrender("rig", "a.vox", "-o", "a.toml")
        blow = ("a.vox", "--front", "+y", "--pose", "katana/combo1/windup", "-d", 2, *FLAT)
        self.assertIn("right_arm lies on the left",
                      self.voxrender(*blow, "--rig", "a.toml", "-o", "a.png").stderr)
        self.assert_same_pixels(self.pixels("a.png"), self.render(*blow, "--rig", "auto"))

    def test_a_rig_with_no_roles_cuts_too(self):
        self.write("a.vox", vox_file(grid((4, 2, 6), box((0, 0, 0), (4, 2, 6), 1))))
        self.write("r.toml", "[part]\nchest.object = 1\n"
                             "lid = { cut = [[-2, -1, 1], [1, 0, 2]], pivot = 'bottom' }\n")
        self.assertEqual(self.owners("a.vox", "--rig", "r.toml"), {"chest": 16, "lid": 8})

    def test_names_of_each_convention_give_roles(self):
        styles = [str, lambda name: "mixamorig:" + name, lambda name: name + "_A",
                  lambda name: name.replace("RightArm", "UpperArm.R").replace("LeftArm", "arm_L")]
        for rename in styles:
            roles = self.guess(self.write("a.vox", objects(rename)))["role"]
            self.assertEqual(roles["right_arm"]["object"], rename("RightArm"))
            self.assertEqual(roles["left_arm"]["object"], rename("LeftArm"))
            self.assertNotIn("right_forearm", roles)

    def test_unnamed_objects_get_roles_by_their_places(self):
        roles = self.guess(self.write("a.vox", objects(lambda name: "")))["role"]
        self.assertEqual([roles[role]["object"] for role in ("head", "torso", "left_leg")],
                         [[1, 2], 3, 7])

    def test_a_written_guess_draws_what_auto_does_and_is_never_overwritten(self):
        self.write("a.vox", one_piece())
        self.voxrender("rig", "a.vox", "-o", "a.toml")
        walk = ("a.vox", "--clip", "walk", "--frames", 2, "-d", 2, *FLAT)
        self.assert_same_pixels(self.render(*walk, "--rig", "a.toml"), self.render(*walk))
        self.write("a.toml", "# edited")
        self.voxrender("rig", "a.vox", "-o", "a.toml", status=2)

    def test_a_foot_is_on_the_floor_all_through_a_walk(self):
        for model in (one_piece(), objects(str)):
            self.write("a.vox", model)
            for frame in numpy.hsplit(self.render(
                    "a.vox", "--clip", "walk", "--frames", 4, "--view", "right", "--size", "64x64",
                    "--anchor", "32,60", "--columns", 4, *FLAT), 4):
                self.assertIn(numpy.nonzero(frame[:, :, 3].any(axis=1))[0].max(), (58, 59))

    def test_one_file_a_part_is_stacked_and_mirrored(self):
        sizes = {"torso": (8, 4, 8), "head": (6, 6, 6), "arm": (2, 2, 8), "leg": (3, 3, 8)}
        for name, size in sizes.items():
            self.write(name + ".vox", vox_file(grid(size, box((0, 0, 0), size, 1))))
        self.voxrender("rig", *(name + ".vox" for name in sizes), "-o", "rigs/a.toml")
        seen = self.render("torso.vox", "--rig", "rigs/a.toml", "--view", "front", *FLAT)
        self.assertEqual((seen[:, :, 3] > 0).sum(), 4 * (64 + 36 + 2 * 16 + 2 * 24))
        seen = self.render(*(name + ".vox" for name in sizes), "--rig", "auto", "--front", "+x",
                           "--view", "front", *FLAT)
        self.assertEqual(seen[:, :, 3].any(axis=0).sum(), 2 * (4 + 2 * 2))

    def test_a_block_gets_no_legs_but_its_root_moves(self):
        self.write("a.vox", vox_file(grid((9, 9, 9), box((0, 0, 0), (9, 9, 9), 1))))
        failed = self.voxrender("a.vox", "--clip", "walk", "-o", "a.png", status=2)
        self.assertIn("does not look like a person", failed.stderr)
        self.write("p.toml", '[[clip]]\nname = "hop"\nseconds = 1\nloop = true\n'
                             "wave = [{ shift = [0, 0, 2] }]\n")
        frames = numpy.hsplit(self.render("a.vox", "--poses", "p.toml", "--clip", "hop", "--frames",
                                          4, "--columns", 4, "--view", "front", *FLAT), 4)
        tops = [numpy.nonzero(frame[:, :, 3].any(axis=1))[0].min() for frame in frames]
        self.assertEqual([top - tops[0] for top in tops], [0, -4, 0, 4])

    def test_a_block_among_people_stands_still_but_a_mistaken_name_is_an_error(self):
        self.write("all/block.vox", vox_file(grid((9, 9, 9), box((0, 0, 0), (9, 9, 9), 1))))
        self.write("all/person.vox", one_piece())
        job = ("--each", "all", "--frames", 2, "-d", 1, "-o", "a.png", "--atlas", "a.json",
               "--clip")
        self.assertIn('block.vox: warning: it is drawn without the clip "walk"',
                      self.voxrender(*job, "walk").stderr)
        self.assertEqual(len(json.loads((self.folder / "a.json").read_text())["frames"]), 3)
        self.assertIn('unknown clip "wlak"', self.voxrender(*job, "wlak", status=2).stderr)

    def test_joints_go_by_their_roles(self):
        self.write("a.vox", one_piece())
        listed = self.voxrender("list", "joints", "a.vox", "--rig", "auto").stdout.split()
        self.assertEqual((listed[:3], listed[-1]), (["root", "torso", "head"], "cloak"))
        self.voxrender("export", "model", "a.vox", "--pose", "gather/pull", "-o", "a.json")
        solved = json.loads((self.folder / "a.json").read_text())
        self.assertEqual([joint["name"] for joint in solved["joint"]], listed)
        self.assertIn("right_shin", solved["pose"][0]["turn"])

    def test_a_solved_table_is_not_fitted_again(self):
        self.write("a.vox", objects(str))
        moves = ("a.vox", "--pose", "gather/pull", "--clip", "run", "--frames", 3)
        self.voxrender("export", "model", *moves, "-o", "a.toml")
        again, first = (self.render(*moves, *more, "-d", 1, *FLAT)
                        for more in (("--poses", "a.toml"), ()))
        self.assertLess((again != first).any(axis=2).mean(), 0.001)

    def test_an_edited_rig_is_drawn_and_a_wild_pivot_gets_a_warning(self):
        self.write("a.vox", one_piece())
        self.voxrender("rig", "a.vox", "-o", "a.toml", "--picture", "a.nothing", status=2)
        self.assertFalse((self.folder / "a.toml").exists())
        rig = self.voxrender("rig", "a.vox").stdout
        self.write("a.toml", rig.replace("pivot = [-5, 0, 5]", "pivot = [5, 0, 5]"))
        said = self.voxrender("rig", "a.vox", "--rig", "a.toml", "--picture", "a.png").stderr
        self.assertRegex(said, r"a.toml:\d+.*right_arm is 10 voxels from .* \[-5, 0, 5\]")

    def test_check_poses_a_guessed_rig(self):
        self.write("a.vox", one_piece())
        self.write("p.toml", '[[pose]]\nname = "sunk"\nmove = [0, 0, -9]\n')
        said = self.voxrender("check", "a.vox", "--rig", "auto", "--poses", "p.toml").stdout
        self.assertRegex(said, "right_shin.*under the floor")

    def test_an_item_takes_its_grip_from_the_rig(self):
        self.write("a.vox", one_piece())
        self.write("club.vox", vox_file(grid((1, 1, 8), box((0, 0, 0), (1, 1, 8), 3))))
        rig = self.voxrender("rig", "a.vox").stdout
        held = ("a.vox", "--rig", "r.toml", "--hold", "right_hand=club.vox", "-o", "a.png")
        self.write("r.toml", rig)
        self.assertIn("hangs by its centre", self.voxrender(*held).stderr)
        self.write("r.toml", rig + "[item]\nclub = { grip = [0.5, 0.5, -3], turn = [-90, 0, 0] }\n")
        self.assertEqual(self.voxrender(*held).stderr, "")
        self.write("r.toml", rig + '[item]\nclub = { drawn = ["right_hand"], grip = [0, 0, 0] }\n')
        for pose in "sword_shield/combo1/impact", "ring/draw/ready":
            seen = self.render("a.vox", "club.vox", "--rig", "r.toml", "--pose", pose, "-d", 1,
                               "--only", "club")
            self.assertTrue(seen[:, :, 3].any(), pose)

    def test_info_gives_each_objects_box(self):
        self.write("a.vox", objects(str))
        info = json.loads(self.voxrender("info", "a.vox", "--json").stdout)
        self.assertEqual(info["instance_boxes"][2], {"min": [-4, -2, -2], "max": [4, 2, 6]})

    def test_a_table_extends_the_built_in_one(self):
        self.write("p.toml", 'extends = "humanoid"\n[[pose]]\nname = "nod"\nbase = "gather/pull"\n'
                             '[[pose]]\nname = "gather/pull"\nbase = "gather/pull"\n'
                             "turn.head = [-20, 0, 0]\n")
        names = self.voxrender("list", "poses", "--poses", "p.toml").stdout.split()
        self.assertEqual((len(names), names[-1]), (83, "nod"))

    def test_a_wave_on_a_stepping_leg_gets_a_warning(self):
        self.write("p.toml", '[[clip]]\nname = "a"\nseconds = 1\n'
                             'step = [{ limb = "left_foot", stride = 4 }]\n'
                             'wave = [{ joint = "left_leg", turn = [9, 0, 0] }]\n')
        result = self.voxrender(BODY, "--poses", "p.toml", "--clip", "a", "--frames", 1, "-d", 1,
                                "-o", "a.png")
        self.assertIn("the target of left_foot", result.stderr)

    def test_the_overlay_shows_targets(self):
        seen = self.render(BODY, "--pose", "gather/pull", "--overlay", "-d", 1, "--look", "flat")
        self.assertTrue((seen == (255, 50, 220, 255)).all(axis=2).any())
