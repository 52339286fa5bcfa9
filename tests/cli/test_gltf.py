"""glTF out and in, and tables of solved poses."""

import base64
import io
import json
import math
import re
import struct

import numpy
from harness import BODY, SHARED, CommandTest, needs_shared
from PIL import Image
from vox_writer import grid, material, palette, vox_file

HALF = math.sqrt(0.5)


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20:20 + length])
        self.buffer = data[28 + length:]

    def view(self, number):
        view = self.json["bufferViews"][number]
        return self.buffer[view["byteOffset"]:][:view["byteLength"]]

    def numbers(self, number):
        accessor = self.json["accessors"][number]
        kind = {5126: "<f4", 5123: "<u2", 5125: "<u4"}[accessor["componentType"]]
        values = numpy.frombuffer(self.view(accessor["bufferView"]), kind)
        return values.reshape(accessor["count"], -1)

    def primitives(self):
        return [one for mesh in self.json["meshes"] for one in mesh["primitives"]]

    def colors(self):
        with Image.open(io.BytesIO(self.view(self.json["images"][0]["bufferView"]))) as image:
            used = numpy.concatenate([self.numbers(one["attributes"]["TEXCOORD_0"])
                                      for one in self.primitives()]) * image.width
            return {image.convert("RGB").getpixel((int(x), int(y))) for x, y in used}

    def track(self, bone, path):
        animation = self.json["animations"][0]
        for channel in animation["channels"]:
            target = channel["target"]
            if (self.json["nodes"][target["node"]]["name"], target["path"]) == (bone, path):
                sampler = animation["samplers"][channel["sampler"]]
                return self.numbers(sampler["input"]), self.numbers(sampler["output"])


