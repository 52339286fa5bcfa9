"""Turntables, decoded by Pillow, ffmpeg and ffprobe."""

import json
import os
import shutil
import subprocess
import unittest

import numpy
from PIL import Image, ImageSequence

from harness import BODY, HAT, SHARED, CommandTest, needs_shared

SMALL = [BODY, HAT, "-s", 2]
needs_ffmpeg = unittest.skipUnless(shutil.which("ffmpeg"), "no ffmpeg")


class TurntableTest(CommandTest):
    def animation(self, name, *arguments):
        """Its frames, with clear pixels as zeros, and their durations in milliseconds."""
        self.voxrender("turntable", *arguments, "-o", name)
        frames, durations = [], []
        with Image.open(self.folder / name) as image:
            self.assertEqual(image.info["loop"], 0)
            for frame in ImageSequence.Iterator(image):
                frames.append(numpy.array(frame.convert("RGBA")).astype(int))
                durations.append(round(frame.info["duration"]))
        frames = numpy.array(frames)
        return frames * (frames[..., 3:] > 0), durations

    def numbered(self, *arguments):
        shutil.rmtree(self.folder / "frames", ignore_errors=True)
        self.voxrender("turntable", *arguments, "-o", "frames")
        return numpy.array([self.pixels(path) for path in sorted(self.folder.glob("frames/*"))])

    def assert_same_frames(self, first, second):
        self.assertEqual(first.shape, second.shape)
        self.assertEqual(int((first != second).sum()), 0)


class Pictures(TurntableTest):
    def test_frames_are_the_directions_of_a_strip_and_the_last_is_not_the_first(self):
        frames = self.numbered(*SMALL, "--frames", 8)
        self.assert_same_pixels(numpy.hstack(list(frames)), self.render(*SMALL, "-d", 8))
        self.assertTrue((self.folder / "frames/007.png").exists())

    def test_apng_and_webp_keep_every_pixel(self):
        for background in "none", "#204060":
            arguments = [*SMALL, "--frames", 9, "--ground", "--background", background]
            expected = self.numbered(*arguments)
            for name in "a.png", "a.APNG", "a.webp":
                with self.subTest(name=name, background=background):
                    frames, durations = self.animation(name, *arguments)
                    self.assert_same_frames(frames, expected)
                    self.assertEqual(durations, [40] * 9)

    def test_a_gif_of_few_colours_is_exact_and_leaves_no_trail(self):
        for background in "none", "white":
            arguments = [*SMALL, "--frames", 7, "--look", "flat", "--aa", 1,
                         "--background", background]
            self.assert_same_frames(self.animation("a.gif", *arguments)[0],
                                    self.numbered(*arguments))

    def test_a_gif_of_many_colours_is_close_and_never_flickers(self):
        arguments = [BODY, HAT, "-s", 4, "--frames", 12, "--background", "#8090a0"]
        exact = self.numbered(*arguments).reshape(-1, 4)
        shown = self.animation("a.gif", *arguments)[0].reshape(-1, 4)
        model = (exact != exact[0]).any(axis=1)
        self.assertLess(abs(exact - shown)[model, :3].mean(), 3)
        self.assertEqual(shown[0].tolist(), [0x80, 0x90, 0xa0, 255])
        # Each colour of the render becomes one colour of the GIF, in every frame.
        before, after = (pixels[model] @ [65536, 256, 1, 0] for pixels in (exact, shown))
        self.assertGreater(len(set(before)), 256)
        self.assertEqual(len(set(zip(before, after))), len(set(before)))

    def test_a_clear_gif_shows_a_shadow_as_dots(self):
        arguments = [BODY, "-s", 4, "--frames", 2, "--shadow-only"]
        dots, shadow = self.animation("a.gif", *arguments)[0], self.numbered(*arguments)
        self.assertAlmostEqual(dots[..., 3].sum() / shadow[..., 3].sum(), 1, delta=0.15)

    def test_quality_makes_webp_lossy_but_keeps_its_alpha(self):
        exact = self.animation("exact.webp", BODY, "-s", 6, "--frames", 4)[0]
        lossy = self.animation("lossy.webp", BODY, "-s", 6, "--frames", 4, "--quality", 75)[0]
        self.assert_same_frames(lossy[..., 3], exact[..., 3])
        self.assertLess(abs(lossy - exact)[exact[..., 3] == 255].mean(), 8)
        self.assertLess(*((self.folder / f"{n}.webp").stat().st_size for n in ("lossy", "exact")))

    def test_bytes_do_not_depend_on_the_threads(self):
        for kind in "gif", "png", "webp":
            for threads in 1, 3:
                self.voxrender("turntable", *SMALL, "--frames", 6, "--threads", threads,
                               "-o", f"{threads}.{kind}")
            self.assertEqual(*((self.folder / f"{n}.{kind}").read_bytes() for n in (1, 3)))

    def test_recolors_stand_side_by_side_or_go_to_files(self):
        arguments = [*SMALL, "--frames", 3, "--tier"]
        both = self.animation("both.webp", *arguments, "purple,#20c040")[0]
        alone = [self.animation("one.webp", *arguments, tier)[0] for tier in ("purple", "#20c040")]
        self.assert_same_frames(both, numpy.concatenate(alone, axis=2))
        self.voxrender("turntable", *arguments, "all", "-o", "{tier}.webp")
        self.assertTrue((self.folder / "purple.webp").exists())

    def test_the_default_is_large_enough_for_a_page(self):
        frames = self.animation("a.webp", BODY, "--frames", 2)[0]
        self.assertTrue(400 < max(frames.shape[1:3]) <= 560, frames.shape)


