#!/usr/bin/env python3
"""Times `voxrender check` on 500 files and their poses, against one sheet by the baseline."""

import itertools
import shutil
from pathlib import Path

from timing import WARDROBE, Bench, duration, open_bench, row, table

FILES = 500


def fill_folder(bench: Bench, name: str, models: list[Path]) -> Path:
    """The wardrobe, whose body is posed, and then copies of `models` in turn."""
    folder = bench.folder / name
    shutil.copytree(WARDROBE, folder)
    present = len(list(folder.rglob("*.vox")))
    for number, model in zip(range(present, FILES), itertools.cycle(models)):
        shutil.copy(model, folder / f"{model.stem}_{number}.vox")
    return folder


def main() -> None:
    with open_bench(__doc__) as bench:
        outfits = [bench.workload() / "figure.vox", *WARDROBE.glob("skins/armadura/*.vox")]
        folders = {
            "the wardrobe, with 82 poses": WARDROBE,
            f"{FILES} files of every kind, with 82 poses":
                fill_folder(bench, "mixed", sorted(WARDROBE.rglob("*.vox"))),
            f"{FILES} files, nearly all whole outfits, with 82 poses":
                fill_folder(bench, "outfits", outfits),
        }
        theirs, *ours = bench.race(bench.baseline(),
                                   *([bench.program, "check", path] for path in folders.values()))
        table("checked", "voxrender", "the baseline's sheet", "ratio")
        for name, seconds in zip(folders, ours):
            row(name, duration(seconds), duration(theirs), f"{theirs / seconds:.1f}")


if __name__ == "__main__":
    main()
