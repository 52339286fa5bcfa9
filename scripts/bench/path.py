#!/usr/bin/python3
"""Times --look path against Blender Cycles, each taking the samples it needs for the same noise.

Noise is the RMS error of the opaque pixels' sRGB levels, over their mean. That of Cycles comes from
two seeds. Ours is measured against a converged picture, so it includes the blur of shared light.
Cycles is asked for one bounce; our paths have no such limit.
"""

import math
from pathlib import Path

from PIL import Image, ImageChops, ImageStat
from timing import HERE, Bench, duration, open_bench, row, table

SIDE = 512
ANGLE = 30
CYCLES_SAMPLES = 64
CONVERGED_SAMPLES = 1024
OUR_SAMPLES = (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128)


def error(picture: Path, reference: Path) -> float:
    with Image.open(picture) as first, Image.open(reference) as second:
        opaque = second.getchannel("A").point([0] * 255 + [255])
        difference = ImageChops.difference(first.convert("RGB"), second.convert("RGB"))
        squares = sum(rms * rms for rms in ImageStat.Stat(difference, opaque).rms)
        return math.sqrt(squares / 3) / float(sum(ImageStat.Stat(second, opaque).mean[:3]) / 3)


def covered_pixels(picture: Path) -> float:
    with Image.open(picture) as image:
        return float(ImageStat.Stat(image.getchannel("A")).sum[0]) / 255


def cycles(bench: Bench, model: Path, samples: int, seed: int) -> list[object]:
    return ["blender", "-b", "--factory-startup", "-noaudio", "--python-exit-code", 1,
            "--python-expr", f"import bpy; bpy.context.scene.cycles.seed = {seed}",
            "-P", HERE / "blender_sheet.py", "--", model, f"cycles{seed}.png",
            "--size", SIDE, "--azimuth", ANGLE, "--samples", samples]


def our_command(bench: Bench, model: Path) -> list[object]:
    """With the camera and the sun of the Cycles driver, and covering as many pixels as it did."""
    view = [bench.program, model, "--front", "+y", "-d", 1, "--angle", ANGLE, "-e", 35]
    bench.once([*view, "--look", "flat", "-s", 4, "-o", "flat.png"])
    theirs, ours = (covered_pixels(bench.folder / name) for name in ("cycles0.png", "flat.png"))
    return [*view, "-s", f"{4 * math.sqrt(theirs / ours):.3f}", "--size", SIDE, "--look", "path",
            "--sun-azimuth", 45, "--sun-elevation", 50]


def compare(bench: Bench, name: str, model: Path) -> None:
    for seed in (0, 1):
        bench.once(cycles(bench, model, CYCLES_SAMPLES, seed))
    their_noise = error(bench.folder / "cycles0.png", bench.folder / "cycles1.png") / math.sqrt(2)

    command = our_command(bench, model)
    bench.once([*command, "--samples", CONVERGED_SAMPLES, "-o", "converged.png"])
    for samples in OUR_SAMPLES:
        enough = [*command, "--samples", samples, "-o", "ours.png"]
        bench.once(enough)
        our_noise = error(bench.folder / "ours.png", bench.folder / "converged.png")
        if our_noise <= their_noise:
            break

    ours, theirs, set_up = bench.race(enough, cycles(bench, model, CYCLES_SAMPLES, 0),
                                      cycles(bench, model, 1, 0), runs=min(bench.runs, 3))
    row(name, samples, f"{our_noise:.2%}", duration(ours), CYCLES_SAMPLES, f"{their_noise:.2%}",
        duration(theirs), f"{theirs / ours:.1f}", f"{(theirs - set_up) / ours:.1f}")


def main() -> None:
    with open_bench(__doc__, ["character", "scene"]) as bench:
        models = {"character": [bench.workload() / "figure.vox"],
                  "scene": bench.sample("mmmm_scene_aliens.vox")}
        table(f"{SIDE}x{SIDE}", "our samples", "noise", "time", "Cycles samples", "noise", "time",
              "ratio", "ratio without Blender's set-up")
        for part in bench.parts:
            for model in models[part]:
                compare(bench, part, model)


if __name__ == "__main__":
    main()
