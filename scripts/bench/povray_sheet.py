#!/usr/bin/python3
"""Render a .vox, or a sheet of its poses, with POV-Ray: one sun, hard shadows, antialiasing.

A sheet is one scene and one render, which pays POV-Ray's start-up only once.
"""
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import voxscene
from voxscene import Array, Part, Pose, View


def vector(values: Array) -> str:
    return "<" + ",".join(f"{value:.9g}" for value in values) + ">"


def declare_mesh(index: int, part: Part) -> str:
    corners, corner_of = np.unique(part.quads.reshape(-1, 3).astype(int), axis=0,
                                   return_inverse=True)
    slots, texture_of = np.unique(part.slots, return_inverse=True)
    vertices = ",\n".join(f"<{x},{y},{z}>" for x, y, z in corners.tolist())
    textures = " ".join(f"texture{{T{slot}}}" for slot in slots)
    quads = zip(corner_of.reshape(-1, 4).tolist(), texture_of.tolist())
    faces = ",\n".join(f"<{a},{b},{c}>,{t},<{a},{c},{d}>,{t}" for (a, b, c, d), t in quads)
    return (f"#declare P{index}=mesh2{{vertex_vectors{{{len(corners)},{vertices}}}\n"
            f"texture_list{{{len(slots)},{textures}}}\n"
            f"face_indices{{{2 * len(part.quads)},{faces}}}}}")


def cell_offset(view: View, index: int, columns: int, rows: int) -> Array:
    """Slides a pose along the view into a plane that faces the sun, so none shades another."""
    offset = view.width * ((index % columns - (columns - 1) / 2) * view.right
                           - (index // columns - (rows - 1) / 2) * view.up)
    return offset - view.back * (offset @ view.sun) / (view.back @ view.sun)


def scene_text(parts: list[Part], palette: Array, poses: list[Pose], view: View) -> str:
    columns, rows = voxscene.sheet_shape(len(poses))
    distance = view.distance * columns
    lines = [
        "#version 3.7;",
        "global_settings{assumed_gamma 1}",
        "background{rgbt<0,0,0,1>}",
        f"camera{{orthographic location{vector(view.centre + distance * view.back)}"
        f" direction{vector(-view.back)} right{vector(view.right * view.width * columns)}"
        f" up{vector(view.up * view.width * rows)}}}",
        f"light_source{{{vector(view.centre + distance * view.sun)} rgb 1"
        f" parallel point_at{vector(view.centre)}}}",
    ]
    colours = voxscene.linear(palette)
    for slot in np.unique(np.concatenate([part.slots for part in parts])):
        lines.append(f"#declare T{slot}=texture{{pigment{{rgb{vector(colours[slot])}}}"
                     " finish{ambient 0.3 diffuse 0.8}}")
    lines += [declare_mesh(index, part) for index, part in enumerate(parts)]
    for cell, matrices in enumerate(poses):
        place = voxscene.translation(cell_offset(view, cell, columns, rows))
        lines += [f"object{{P{index} matrix{vector((place @ matrix)[:3].T.ravel())}}}"
                  for index, matrix in enumerate(matrices)]
    return "\n".join(lines) + "\n"


def main() -> None:
    args = voxscene.arguments(__doc__).parse_args()
    output = Path(args.output).resolve()
    parts, palette = voxscene.load(args.input)
    poses = voxscene.load_poses(parts, args.matrices)
    text = scene_text(parts, palette, poses, View(parts, poses, args))
    columns, rows = voxscene.sheet_shape(len(poses))
    command = ["povray", "+Iscene.pov", "+Oimage.png", f"+W{columns * args.size}",
               f"+H{rows * args.size}", "+A0.1", "+AM1", "+R3", "-J", "+UA", "+FN", "-D", "-V"]
    if args.threads:
        command.append(f"+WT{args.threads}")
    # POV-Ray may always write to its working folder.
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        Path(folder, "scene.pov").write_text(text)
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if result.returncode:
            raise SystemExit(result.stderr)
        Path(folder, "image.png").replace(output)


if __name__ == "__main__":
    main()
