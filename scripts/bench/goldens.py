#!/usr/bin/python3
"""Time `test` and `diff` as whole processes, against rendering, the baseline and odiff."""

import statistics
import subprocess
import sys

from timing import Bench, Command, duration, open_bench, row, table

ALL_COLORS = {"tier": "all", "hair": "all", "skin": "all"}
ODIFF = "odiff-bin@4.5.0"
ODIFF_DIFFERS = 22

# Run apart, since a child's peak memory starts from its parent's.
MAKE_IMAGES = """
import numpy
from PIL import Image
sheet = numpy.array(Image.open("big.png"))
assert sheet.shape == (4096, 4096, 4), sheet.shape
rows, columns = numpy.mgrid[:4096, :4096]
smooth = numpy.stack([rows // 18, columns // 18, (rows + columns) // 36], axis=2)
grainy = (smooth + numpy.random.default_rng(1).integers(0, 16, smooth.shape)).astype("uint8")
for name, pixels in (("sheet", sheet), ("grainy", grainy)):
    Image.fromarray(pixels).save(f"{name}-a.png")
    pixels[2000:2200, 2000:2200] ^= 128
    Image.fromarray(pixels).save(f"{name}-b.png")
"""


def passing_test(bench: Bench, name: str, colors: dict[str, str], jobs: int = 1) -> Command:
    """Approves a suite of the headline sheet, and returns the command that tests it."""
    work = bench.workload()
    keys = "".join(f'{ramp} = "{names}"\n' for ramp, names in colors.items())
    (bench.folder / f"{name}.toml").write_text(f'golden = "{name}"\n' + "".join(
        f'[[job]]\nname = "sheet{number}"\ncommand = "sheet"\nfiles = "{work.name}/figure.vox"\n'
        f'poses = "{work.name}/poses.toml"\nsize = "256x256"\nscale = 4\n{keys}'
        for number in range(jobs)))
    test = [bench.program, "test", f"{name}.toml", "--out", f"{name}-report"]
    if not (bench.folder / name).exists():
        bench.once(test, status=1)
        bench.once([bench.program, "approve", f"{name}.toml", "--from", f"{name}-report"])
    return test


def recolored_sheets(bench: Bench) -> Command:
    options = [word for ramp, names in ALL_COLORS.items() for word in (f"--{ramp}", names)]
    return [*bench.sheet(out="sheets/{tier}-{hair}-{skin}.png"), *options]


def time_passing(bench: Bench) -> None:
    test, render = bench.race(passing_test(bench, "one", {}), bench.sheet())
    table("job", "passing test", "rendered to PNG", "ratio")
    row("the 82-pose sheet", duration(test), duration(render), f"{test / render:.2f}")


def time_recolors(bench: Bench) -> None:
    baseline, test, render = bench.race(bench.baseline(), passing_test(bench, "all", ALL_COLORS),
                                        recolored_sheets(bench))
    table("96 recolors of the sheet", "time", "baseline's one sheet", "ratio")
    for name, seconds in (("passing test", test), ("rendered to 96 PNGs", render)):
        row(name, duration(seconds), duration(baseline), f"{seconds / baseline:.2f}")


def measure_memory(bench: Bench) -> None:
    nine = {"tier": "gray,green,blue", "hair": "brown,black,red"}
    table("suite", "cells", "peak of a passing test", "peak of run, as one paged sheet a job")
    suites: list[tuple[str, str, dict[str, str], int, int]] = [
        ("1 job", "one", {}, 1, 82), ("10 jobs", "ten", {}, 10, 820),
        ("9 recolors", "nine", nine, 1, 738), ("96 recolors", "all", ALL_COLORS, 1, 7872)]
    for title, name, colors, jobs, cells in suites:
        test = passing_test(bench, name, colors, jobs)
        run = [bench.program, "run", f"{name}.toml", "--out", f"{name}-gallery"]
        row(title, cells, *(f"{bench.once(each).peak_megabytes:.0f} MB" for each in (test, run)))


def time_diff(bench: Bench) -> None:
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--no-fund", "--prefix",
                    bench.folder, ODIFF], check=True)
    # The native program, without the Node.js launcher's start-up.
    odiff = next(bench.folder.glob("node_modules/@odiff/*/odiff"))
    bench.once([*bench.sheet(256, "big.png"), "--columns", 16])
    subprocess.run([sys.executable, "-c", MAKE_IMAGES], cwd=bench.folder, check=True)
    table("two 4096x4096 PNGs", "diff", ODIFF, "times as fast")
    for name in ("sheet", "grainy"):
        for title, second, picture in (("same", "a", False), ("different", "b", False),
                                       ("different, with a picture", "b", True)):
            out = ["d.png"] if picture else []
            files = [f"{name}-a.png", f"{name}-{second}.png"]
            ours = [bench.program, "diff", *files, *(["-o", *out] if out else [])]
            differs = second == "b"
            rounds = [(bench.once(ours, int(differs)).seconds,
                       bench.once([odiff, *files, *out], ODIFF_DIFFERS * differs).seconds)
                      for _ in range(bench.runs)]
            diff, peer = (statistics.median(times) for times in zip(*rounds))
            row(f"{name}, {title}", duration(diff), duration(peer), f"{peer / diff:.1f}")


def main() -> None:
    parts = {"passing": time_passing, "recolors": time_recolors, "memory": measure_memory,
             "diff": time_diff}
    with open_bench(__doc__, list(parts)) as bench:
        for part in bench.parts:
            parts[part](bench)


if __name__ == "__main__":
    main()
