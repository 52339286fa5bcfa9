// A character and its motion, for other programs. docs/gltf.md describes the files.
#pragma once

#include "rig/layer.h"
#include "rig/recolor.h"

namespace voxrender {

// A pose, or the frames of a clip.
struct Take {
    std::string name;
    const Clip* clip = nullptr;  // Null for a pose.
    double seconds = 0;
    double fps = 0;
    // The scene at each time, from 0 to `seconds`. A loop ends with its first scene again.
    std::vector<std::pair<double, std::size_t>> keys;
};

// The takes point into `moves`, from which `posed` was made with `options`.
[[nodiscard]] std::vector<Take> list_takes(const Moves& moves, const PosedCharacter& posed,
                                           const FrameOptions& options);

struct Exported {
    const Character& character;
    Loader loader;
    const std::vector<PosedScene>& scenes;
    std::vector<Take> takes;
    LayerOptions layer;
    Recolor recolor;
    double metres_a_voxel = 1;
};

// Each of these is the whole of a file.
[[nodiscard]] std::string encode_glb(const Exported& exported);
[[nodiscard]] std::string encode_gltf(const Exported& exported);
[[nodiscard]] std::string encode_pose_json(const Exported& exported);
[[nodiscard]] std::string encode_pose_toml(const Exported& exported);

// Whether it starts as one of those does, or is empty.
[[nodiscard]] bool is_exported(std::string_view bytes);

}  // namespace voxrender
