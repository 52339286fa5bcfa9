#!/usr/bin/env python3
"""Writes an edited shield and katana into a folder, so that the docs have a difference to show."""

import sys
from pathlib import Path

import weapons
from colors import TRIM
from vox import item_file


def main() -> None:
    shield, katana = weapons.shield(), weapons.katana()
    for x, y, z in list(shield.cells):
        if z >= 12:
            shield.cells[x, y, z] = TRIM[0]
        elif y <= 1 and z >= 9:
            del shield.cells[x, y, z]
    shield.box(1, (12, 13), (11, 12), TRIM[1])
    for x, y, z in katana.cells:
        if 20 <= y < 24:
            katana.cells[x, y, z] = TRIM[0]
    for name, grid in (("escudo", shield), ("katana", katana)):
        Path(sys.argv[1], f"{name}.vox").write_bytes(item_file(grid))


if __name__ == "__main__":
    main()