def performer(tracks, name="act", interpolation="LINEAR", facing=1):
    """A skeleton in centimetres, named as Mixamo's, with its arms out. It faces +Z, or -Z."""
    nodes = []

    def bone(bone_name, parent, *at):
        nodes.append({"name": "mixamorig:" + bone_name, "translation": at})
        if parent is not None:
            nodes[parent].setdefault("children", []).append(len(nodes) - 1)
        return len(nodes) - 1

    hips = bone("Hips", None, 0, 95, 0)
    spine = bone("Spine", hips, 0, 10, 0)
    bone("Head", spine, 0, 50, 0)
    for side, x in ("Left", facing), ("Right", -facing):
        arm = bone(side + "Arm", spine, 20 * x, 40, 0)
        bone(side + "Hand", bone(side + "ForeArm", arm, 30 * x, 0, 0), 30 * x, 0, 0)
        thigh = bone(side + "UpLeg", hips, 10 * x, 0, 0)
        bone(side + "Foot", bone(side + "Leg", thigh, 0, -45, 0), 0, -45, 0)
    file = {"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": []}
    data = bytearray()

    def accessor(rows):
        rows = numpy.array(rows, "<f4").reshape(len(rows), -1)
        file["bufferViews"].append({"buffer": 0, "byteOffset": len(data),
                                    "byteLength": rows.nbytes})
        file["accessors"].append({"bufferView": len(file["accessors"]), "componentType": 5126,
                                  "count": len(rows),
                                  "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[rows.shape[1]]})
        data.extend(rows.tobytes())
        return len(file["accessors"]) - 1

    animation = {"name": name, "samplers": [], "channels": []}
    for bone_name, path, times, values in tracks:
        node = [one["name"] for one in nodes].index("mixamorig:" + bone_name)
        animation["channels"].append({"sampler": len(animation["samplers"]),
                                      "target": {"node": node, "path": path}})
        animation["samplers"].append({"input": accessor(times), "output": accessor(values),
                                      "interpolation": interpolation})
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {**file, "animations": [animation], "buffers": [{"byteLength": len(data), "uri": uri}]}


class GltfTest(CommandTest):
    def export(self, *arguments):
        self.voxrender("export", "model", *arguments, "-o", "out.glb")
        return Glb(self.folder / "out.glb")

    def solved(self, *arguments):
        self.voxrender("export", "model", BODY, *arguments, "-o", "solved.json")
        return json.loads((self.folder / "solved.json").read_text())

    def assert_near(self, values, wanted, slack=1e-5):
        numpy.testing.assert_allclose(values, wanted, atol=slack)

    def assert_nearly_same_pixels(self, first, second):
        self.assertEqual(first.shape, second.shape)
        self.assertLess((abs(first - second) > 8).any(axis=2).mean(), 0.001)


class Export(GltfTest):
    def test_a_slab_is_six_faces_in_metres_that_face_outwards(self):
        voxels = [(x, y, 0, 1) for x in range(4) for y in range(2)]
        self.write("slab.vox", vox_file(grid((4, 2, 1), voxels), palette({1: "#102030"})))
        glb = self.export("slab.vox", "--voxel-size", 0.5)
        (primitive,) = glb.primitives()
        points = glb.numbers(primitive["attributes"]["POSITION"])
        self.assertEqual(len(points), 24)
        self.assert_near([points.min(axis=0), points.max(axis=0)], [[-1, 0, -0.5], [1, 0.5, 0.5]])
        for a, b, c in points[glb.numbers(primitive["indices"]).reshape(-1, 3)]:
            self.assertGreater(numpy.cross(b - a, c - a) @ (a - [0, 0.25, 0]), 0)
        self.assertEqual(glb.colors(), {(16, 32, 48)})
        self.assertNotIn("skins", glb.json)

    def test_what_is_behind_glass_keeps_its_face(self):
        self.write("pane.vox", vox_file(grid((2, 1, 1), [(0, 0, 0, 1), (1, 0, 0, 2)]), palette({}),
                                        material(2, _type="_glass", _trans=0.5)))
        glb = self.export("pane.vox")
        materials = glb.json["materials"]
        faces = {materials[one["material"]]["name"]: len(glb.numbers(one["indices"])) / 6
                 for one in glb.primitives()}
        self.assertEqual(faces, {"paint": 6, "glass": 5})

    def test_a_recolor_is_in_the_file_and_two_are_refused(self):
        self.assertIn((18, 52, 86), self.export(BODY, "--skin", "#123456").colors())
        self.voxrender("export", "model", BODY, "--skin", "all", "-o", "all.glb", status=2)

    def test_an_arm_that_rises_to_the_front_turns_towards_plus_z(self):
        self.write("lift.toml", '[[clip]]\nname = "lift"\nkey = [{ time = 0, pose = "rest" }, '
                                "{ time = 2, pose = { turn.braco_d = [90, 0, 0] } }]")
        glb = self.export(BODY, "--poses", "lift.toml", "--clip", "lift", "--frames", 3)
        times, turns = glb.track("braco_d", "rotation")
        self.assert_near(times.ravel(), [0, 1, 2])
        self.assert_near(turns[-1], [-HALF, 0, 0, HALF])
        arm = next(node for node in glb.json["nodes"] if node["name"] == "braco_d")
        self.assert_near(arm["translation"], [-7 * 0.04, 11 * 0.04, 0])

    def test_clips_and_poses_survive_the_trip_out_and_back(self):
        moves = ["--clip", "walk,sword_shield/draw,ring/combo1", "--pose", "katana/combo1/impact",
                 "--frames", 5]
        wanted = self.render(BODY, *moves, "-d", 1, "-s", 2)
        for name in "trip.glb", "trip.gltf":
            self.voxrender("export", "model", BODY, *moves, "-o", name)
            again = self.render(BODY, "--poses", name, *moves, "-d", 1, "-s", 2)
            self.assert_nearly_same_pixels(again, wanted)

    def test_a_ring_grows_between_the_keys_of_its_export(self):
        self.voxrender("export", "model", BODY, "--clip", "ring/blessing", "-o", "trip.glb")
        glb = self.export(BODY, "--poses", "trip.glb", "--fps", 75)
        sizes = glb.track("right_wrist_socket", "scale")[1][3:16, 0]
        self.assert_near(numpy.diff(sizes), numpy.diff(sizes).mean(), 0.005)
        self.assertEqual(glb.json["animations"][0]["extras"]["fps"], 75)

    def test_a_model_with_no_joints_plays_its_own_export(self):
        self.write("a.vox", vox_file(grid((2, 1, 1), [(0, 0, 0, 1), (1, 0, 0, 1)])))
        self.write("a.toml", '[[clip]]\nname = "hop"\nseconds = 1\nwave = [{ shift = [0, 0, 2] }]')
        hop = ("a.vox", "--clip", "hop", "--frames", 5, "--poses")
        self.voxrender("export", "model", *hop, "a.toml", "--voxel-size", 1, "-o", "a.glb")
        self.assert_nearly_same_pixels(self.render(*hop, "a.glb"), self.render(*hop, "a.toml"))

    def test_a_table_of_quaternions_draws_what_was_solved(self):
        moves = ["--pose", "katana/combo1/*,sword_shield/combo2/*", "--clip", "run", "--frames", 3]
        self.voxrender("export", "model", BODY, *moves, "-o", "solved.toml")
        self.assertNotIn("reach", (self.folder / "solved.toml").read_text())
        self.assert_nearly_same_pixels(self.render(BODY, "--poses", "solved.toml", *moves, "-d", 1),
                                       self.render(BODY, *moves, "-d", 1))
        self.assertEqual(len(self.solved()["pose"]), 82)

    def test_only_an_earlier_export_is_replaced(self):
        theirs = {"a.toml": '[[pose]]\nname = "mine"\n', "a.json": '{"joint": "mine"}',
                  "a.gltf": json.dumps(performer([])), "a.glb": "glTF" + 99 * " "}
        for name, text in theirs.items():
            path = self.write(name, text)
            self.voxrender("export", "model", BODY, "--pose", "rest", "-o", name, status=2)
            self.assertEqual(path.read_text(), text)
            path.unlink()
            for _ in range(2):
                self.voxrender("export", "model", BODY, "--pose", "rest", "-o", name)

    def test_a_table_with_no_choice_is_exported_whole(self):
        self.write("in.gltf", json.dumps(performer([("Hips", "scale", [0, 1], [[1, 1, 1]] * 2)])))
        self.write("in.toml", '[[clip]]\nname = ["a", "b"]\nseconds = 0.1\n')
        for table, names in ("in.gltf", ["act"]), ("in.toml", ["a", "b"]):
            animations = self.export(BODY, "--poses", table).json["animations"]
            self.assertEqual([one["name"] for one in animations], names)


class Import(GltfTest):
    def keys(self, file, *arguments):
        self.write("in.gltf", json.dumps(file))
        (clip,) = self.solved("--poses", "in.gltf", "--clip", file["animations"][0]["name"],
                              *arguments)["clip"]
        return [key["pose"] for key in clip["key"]]

    def test_arms_that_rest_out_are_raised_and_lowered_whichever_way_it_faces(self):
        for facing in 1, -1:
            down = ("RightArm", "rotation", [0], [[0, 0, HALF * facing, HALF]])
            turns = self.keys(performer([down], facing=facing))[0]["turn"]
            self.assert_near(turns.get("braco_d", [0, 0, 0, 1]), [0, 0, 0, 1])
            self.assert_near(turns["braco_e"], [0, HALF, 0, HALF])

    def test_travel_is_in_proportion_to_the_legs_and_replaces_a_built_in_clip(self):
        leap = ("Hips", "translation", [0, 1], [[0, 95, 0], [0, 145, 100]])
        keys = self.keys(performer([leap], name="walk"), "--frames", 2)
        self.assert_near(keys[1]["shift"]["root"], [0, 20, 10], 1e-3)

    def test_a_crouch_keeps_the_feet_on_the_floor(self):
        sine, cosine = math.sin(math.radians(20)), math.cos(math.radians(20))
        crouch = [("Hips", "translation", [0], [[0, 5 + 90 * math.cos(math.radians(40)), 0]])]
        for side in "Left", "Right":
            crouch += [(side + "UpLeg", "rotation", [0], [[-sine, 0, 0, cosine]]),
                       (side + "Leg", "rotation", [0],
                        [[2 * sine * cosine, 0, 0, 1 - 2 * sine**2]])]
        self.write("in.gltf", json.dumps(performer(crouch)))
        picture = self.render(BODY, "--poses", "in.gltf", "--pose", "act", "--view", "front",
                              "-s", 4, "--size", "300x200", "--anchor", "150,180")
        rows = numpy.flatnonzero(picture[:, :, 3].any(axis=1))
        self.assertAlmostEqual(rows[-1], 179, delta=1)
        self.assertLess(180 - rows[0], 41 * 4)

    def test_steps_and_splines_are_played(self):
        rest, up, flat = [0, 195, 0], [0, 295, 0], [0, 0, 0]
        cases = [("STEP", [rest, up], 0), ("LINEAR", [rest, up], 0.25),
                 ("CUBICSPLINE", [flat, rest, flat, flat, up, flat], 5 / 32)]
        for interpolation, values, share in cases:
            file = performer([("Hips", "translation", [1, 2], values)], interpolation=interpolation)
            height = self.keys(file, "--frames", 5)[1]["shift"]["root"][2]
            self.assertAlmostEqual(height, 20 + 20 * share, 3)

    def test_a_step_is_not_blended_between_its_keys(self):
        file = performer([("Hips", "translation", [0, 0.5, 1], [[0, 195, 0]] + 2 * [[0, 295, 0]])],
                         interpolation="STEP")
        heights = [key["shift"]["root"][2] for key in self.keys(file, "--frames", 61)]
        self.assert_near(heights[28:32], [20, 20, 40, 40], 1e-3)

    def test_other_tools_names_move_the_same_limbs(self):
        tracks = [(bone, "rotation", [0], [[-HALF, 0, 0, HALF]])
                  for bone in ("RightUpLeg", "LeftArm", "Head")]
        wanted = self.keys(performer(tracks))[0]["turn"]
        by_joints = {"UpLeg": "Hip", "Leg": "Knee", "ForeArm": "Elbow", "Arm": "Shoulder"}
        for names in by_joints, {"$": "_jnt"}, {"Head": "spine.006"}:
            file = performer(tracks)
            for node in file["nodes"]:
                node["name"] = re.sub("|".join(names), lambda old: names[old[0] or "$"],
                                      node["name"])
            # Rigify has these beside its thighs.
            if names is not by_joints:
                file["nodes"] += [{"name": "pelvis.L"}, {"name": "pelvis.R"}]
                file["nodes"][0]["children"][:0] = [len(file["nodes"]) - 1, len(file["nodes"]) - 2]
            self.assertEqual(self.keys(file)[0]["turn"], wanted, names)

    def test_a_buffer_is_read_beside_the_file_and_nowhere_else(self):
        file = performer([("Hips", "translation", [0], [[0, 95, 0]])])
        buffer = file["buffers"][0]
        data = base64.b64decode(buffer["uri"].split(",")[1])
        self.write("pack/my keys.bin", data)
        outside = self.write("keys.bin", data)
        for uri, status in ("my%20keys.bin", 0), ("../keys.bin", 2), (str(outside), 2):
            buffer["uri"] = uri
            self.write("pack/in.gltf", json.dumps(file))
            result = self.voxrender("list", "clips", "--poses", "pack/in.gltf", status=status)
            self.assertIn("outside its folder" if status else "act", result.stderr + result.stdout)

    def test_a_faulty_file_is_named_with_its_cause(self):
        faults = {"past the end": lambda file: file["accessors"][1].update(count=9),
                  "no animation": lambda file: file.pop("animations"),
                  "inside itself": lambda file: file["nodes"][2].update(children=[0]),
                  "refers to node 99": lambda file: file["nodes"][2].update(children=[99]),
                  "3 numbers": lambda file: file["nodes"][2].update(translation=[0, "up", 0]),
                  "10000 materials": lambda file: file.update(materials=[{}] * 10001),
                  "the number 1e": lambda file: file["nodes"][2].update(matrix=[1e300] * 16),
                  "cannot move": lambda file: [node.update(name="x") for node in file["nodes"]],
                  "nest more": lambda file: file.update(extras=json.loads("[" * 99 + "]" * 99))}
        for cause, spoil in faults.items():
            file = performer([("Hips", "translation", [0], [[0, 95, 0]])])
            spoil(file)
            self.write("bad.gltf", json.dumps(file))
            said = self.voxrender("list", "clips", BODY, "--poses", "bad.gltf", status=2).stderr
            self.assertRegex(said, "bad.gltf: .*" + cause)
        endless = performer([("Hips", "scale", [0, 1e6], [[1, 1, 1]] * 2)])
        self.write("long.gltf", json.dumps(endless))
        play = (BODY, "--poses", "long.gltf", "--frames", 1, "-d", 1, "-o", "a.png", "--clip")
        self.assertIn("too long", self.voxrender(*play, "act", status=2).stderr)
        self.voxrender(*play, "walk")

    @needs_shared
    def test_every_animation_of_a_public_pack_plays(self):
        pack = SHARED / "samples/motion/AnimationLibrary_Godot_Standard.gltf"
        clips = self.solved("--poses", pack, "--clip", "[A-Z]*", "--frames", 2)["clip"]
        self.assertEqual(len(clips), 46)
        turns = [turn for clip in clips for key in clip["key"]
                 for turn in key["pose"]["turn"].values()]
        self.assert_near(numpy.linalg.norm(turns, axis=1), 1)
        self.assertEqual({clip["name"]: clip["loop"] for clip in clips}["Death01"], False)
