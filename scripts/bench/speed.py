#!/usr/bin/env python3
"""Times every command and output format as a whole process, and prints Markdown tables.

`scripts/setup bench` installs the peers.
"""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from timing import HERE, PIRATE, ROOT, WARDROBE, Bench, Command, duration, open_bench, row, table

TREE = "voxreaderjs_tree.vox"
LARGE_MODELS = TREE, "cubos_boat.vox", "bevy_study.vox", "mmmm_obj_house4c.vox"


def stress_models(bench: Bench) -> Path:
    """In a process of its own: a child's peak memory starts from its parent's."""
    folder = bench.folder / "stress"
    if not folder.exists():
        subprocess.run([sys.executable, HERE / "stress.py", folder,
                        str(bench.seed)], check=True)
    return folder


def still(bench: Bench, model: Path, side: int) -> Command:
    return [bench.program, model, "-d", 1, "--angle", 30, "--size", f"{side}x{side}", "-o", "x.png"]


def against(name: str, ours: float, theirs: float) -> None:
    row(name, duration(ours), duration(theirs), f"{theirs / ours:.1f}")


def baseline(bench: Bench) -> None:
    sheet = bench.sheet()
    jobs: dict[str, Command] = {
        "the 82-pose sheet": sheet,
        "the same, `--isa avx2`": [*sheet, "--isa", "avx2"],
        "the same, `--isa sse4`": [*sheet, "--isa", "sse4"],
        "the same, `--isa sse2`": [*sheet, "--isa", "sse2"],
        "`voxrender corpo.vox -o corpo.png`": [bench.program, PIRATE[0], "-o", "corpo.png"],
    }
    theirs, *ours = bench.race(bench.baseline(), *jobs.values())
    table("job", "voxrender", "the baseline's sheet", "ratio")
    for name, seconds in zip(jobs, ours):
        against(name, seconds, theirs)


def peers(bench: Bench) -> None:
    work = bench.workload()
    figure = work / "figure.vox"
    scenes = bench.sample("mmmm_scene_aliens.vox") + bench.sample("mmmm_obj_house4c.vox")
    jobs: list[tuple[str, Command, Command]] = [
        ("the 82-pose sheet", bench.sheet(),
         [figure, "peer.png", "--size", 256, "--scale", 4, "--matrices", work / "matrices.txt"])]
    for model, side in ((figure, 512), *((scene, 1024) for scene in scenes)):
        jobs.append((f"`{model.name}` at {side}x{side}", still(bench, model, side),
                     [model, "peer.png", "--size", side]))
    blender = ["blender", "-b", "--factory-startup", "-noaudio", "-P", HERE / "blender_sheet.py"]
    table("job", "voxrender", "POV-Ray", "ratio", "Blender", "ratio")
    for name, command, arguments in jobs:
        ours, povray, cycles = bench.race(command, [HERE / "povray_sheet.py", *arguments],
                                          [*blender, "--", *arguments], runs=3)
        row(name, duration(ours), duration(povray), f"{povray / ours:.0f}", duration(cycles),
            f"{cycles / ours:.0f}")


def by_threads(command: Command) -> tuple[Command, Command]:
    return [*command, "--threads", 2], [*command, "--threads", 1]


def scaling(bench: Bench) -> None:
    stress = stress_models(bench)
    turntable = [bench.program, "turntable", *PIRATE, "--size", "256", "-o", "x.gif", "--frames"]
    pairs: dict[str, tuple[Command, Command]] = {
        "the sheet: two threads, one": by_threads(bench.sheet()),
        "820 poses: two threads, one": by_threads(bench.sheet(820, "pages.png")),
        "360 frames of GIF: two threads, one": by_threads([*turntable, 360]),
        "82 poses, 820": (bench.sheet(), bench.sheet(820, "pages.png")),
        "36 frames of GIF, 360": ([*turntable, 36], [*turntable, 360]),
        "100 files, 1,000": ([bench.program, stress / "folder100", "-o", "out"],
                             [bench.program, stress / "folder1000", "-o", "out"]),
    }
    table("first, second", "first", "second", "ratio", "peak MB")
    for name, pair in pairs.items():
        first, second = bench.race(*pair)
        peaks = ", ".join(f"{bench.once(command).peak_megabytes:.0f}" for command in pair)
        row(name, duration(first), duration(second), f"{second / first:.2f}", peaks)


