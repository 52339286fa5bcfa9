// The nodes and animations of a glTF file, in its own axes and units.
#pragma once

#include <array>

#include "core/files.h"
#include "model/clip.h"

namespace voxrender {

// By Channel. A rotation is a quaternion (x, y, z, w); the others use three numbers.
using GltfValues = std::array<glm::dvec4, 3>;

inline constexpr double least_gltf_scale = 1e-8;  // Zero would have no inverse.

struct GltfNode {
    std::string name;
    std::optional<std::size_t> parent;  // An earlier node.
    GltfValues values{{{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 0}}};
    std::optional<Transform> matrix;  // In place of the values.
    bool is_bone = true;              // In a file with skins, only what they or animations name.
    Bounds<glm::dvec3> mesh;          // Around the vertices that it carries, in its own space.
};

enum class GltfBlend : std::uint8_t { linear, step, cubic };

struct GltfTrack {
    std::size_t node = 0;
    Channel channel = Channel::rotation;
    GltfBlend blend = GltfBlend::linear;
    std::vector<double> seconds;     // At least one, in order.
    std::vector<glm::dvec4> values;  // For `cubic`: the slope in, the value and the slope out.
};

struct GltfAnimation {
    std::string name;  // Not empty, and unique in its file.
    std::vector<GltfTrack> tracks;
    std::string extras;  // JSON, or empty.
};

struct GltfFile {
    std::vector<GltfNode> nodes;
    std::vector<GltfAnimation> animations;  // At least one.
    std::vector<Path> files;                // It, and the buffers that it names.
};

// By its extension.
[[nodiscard]] bool is_gltf(const Path& path);

// Pictures are not read, and a buffer must lie in the file's folder or below it.
[[nodiscard]] GltfFile read_gltf(const Path& path);

// From each node to the scene, at a moment of an animation; with no tracks, at rest.
[[nodiscard]] std::vector<Transform> place_nodes(const GltfFile& file,
                                                 const std::vector<GltfTrack>& tracks,
                                                 double seconds);

}  // namespace voxrender