class Timing(TurntableTest):
    def test_rounded_durations_add_up(self):
        for name in "a.gif", "a.png", "a.webp":
            durations = self.animation(name, BODY, "-s", 1, "--frames", 30, "--fps", 30)[1]
            self.assertEqual((len(durations), sum(durations)), (30, 1000))

    def test_a_still_clip_is_its_sprite_strip(self):
        arguments = [*SMALL, "--clip", "walk", "--frames", 6]
        frames = self.numbered(*arguments, "--still")
        self.assert_same_pixels(numpy.hstack(list(frames)), self.render(*arguments, "-d", 1))

    def test_a_clip_plays_whole_times_in_a_turn_at_its_own_pace(self):
        self.voxrender(BODY, "--clip", "walk", "-d", 1, "-o", "w.png", "--atlas", "w.json")
        atlas = json.loads((self.folder / "w.json").read_text())
        walk = sum(frame["duration"] for frame in atlas["frames"])
        turn = sum(self.animation("a.png", BODY, "-s", 1, "--clip", "walk")[1])
        self.assertGreater(round(turn / walk), 1)
        self.assertAlmostEqual(turn, round(turn / walk) * walk, delta=25)

    @needs_shared
    def test_a_file_plays_its_own_animation(self):
        fish = [SHARED / "samples/vox/isovoxel_red_fish_animated.vox", "-s", 2]
        frames = self.numbered(*fish, "--still", "--fps", 10)
        self.assertGreater(len(frames), 1)
        self.assert_same_pixels(numpy.hstack(list(frames)),
                                self.render(*fish, "--clip", "file", "-d", 1))

    def test_clips_of_different_lengths_share_one_loop(self):
        one = self.animation("one.png", *SMALL, "--clip", "idle", "--still", "--size", 64)[0]
        two = self.animation("two.png", *SMALL, "--clip", "idle,run", "--still", "--size", 64)[0]
        self.assertEqual((len(two), two.shape[2]), (len(one), 128))


@needs_ffmpeg
class Video(TurntableTest):
    ODD = [BODY, HAT, "--size", "151x201", "--frames", 10, "--fps", 20]

    def tool(self, *words):
        return subprocess.run(words, cwd=self.folder, check=True, capture_output=True).stdout

    def decoded(self, name, *decoder):
        self.voxrender("turntable", *self.ODD, "-o", name)
        facts = json.loads(self.tool("ffprobe", "-show_streams", "-show_format", "-of", "json",
                                     f"./{name}"))
        stream = facts["streams"][0]
        self.assertEqual((stream["r_frame_rate"], stream["color_space"], stream["color_range"]),
                         ("20/1", "bt709", "tv"))
        self.assertAlmostEqual(float(facts["format"]["duration"]), 0.5)
        raw = self.tool("ffmpeg", *decoder, "-i", f"./{name}", "-pix_fmt", "rgba",
                        "-f", "rawvideo", "-")
        return numpy.frombuffer(raw, numpy.uint8).reshape(10, 202, 152, 4)[:, :201, :151]

    def test_mp4_has_a_backdrop_and_true_colours(self):
        shown = self.decoded("a $(b); c:d.mp4")
        exact = self.numbered(*self.ODD, "--background", "#8b919b")
        self.assertLess(abs(shown - exact).mean(), 2.5)

    def test_webm_keeps_alpha(self):
        shown = self.decoded("a.webm", "-c:v", "libvpx-vp9")
        exact = self.numbered(*self.ODD)
        self.assertLess(abs(shown - exact)[..., 3].mean(), 1)
        self.assertLess(abs(shown - exact)[exact[..., 3] == 255].mean(), 6)


class Refusals(TurntableTest):
    def refusal(self, *arguments, **options):
        return self.voxrender("turntable", BODY, *arguments, status=2, **options).stderr

    def test_without_ffmpeg_video_says_so(self):
        self.assertIn("needs the program ffmpeg", self.refusal("-o", "a.mp4", env={"PATH": ""}))

    def test_a_failing_ffmpeg_is_quoted_and_the_old_file_stays(self):
        self.write("bin/ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 1\n").chmod(0o755)
        old = self.write("a.mp4", "old")
        path = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        self.assertIn("no such encoder",
                      self.refusal("--frames", 4, "-o", "a.mp4", env={"PATH": path}))
        self.assertEqual(old.read_text(), "old")

    def test_what_cannot_be_played_is_refused(self):
        self.assertIn("--fps 50", self.refusal("--fps", 60, "-o", "a.gif"))
        self.assertIn(".webp", self.refusal("-o", "a.jpg"))
        self.assertIn("limit", self.refusal("--size", 4000, "--frames", 5000, "-o", "a.gif"))
        self.assertIn("--clip", self.refusal("--still", "-o", "a.gif"))
        self.assertIn("--atlas", self.refusal("--atlas", "a.json", "-o", "a.gif"))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_frames_left_from_a_longer_turn_are_pointed_out(self):
        self.voxrender("turntable", *SMALL, "--frames", 4, "-o", "frames/")
        result = self.voxrender("turntable", *SMALL, "--frames", 3, "-o", "frames/")
        self.assertIn("003.png", result.stderr)
