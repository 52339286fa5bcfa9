"""Render a .vox, or a sheet of its poses, with Cycles on the CPU in one Blender process.

blender -b --factory-startup -noaudio --python-exit-code 1 -P blender_sheet.py -- IN.vox OUT.png
"""
import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parent))
import voxscene  # noqa: E402


def link(name: str, data: Any) -> Any:
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def diffuse_material() -> Any:
    material = bpy.data.materials.new("voxel")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    nodes.remove(nodes["Principled BSDF"])
    colour, diffuse = nodes.new("ShaderNodeVertexColor"), nodes.new("ShaderNodeBsdfDiffuse")
    colour.layer_name = "colour"
    links.new(colour.outputs["Color"], diffuse.inputs["Color"])
    links.new(diffuse.outputs["BSDF"], nodes["Material Output"].inputs["Surface"])
    return material


def add_part(part: voxscene.Part, palette: voxscene.Array, material: Any) -> Any:
    mesh = bpy.data.meshes.new(part.name)
    faces = np.arange(4 * len(part.quads)).reshape(-1, 4)
    mesh.from_pydata(part.quads.reshape(-1, 3).tolist(), [], faces.tolist())
    rgba = np.ones((faces.size, 4), np.float32)
    rgba[:, :3] = np.repeat(voxscene.linear(palette)[part.slots], 4, axis=0)
    colours = mesh.color_attributes.new("colour", "FLOAT_COLOR", "POINT")
    colours.data.foreach_set("color", rgba.ravel())
    mesh.materials.append(material)
    return link(part.name, mesh)


def add_camera_and_lights(scene: Any, view: voxscene.View) -> None:
    camera = scene.camera = link("camera", bpy.data.cameras.new("camera"))
    camera.data.type, camera.data.ortho_scale = "ORTHO", view.width
    camera.data.clip_end = 2 * view.distance
    matrix = voxscene.translation(view.centre + view.distance * view.back)
    matrix[:3, :3] = np.column_stack([view.right, view.up, view.back])
    camera.matrix_world = Matrix(matrix.tolist())

    sun = link("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy = 0.8 * np.pi
    sun.rotation_euler = Vector(view.sun).to_track_quat("Z", "Y").to_euler()

    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.35, 0.35, 0.35, 1)


def configure(scene: Any, args: argparse.Namespace) -> None:
    render, cycles = scene.render, scene.cycles
    render.engine, cycles.device = "CYCLES", "CPU"
    render.resolution_x = render.resolution_y = args.size
    render.use_persistent_data = render.film_transparent = True
    render.use_compositing = render.use_sequencer = False
    render.dither_intensity = 0
    if args.threads:
        render.threads_mode, render.threads = "FIXED", args.threads
    cycles.samples, cycles.use_adaptive_sampling, cycles.use_denoising = args.samples, False, False
    cycles.max_bounces = cycles.diffuse_bounces = args.bounces
    cycles.caustics_reflective = cycles.caustics_refractive = False
    scene.view_settings.view_transform = "Standard"


def render_to(scene: Any, objects: list[Any], matrices: voxscene.Pose, path: Path) -> None:
    for item, matrix in zip(objects, matrices):
        item.matrix_world = Matrix(matrix.tolist())
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


def main() -> None:
    parser = voxscene.arguments(__doc__)
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--bounces", type=int, default=1, help="0: sun and occluded sky only")
    args = parser.parse_args(sys.argv[sys.argv.index("--") + 1:])
    output = Path(args.output).resolve()
    parts, palette = voxscene.load(args.input)
    poses = voxscene.load_poses(parts, args.matrices)

    for item in list(bpy.data.objects):
        bpy.data.objects.remove(item)
    scene, material = bpy.context.scene, diffuse_material()
    objects = [add_part(part, palette, material) for part in parts]
    add_camera_and_lights(scene, voxscene.View(parts, poses, args))
    configure(scene, args)

    if len(poses) == 1:
        render_to(scene, objects, poses[0], output)
        return
    columns, rows = voxscene.sheet_shape(len(poses))
    sheet = Image.new("RGBA", (columns * args.size, rows * args.size))
    scene.render.image_settings.file_format = "TARGA_RAW"
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        frame = Path(folder) / "frame.tga"
        for index, matrices in enumerate(poses):
            render_to(scene, objects, matrices, frame)
            with Image.open(frame) as image:
                sheet.paste(image, (index % columns * args.size, index // columns * args.size))
    sheet.save(output, compress_level=1)


main()
