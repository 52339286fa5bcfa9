"""voxrender diff on models, by itself and as git runs it."""

import json
import os
import re
import subprocess

from harness import PROGRAM, ROOT, CommandTest
from vox_writer import (chunk, dictionary, grid, group, ints, material, palette, scene, shape,
                        transform, vox_file)

COLORS = {1: "#a08060", 2: "#304050", 3: "#a08060", 241: "#a08060", 255: "#ff00ff"}
BLOCK = [(x, y, z, 1) for x in range(4) for y in range(4) for z in range(4)]
BAR = [(x, 0, 0, 2) for x in range(6)]
SIGN = (ROOT / "tests/fuzz/seeds/sign.ashfox").read_text()
WALKER = (ROOT / "tests/fuzz/seeds/walker.json").read_text()


def thing(name, voxels, **more):
    return {"name": name, "size": (8, 8, 8), "voxels": voxels, **more}


def model(*objects, colors=None, chunks=()):
    return scene(objects, palette({**COLORS, **(colors or {})}), *chunks)


def repainted(voxels, cell, slot):
    return [(*cell, slot) if voxel[:3] == cell else voxel for voxel in voxels]


class ModelDiff(CommandTest):
    def diff(self, old, new, *options, status=1, extension="vox"):
        self.write(f"old.{extension}", old)
        self.write(f"new.{extension}", new)
        return self.voxrender("diff", f"old.{extension}", f"new.{extension}", *options,
                              status=status).stdout

    def data(self, old, new, **options):
        return json.loads(self.diff(old, new, "--json", **options))

    def objects(self, old, new, **options):
        return [(item["name"], item["added"], item["removed"], item["recolored"], *item["changes"])
                for item in self.data(old, new, **options)["objects"]]

    def test_counts_the_voxels_of_each_object_that_differs(self):
        edited = repainted(BLOCK, (3, 3, 3), 2)[2:] + [(5, 5, z, 1) for z in range(3)]
        old, new = (model(thing("block", voxels), thing("bar", BAR)) for voxels in (BLOCK, edited))
        self.assertEqual(self.objects(old, new), [("block", 3, 2, 1)])
        self.assertEqual(self.diff(old, new), "block: 3 voxels added, 2 removed, 1 recolored\n")

    def test_order_is_no_difference_whatever_the_names(self):
        for names in ("abc", "aaa", ("", "", "")):
            things = [thing(names[0], BLOCK), thing(names[1], BAR),
                      thing(names[2], BAR, position=(9, 0, 0))]
            backwards = [{**item, "voxels": item["voxels"][::-1]} for item in things[::-1]]
            self.assertEqual(self.diff(model(*things), model(*backwards), status=0), "same\n")
            backwards[0]["voxels"] = BAR[1:]
            self.assertEqual(self.objects(model(*things), model(*backwards)), [(names[2], 0, 1, 0)])

    def test_what_befalls_a_whole_object_changes_no_voxel(self):
        old = model(thing("block", BLOCK), thing("bar", BAR))
        for change, words in [({"name": "rod"}, 'renamed from "bar"'), ({"hidden": True}, "hidden"),
                              ({"position": (0, -2, 1)}, "moved by (0, -2, 1)"),
                              ({"rotation": 17}, "turned"), ({"rotation": 20}, "mirrored")]:
            bar = {**thing("bar", BAR), **change}
            self.assertEqual(self.objects(old, model(thing("block", BLOCK), bar)),
                             [(bar["name"], 0, 0, 0, words)])

    def test_objects_are_added_removed_or_renamed_and_edited(self):
        old = model(thing("block", BLOCK), thing("bar", BAR))
        new = model(thing("cube", BLOCK[1:]), thing("dot", [(7, 7, 7, 1)]))
        self.assertEqual(self.objects(old, new), [
            ("bar", 0, 6, 0), ("cube", 0, 1, 0, 'renamed from "block"'), ("dot", 1, 0, 0)])
        self.assertIn("bar: object removed, with 6 voxels\n", self.diff(old, new))

    def test_a_grid_that_grows_around_its_voxels_changes_none(self):
        wider = thing("block", [(x + 2, y, z, 1) for x, y, z, _ in BLOCK], size=(10, 8, 8),
                      position=(-1, 0, 0))
        self.assertEqual(self.objects(model(thing("block", BLOCK)), model(wider)),
                         [("block", 0, 0, 0, "resized from 8x8x8 to 10x8x8")])

    def test_palette_slots_and_materials(self):
        block = thing("block", BLOCK)
        old = model(block)
        tinted = self.data(old, model(block, colors={1: "#000001"}))
        self.assertEqual(tinted["palette"], ["slot 1 from #a08060 to #000001"])
        self.assertEqual(tinted["objects"][0]["recolored"], 64)
        self.assertEqual(self.diff(old, model(block, colors={9: "#000001"}), status=0),
                         "same, but for 1 unused palette slot\n")
        for slot, found in [(3, (0, "1 voxel in another slot of the same colour")), (241, (1,))]:
            new = model(thing("block", repainted(BLOCK, (0, 0, 0), slot)))
            self.assertEqual(self.objects(old, new), [("block", 0, 0, *found)])
        shiny = model(block, chunks=[material(1, _type="_metal", _metal=1, _rough=0.5)])
        self.assertEqual(self.data(old, shiny)["materials"],
                         ["slot 1 from diffuse to metal (roughness 0.5, metalness 1)"])

    def test_markers(self):
        plain, first, second = (model(thing("bar", BAR + more))
                                for more in ([], [(0, 1, 0, 255)], [(2, 1, 0, 255)]))
        self.assertEqual(self.data(first, plain)["markers"], ["removed at (0, 1, 0) in bar"])
        self.assertEqual(self.data(first, second)["markers"],
                         ["moved from (0, 1, 0) to (2, 1, 0) in bar"])

    def test_a_change_in_a_later_frame(self):
        def flipbook(last, end="4 0 0"):
            frames = ints(0) + dictionary({"_f": 0}) + ints(1) + dictionary({"_f": 2})
            return vox_file(grid((8, 8, 8), BAR), grid((8, 8, 8), last), transform(0, 1),
                            group(1, [2]), chunk("nSHP", ints(3, 0, 2) + frames),
                            transform(2, 3, [{"_f": 0}, {"_f": 3, "_t": end}], _name="bar"))
        edited = self.data(flipbook(BLOCK), flipbook(BLOCK[1:]))
        self.assertEqual(edited["objects"][0]["removed"], 1)
        self.assertEqual(edited["animation"], ["bar differs in frames 2, 3"])
        self.assertEqual(self.objects(flipbook(BAR), flipbook(BAR, "5 0 0"))[0][4],
                         "moved by (1, 0, 0)")
        still = vox_file(grid((8, 8, 8), BAR), transform(0, 3, _name="bar"), shape(3, 0))
        self.assertEqual(self.data(still, flipbook(BAR))["animation"], ["frames from 1 to 4"])

    def test_a_voxel_asset(self):
        asset = json.loads(WALKER)
        part = asset["parts"][-1]
        part["voxels"].popitem()
        part["pivot"][1] += 1
        found = self.data(WALKER, json.dumps(asset), extension="json")
        self.assertEqual([(item["name"], item["removed"]) for item in found["objects"]],
                         [(part["name"], 1)])
        self.assertIn(f'joint "{part["name"]}" from', found["other"][0])

    def test_an_ashfox_source_under_two_names(self):
        self.assertEqual(self.diff(SIGN, SIGN + "\n", status=0, extension="ashfox"), "same\n")
        found = self.data(SIGN, re.sub(r"#[0-9a-fA-F]{6}", "#123456", SIGN), extension="ashfox")
        self.assertGreater(found["objects"][0]["recolored"], 0)
        self.assertEqual(found["objects"][0]["added"], 0)
        self.assertIn("to #123456", found["palette"][0])

    def test_the_picture_looks_at_the_side_that_changed(self):
        old = model(thing("block", BLOCK))
        for cell in [(1, 0, 1), (1, 3, 1), (0, 1, 1), (3, 1, 1), (1, 1, 0), (1, 1, 3)]:
            new = model(thing("block", repainted(BLOCK, cell, 2)), colors={2: "#0000ff"})
            self.diff(old, new, "-o", "d.png")
            red, green, blue, _ = self.pixels("d.png")[:350].transpose(2, 0, 1)
            is_blue, is_mark = blue > red + green + 60, (red == 255) & (green == 0)
            self.assertEqual(is_blue[:, :418].sum(), 0)
            self.assertGreater(is_blue[:, 418:].sum(), 100, cell)
            self.assertGreater(min(is_mark[:, :418].sum(), is_mark[:, 418:].sum()), 50)

    def test_a_marker_does_not_look_like_a_recolored_voxel(self):
        marked = repainted(BLOCK, (1, 1, 3), 255)
        old, new = (model(thing("block", cells), colors={255: "#ff00ff"})
                    for cells in (marked, marked + [(0, 0, 4, 1)]))
        self.diff(old, new, "-o", "d.png")
        red, green, blue, _ = self.pixels("d.png")[30:350].transpose(2, 0, 1)
        self.assertEqual(((red > green + 80) & (blue > green + 80)).sum(), 0)
        self.assertGreater((red + green + blue < 130).sum(), 100)

    def test_bad_input_is_named_and_nothing_is_overwritten(self):
        old = self.write("old.vox", model(thing("bar", BAR)))
        self.write("cut.vox", old.read_bytes()[:50])
        self.write("note.png", "words")
        for other in ("cut.vox", "note.png", "absent.vox"):
            self.assertIn(other, self.voxrender("diff", old, other, status=2).stderr)
        self.voxrender("diff", old, status=2)
        self.write("model.png", old.read_bytes())
        self.voxrender("diff", old, "model.png", "-o", "model.png", status=2)
        self.assertEqual(self.voxrender("diff", "model.png", "model.png").stdout, "same\n")

    def test_names_stay_text(self):
        self.assertNotIn("\x1b", self.diff(model(thing("a\x1b[2J", BAR)), model(thing("b", BAR))))