def time_each(bench: Bench, heading: str, jobs: dict[str, Command]) -> None:
    table(heading, "time", "peak MB")
    for name, command in jobs.items():
        first = bench.once(command)
        seconds = bench.race(command, runs=3)[0] if first.seconds < 1 else first.seconds
        row(name, duration(seconds), f"{first.peak_megabytes:.0f}")


def models(bench: Bench) -> None:
    files = [model for name in LARGE_MODELS for model in bench.sample(name)]
    files += sorted(stress_models(bench).glob("*.vox"))
    time_each(bench, "model, at 1024x1024", {f"`{f.name}`": still(bench, f, 1024) for f in files})


def spelled_out(bench: Bench, lines: list[str]) -> dict[str, Command]:
    """Each line's command, with files for its capitals, unless one of them is absent."""
    harbour, art = bench.folder / "harbour.vox", bench.folder / "art"
    if not art.exists():
        shutil.copytree(WARDROBE, art)
        subprocess.run([sys.executable, "-B", ROOT / "scripts/art/harbour.py", harbour], check=True)
    files = {"PIRATE": [art / file.name for file in PIRATE], "HARBOUR": [harbour],
             "BEE": [*ROOT.glob("assets/examples/bee/**/bee.ashfox")], "TREE": bench.sample(TREE),
             "HUNTER": bench.sample("mmmm_chr_hunter1.vox"), "MONUMENT": bench.sample("monu10.vox"),
             "MOTION": bench.sample("AnimationLibrary_Godot_Standard.gltf")}
    jobs: dict[str, Command] = {}
    for line in lines:
        words: list[Command] = [files.get(word, [word]) for word in shlex.split(line)]
        if all(words):
            jobs[f"`{line}`"] = [bench.program, *(each for word in words for each in word)]
    return jobs


def heavy(bench: Bench) -> None:
    jobs = spelled_out(bench, [
        "sheet PIRATE --ground --sun-softness 3 -o a.png",
        "turntable PIRATE -o a.webp",
        "TREE -o a.png",
        "turntable TREE --frames 24 -o a.gif",
        "MONUMENT --look path --ground --view iso --size 1920x1080 -o a.png",
        "HARBOUR --look path --ground --view iso --size 640x360 -o a.png",
        "turntable PIRATE --look path --ground -o a.webp",
    ])
    unit, *ours = bench.race(bench.baseline(), *jobs.values(), runs=min(bench.runs, 3))
    table("command", "time", "in baseline sheets", "peak MB")
    for (name, command), seconds in zip(jobs.items(), ours):
        row(name, duration(seconds), f"{seconds / unit:.2f}",
            f"{bench.once(command).peak_megabytes:.0f}")


def commands(bench: Bench) -> None:
    jobs = spelled_out(bench, [
        *(f"PIRATE -o x.{kind}" for kind in ("png", "webp", "jpg", "exr")),
        *(f"PIRATE --look {look} -o x.png" for look in ("game", "pixel", "path")),
        "PIRATE --clip walk --outline 1 --bleed --atlas x.json -o x.png",
        "PIRATE --slices -o x.png",
        "sheet PIRATE -o x.png",
        "sheet --each art --fit each -o x.png",
        *(f"turntable PIRATE --size 512x512 -o {out}"
          for out in ("x.gif", "x.apng", "x.mp4", "x.webm", "frames/")),
        "HUNTER --rig auto --clip walk,run -d 8 --atlas y.json -o y.png",
        "rig HUNTER",
        "PIRATE --poses MOTION --clip Walk_Loop -o x.png",
        "export model PIRATE --clip '*' -o x.glb",
        "BEE -o x.png",
        "info TREE",
        "diff HARBOUR HARBOUR",
        "approve suite.toml --from first",
        "test suite.toml --out second",
        "run suite.toml --out third",
    ])
    (bench.folder / "suite.toml").write_text(
        'golden = "golden"\n[[job]]\nname = "poses"\ncommand = "sheet"\n'
        'files = ["art/corpo.vox", "art/cabelo_01.vox"]\n')
    bench.once([bench.program, "test", "suite.toml", "--out", "first"], status=1)
    time_each(bench, "command", jobs)


PARTS: list[Callable[[Bench], None]] = [baseline, peers, heavy, scaling, models, commands]


def main() -> None:
    with open_bench(__doc__, [part.__name__ for part in PARTS]) as bench:
        for part in PARTS:
            if part.__name__ in bench.parts:
                part(bench)


if __name__ == "__main__":
    main()
