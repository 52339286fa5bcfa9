"""Writes the benchmark's large and awkward models. Run it with a folder and a seed."""

import random
import sys
from array import array
from itertools import compress
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "art"))
from vox import chunk, ints, pairs  # noqa: E402


def grid(side: int, slots: bytes) -> bytes:
    """A cube whose cells, x fastest, have these slots."""
    records = bytearray(4 * side ** 3)
    records[0::4] = bytes(range(side)) * side ** 2
    records[1::4] = b"".join(bytes([y]) * side for y in range(side)) * side
    records[2::4] = b"".join(bytes([z]) * side ** 2 for z in range(side))
    records[3::4] = slots
    filled = array("I", compress(array("I", records), slots)).tobytes()
    return chunk(b"SIZE", ints(side, side, side)) + chunk(b"XYZI", ints(len(filled) // 4) + filled)


def noise(rng: random.Random, side: int) -> bytes:
    """Half of the cells, in many colours."""
    return grid(side, rng.randbytes(side ** 3).translate(bytes(n % 2 * n for n in range(256))))


def checkerboard(side: int) -> bytes:
    rows = b"\x10\0" * (side // 2), b"\0\x10" * (side // 2)
    return grid(side, b"".join(rows[(y + z) % 2] for z in range(side) for y in range(side)))


def instances(rng: random.Random, count: int) -> bytes:
    """Eight small models, placed in rows of a hundred."""
    nodes = [chunk(b"nTRN", ints(0) + pairs() + ints(1, -1, -1, 1) + pairs()),
             chunk(b"nGRP", ints(1) + pairs() + ints(count, *range(2, 2 + 2 * count, 2)))]
    for n in range(count):
        place = pairs(_t=f"{n % 100 * 6} {n // 100 * 6} {rng.randrange(8)}")
        nodes += [chunk(b"nTRN", ints(2 + 2 * n) + pairs() + ints(3 + 2 * n, -1, -1, 1) + place),
                  chunk(b"nSHP", ints(3 + 2 * n) + pairs() + ints(1, rng.randrange(8)) + pairs())]
    return b"".join([noise(rng, 4) for _ in range(8)] + nodes)


def main() -> None:
    folder, rng = Path(sys.argv[1]), random.Random(int(sys.argv[2]))
    models = {"solid": grid(256, b"\x10" * 256 ** 3), "noise": noise(rng, 256),
              "checkerboard": checkerboard(256), "instances": instances(rng, 10000)}
    for count in (100, 1000):
        models |= {f"folder{count}/{n // 50}/{n}": noise(rng, 8) for n in range(count)}
    for name, chunks in models.items():
        path = folder / f"{name}.vox"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"VOX " + ints(150) + chunk(b"MAIN", b"", chunks))


if __name__ == "__main__":
    main()