class InGit(CommandTest):
    def shell(self, script):
        path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "GIT_CONFIG_GLOBAL": os.devnull}
        result = subprocess.run(["sh", "-ec", script], cwd=self.folder, env=environment,
                                capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def setUp(self):
        super().setUp()
        lines = re.search(r"```sh\n(.*?)```", (ROOT / "docs/diff.md").read_text(), re.DOTALL)[1]
        self.shell("git init -q; git config user.name t; git config user.email t@example.com\n"
                   + lines)
        self.write("art/my hat.vox", model(thing("hat", BLOCK)))
        self.write("-gone.vox", model(thing("bar", BAR)))
        self.shell("git add -A; git commit -qm first")
        self.write("art/my hat.vox", model(thing("hat", repainted(BLOCK, (1, 2, 3), 2))))
        (self.folder / "-gone.vox").unlink()
        self.write("new.vox", vox_file(grid((2, 2, 2), [(0, 0, 0, 9)])))
        self.shell("git add -A")

    def test_diff_and_log(self):
        said = ["diff --voxels -gone.vox (deleted)", "bar: object removed, with 6 voxels",
                "diff --voxels art/my hat.vox", "hat: 1 voxel recolored",
                "diff --voxels new.vox (added)", "unnamed object: object added, with 1 voxel"]
        self.assertEqual(self.shell("cd art; git diff HEAD").splitlines(), said)
        self.shell("git commit -qm second")
        self.assertIn("\n".join(said), self.shell("git log -p --ext-diff"))
        patch = self.shell("git log -p")
        self.assertIn("\n-hat (1, 2, 3) slot 1\n+hat (1, 2, 3) slot 2\n", patch)
        self.assertNotIn("Binary", patch)

    def test_difftool_draws_each_file(self):
        self.shell("git commit -qm second")
        said = self.shell("git difftool -y -t voxrender HEAD~ HEAD -- '*.vox'")
        self.assertIn("hat: 1 voxel recolored", said)
        for name in ("-gone.vox", "art/my hat.vox", "new.vox"):
            self.assertGreater(self.pixels(f".git/voxrender/{name}.png").std(), 10)

    def test_a_rename_and_a_damaged_version_do_not_stop_git(self):
        self.write("new.vox", "VOX ")
        self.shell("git commit -qm second; git mv art/*.vox cap.vox; git commit -qam third")
        said = self.shell("git log -p --ext-diff")
        self.assertIn("diff --voxels cap.vox (was art/my hat.vox)\nsame\n", said)
        self.assertIn("cut short", said)
        self.assertIn("+cannot list it", self.shell("git log -p"))

    def test_an_ashfox_source_keeps_its_grain_under_a_temporary_name(self):
        self.write("sign.ashfox", SIGN)
        self.shell("echo '*.ashfox diff=voxrender' >> .gitattributes; git add -A; git commit -qm a")
        self.write("sign.ashfox", SIGN + "\n")
        self.assertEqual(self.shell("git diff"), "diff --voxels sign.ashfox\nsame\n")
