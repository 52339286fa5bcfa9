"""Shared by the peer drivers: .vox reader, mesher, poses and camera."""
import argparse
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any  # A NumPy array.
Pose = list[Array]  # Each part's 4x4 matrix.


@dataclass
class Part:
    name: str
    quads: Array  # (n, 4, 3) corners in canvas voxels, wound outwards
    slots: Array  # (n,) palette slot of each quad
    rest: Array  # 4x4, canvas -> world


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, count: int) -> bytes:
        self.at += count
        return self.data[self.at - count:self.at]

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def text(self) -> str:
        return self.take(self.number()).decode("utf-8", "replace")

    def pairs(self) -> dict[str, str]:
        return dict((self.text(), self.text()) for _ in range(self.number()))


def translation(offset: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def frame_matrix(frame: dict[str, str]) -> Array:
    matrix = translation([int(v) for v in frame.get("_t", "0 0 0").split()])
    bits = int(frame.get("_r", 4))
    first, second = bits & 3, bits >> 2 & 3
    matrix[:3, :3] = 0
    for row, column in enumerate((first, second, 3 - first - second)):
        matrix[row, column] = -1 if bits >> (4 + row) & 1 else 1
    return matrix


def merge(rects: Array, start: int, end: int) -> Array:
    """Join rows that abut along columns start..end and agree in all the others."""
    others = [c for c in range(rects.shape[1]) if c not in (start, end)]
    rects = rects[np.lexsort([rects[:, start]] + [rects[:, c] for c in others])]
    joined = (rects[1:, others] == rects[:-1, others]).all(axis=1)
    joined &= rects[1:, start] == rects[:-1, end]
    merged = rects[np.r_[True, ~joined]]
    merged[:, end] = rects[np.r_[~joined, True], end]
    return merged


def mesh(voxels: Array) -> tuple[Array, Array]:
    """Exposed faces of (x, y, z, slot) rows, merged into same-colour rectangles."""
    cells, slot = voxels[:, :3], voxels[:, 3]
    solid = np.zeros(cells.max(axis=0) + 3, bool)
    solid[tuple(cells.T + 1)] = True
    quads, slots = [], []
    for axis in range(3):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        for side in (-1, 1):
            neighbours = cells + 1
            neighbours[:, axis] += side
            exposed = ~solid[tuple(neighbours.T)]
            c = cells[exposed]
            rects = np.column_stack([slot[exposed], c[:, axis] + (side > 0),
                                     c[:, u], c[:, u] + 1, c[:, v], c[:, v] + 1])
            rects = merge(merge(rects, 2, 3), 4, 5)
            corners = np.empty((len(rects), 4, 3))
            corners[:, :, axis] = rects[:, 1:2]
            corners[:, :, u] = rects[:, [2, 3, 3, 2]]
            corners[:, :, v] = rects[:, [4, 4, 5, 5]]
            quads.append(corners[:, ::side])
            slots.append(rects[:, 0])
    return np.concatenate(quads), np.concatenate(slots)


def load(path: str) -> tuple[list[Part], Array]:
    """Return (parts, palette); palette[slot] is 8-bit sRGB. Materials are ignored."""
    with open(path, "rb") as file:
        stream = Cursor(file.read())
    if stream.take(20)[:4] != b"VOX ":
        raise SystemExit(f"{path}: not a .vox file")
    sizes, models, nodes, palette = [], [], {}, None
    while stream.at < len(stream.data):
        tag, length, _ = stream.take(4), stream.number(), stream.number()
        body = Cursor(stream.take(length))
        if tag == b"SIZE":
            sizes.append(np.array([body.number() for _ in range(3)]))
        elif tag == b"XYZI":
            models.append(np.frombuffer(body.take(4 * body.number()), np.uint8).reshape(-1, 4))
        elif tag == b"RGBA":
            palette = np.roll(np.frombuffer(body.data, np.uint8).reshape(256, 4)[:, :3], 1, axis=0)
        elif tag in (b"nTRN", b"nGRP", b"nSHP"):
            node, attributes = body.number(), body.pairs()
            nodes[node] = (tag, attributes, body.data[body.at:])
    if palette is None:
        raise SystemExit(f"{path}: no RGBA chunk (the default palette is not built in)")

    parts = []

    def add(model: int, name: str, matrix: Array) -> None:
        if len(models[model]):
            rest = matrix @ translation(-(sizes[model] // 2))
            parts.append(Part(name, *mesh(models[model].astype(np.int32)), rest))

    def walk(node: int, name: str, matrix: Array) -> None:
        tag, attributes, data = nodes[node]
        body = Cursor(data)
        if tag == b"nTRN":
            child = body.number()
            body.take(12)  # reserved, layer, frame count
            walk(child, attributes.get("_name", name), matrix @ frame_matrix(body.pairs()))
        elif tag == b"nGRP":
            for _ in range(body.number()):
                walk(body.number(), name, matrix)
        else:
            body.number()  # model count
            add(body.number(), name, matrix)

    if nodes:
        walk(0, "", np.eye(4))
    else:
        add(0, "", np.eye(4))
    return parts, palette


def load_poses(parts: list[Part], path: str | None) -> list[Pose]:
    """World matrix of each part in each pose of a matrices.txt; without one, the rest pose."""
    if path is None:
        return [[part.rest for part in parts]]
    rows = np.loadtxt(path).reshape(-1, len(parts), 3, 4)
    return [[np.vstack([matrix, (0, 0, 0, 1)]) for matrix in pose] for pose in rows]


def apply(matrix: Array, points: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def direction(azimuth: float, elevation: float) -> Array:
    """Unit vector; azimuth 0 is +Y (the character's front), 90 is +X."""
    a, e = math.radians(azimuth), math.radians(elevation)
    return np.array([math.sin(a) * math.cos(e), math.cos(a) * math.cos(e), math.sin(e)])


class View:
    """One orthographic camera that fits every pose, and a sun over its shoulder."""

    def __init__(self, parts: list[Part], poses: list[Pose], args: argparse.Namespace) -> None:
        azimuth, elevation = args.azimuth, args.elevation
        self.back = direction(azimuth, elevation)
        self.right = -direction(azimuth + 90, 0)
        self.up = np.cross(self.back, self.right)
        self.sun = direction(azimuth - 45, 50)
        basis = np.array([self.right, self.up, self.back])
        points = np.concatenate([apply(matrix, part.quads.reshape(-1, 3)) @ basis.T
                                 for matrices in poses for part, matrix in zip(parts, matrices)])
        low, high = points.min(axis=0), points.max(axis=0)
        self.centre = (low + high) / 2 @ basis
        self.width = args.size / args.scale if args.scale else 1.08 * (high - low)[:2].max()
        self.distance = 2 * np.linalg.norm(high - low)


def linear(srgb: Array) -> Array:
    value = srgb / 255.0
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def sheet_shape(count: int) -> tuple[int, int]:
    columns = math.ceil(math.sqrt(count))
    return columns, math.ceil(count / columns)


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("input", help=".vox file")
    parser.add_argument("output", help="PNG to write")
    parser.add_argument("--size", type=int, default=512, help="pixels a side, per frame")
    parser.add_argument("--scale", type=float, help="pixels a voxel; default: fit")
    parser.add_argument("--matrices", help="poses from workload.py; makes a sheet")
    parser.add_argument("--azimuth", type=float, default=0)
    parser.add_argument("--elevation", type=float, default=35)
    parser.add_argument("--threads", type=int, default=0, help="0: every core")
    return parser
