#!/usr/bin/env python3
"""Writes the sample wardrobe: every file under assets/vox."""

import argparse
from pathlib import Path

import body
import hair
import pirate
from vox import scene_file


def wardrobe() -> dict[str, bytes]:
    return {
        "personagem/corpo.vox": scene_file(pirate.pirate()),
        "personagem/corpo_molde.vox": scene_file(body.template()),
        "personagem/cabelo_01.vox": scene_file({"cabelo": hair.tricorn()}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="where to write (default: assets/vox)",
                        default=Path(__file__).resolve().parents[2] / "assets/vox")
    folder = parser.parse_args().folder
    for name, content in wardrobe().items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


if __name__ == "__main__":
    main()
