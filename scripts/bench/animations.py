#!/usr/bin/env python3
"""Times a turntable of 72 frames at 512x512 against writing its frames for ffmpeg to join."""

import shlex

from timing import PIRATE, WARDROBE, Bench, Command, duration, open_bench, row, table

ONE_PALETTE = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"

# The file, our options, and ffmpeg's for the same kind of picture.
FORMATS: dict[str, tuple[str, list[str], list[str]]] = {
    "GIF": ("gif", [], ["-vf", ONE_PALETTE]),
    "APNG": ("apng", [], ["-plays", "0"]),
    "WebP": ("webp", [], ["-c:v", "libwebp_anim", "-lossless", "1", "-loop", "0"]),
    "WebP, lossy": ("webp", ["--quality", "75"],
                    ["-c:v", "libwebp_anim", "-quality", "75", "-loop", "0"]),
}


def one_after_another(*commands: Command) -> Command:
    return ["sh", "-c", " && ".join(shlex.join(map(str, command)) for command in commands)]


def compare(bench: Bench, name: str, background: str) -> None:
    extension, our_options, their_options = FORMATS[name]
    turn: Command = [bench.program, "turntable", *PIRATE, WARDROBE / "espada.vox", "--frames", 72,
                     "--size", "512x512", "--angle", bench.seed % 360, "--background", background]
    ours, theirs = (bench.folder / f"{who}.{extension}" for who in ("ours", "ffmpeg"))
    ffmpeg = ["ffmpeg", "-nostdin", "-y", "-framerate", 25, "-i", "frames/%03d.png",
              *their_options, theirs]
    direct, joined = bench.race([*turn, *our_options, "-o", ours],
                                one_after_another([*turn, "-o", "frames"], ffmpeg))
    sizes = [f"{file.stat().st_size / 1000:.0f} kB" for file in (ours, theirs)]
    row(name, background, duration(direct), duration(joined), f"{joined / direct:.1f}", *sizes)


def main() -> None:
    with open_bench(__doc__, list(FORMATS)) as bench:
        table("format", "background", "ours", "frames, then ffmpeg", "times as fast", "our size",
              "ffmpeg's size")
        for name in bench.parts:
            for background in "none", "#8b919b":
                compare(bench, name, background)


if __name__ == "__main__":
    main()
