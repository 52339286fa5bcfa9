// What a skeleton is called in a glTF file of ours, and how its axes lie there.
#pragma once

#include "rig/rig.h"
#include "rig/roles.h"

namespace voxrender {

// The first joint has no name if the model has a "root" of its own.
[[nodiscard]] inline std::string joint_bone_name(const Rig& rig, const Joint& joint) {
    return joint.name.empty() ? "origin" : shown_name(rig, joint.name);
}

[[nodiscard]] inline std::string socket_bone_name(const Socket& socket) {
    return socket.name + "_socket";
}

// Between scene space and glTF's, which has +Y up and the front at +Z. It is its own inverse.
[[nodiscard]] inline glm::dmat3 gltf_axes() {
    return {-1, 0, 0, 0, 0, 1, 0, 1, 0};
}

}  // namespace voxrender
