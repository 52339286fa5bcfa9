// Retargeting between skeletons whose joints have the same names.
#include <glm/gtc/matrix_inverse.hpp>

#include "rig/imported/conventions.h"
#include "rig/imported/imported.h"
#include "rig/motion/solve.h"

namespace voxrender {
namespace {

// Floats leave a trace of a turn where there was none, which would move an edge across a pixel.
Transform without_noise(Transform transform) {
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            double& value = transform[column][row];
            if (std::abs(value - std::round(value)) < (column == 3 ? 2e-5 : 1e-6))
                value = std::round(value);
        }
    }
    return transform;
}

struct Namesakes {
    const Skeleton& skeleton;
    std::vector<Transform> rest;                      // By node.
    std::vector<std::optional<std::size_t>> joints;   // Their nodes.
    std::vector<std::optional<std::size_t>> sockets;  // Their nodes.
    std::vector<Transform> socket_rests;
    Transform to_scene{1.0};

    [[nodiscard]] glm::dvec3 pivot(std::size_t node) const { return to_scene * rest[node][3]; }

    // From rest to posed, in scene space.
    [[nodiscard]] Transform change(const std::vector<Transform>& nodes, std::size_t node) const {
        return to_scene * nodes[node] * glm::affineInverse(to_scene * rest[node]);
    }

    Pose operator()(const std::vector<Transform>& nodes) const {
        const Rig& rig = *skeleton.rig;
        Pose pose;
        std::vector<Transform> changes;
        for (const Joint& joint : skeleton.joints) {
            const std::optional<std::size_t> node = joints[changes.size()];
            const Transform carrier = joint.parent ? changes[*joint.parent] : Transform(1.0);
            changes.push_back(node ? change(nodes, *node) : carrier);
            if (!node) continue;
            const Transform own =
                without_noise(translation(-pivot(*node)) * glm::affineInverse(carrier) *
                              changes.back() * translation(pivot(*node)));
            // A cloak that is not turned is left to hang.
            if (glm::dmat3(own) != glm::dmat3(1.0)) pose.turn.emplace(joint.name, own);
            pose.shift.emplace(joint.name, own[3]);
        }
        for (std::size_t i = 0; i < sockets.size(); ++i) {
            if (!sockets[i]) continue;
            const Transform& carrier = changes[index_named(skeleton.joints, rig.sockets[i].part)];
            const Transform hold = without_noise(glm::affineInverse(carrier * socket_rests[i]) *
                                                 change(nodes, *sockets[i]) * socket_rests[i]);
            if (hold == Transform(1.0)) continue;
            pose.hold[rig.sockets[i].name] = {
                .turn = hold, .slide = glm::inverse(glm::dmat3(hold)) * glm::dvec3(hold[3])};
        }
        return pose;
    }
};

}  // namespace

Retarget retarget_by_name(const Skeleton& skeleton, const GltfFile& file, bool exact) {
    constexpr double slack_voxels = 0.1;
    Namesakes namesakes{skeleton, place_nodes(file, {}, 0)};
    double voxels = 0;
    double units = 0;
    for (const Joint& joint : skeleton.joints) {
        const bool repeats = index_named(skeleton.joints, joint.name) < namesakes.joints.size();
        const auto node =
            repeats ? std::nullopt : find_bone(file, joint_bone_name(*skeleton.rig, joint));
        namesakes.joints.push_back(node);
        if (exact && !node && !repeats) return {};
        if (!node) continue;
        voxels += glm::length(joint.pivot);
        units += glm::length(namesakes.pivot(*node));
    }
    // A "head" in common does not make two skeletons alike.
    std::size_t missing = 0;
    for (std::size_t joint = 0; joint < skeleton.joints.size(); ++joint) {
        const std::size_t first = index_named(skeleton.joints, skeleton.joints[joint].name);
        missing += !namesakes.joints[first] && !skeleton.filled[joint].empty() ? 1 : 0;
    }
    const auto filled = std::ranges::count_if(skeleton.filled, std::not_fn(&Extent::empty));
    // A model with no joints shows its scale by its size alone.
    if (const auto root = namesakes.joints[0]; root && skeleton.joints.size() == 1) {
        const auto size = [](const Extent& box) {
            return box.empty() ? 0 : glm::distance(box.low, box.high);
        };
        voxels = size(skeleton.filled[0]);
        units = size(file.nodes[*root].mesh);
    }
    if (std::cmp_greater(2 * missing, filled) || voxels == 0 || units == 0) return {};
    namesakes.to_scene = gltf_axes() * (voxels / units);
    for (std::size_t joint = 0; exact && joint < skeleton.joints.size(); ++joint) {
        const std::optional<std::size_t> node = namesakes.joints[joint];
        if (node &&
            glm::distance(namesakes.pivot(*node), skeleton.joints[joint].pivot) > slack_voxels)
            return {};
    }
    const SolvedPose rest = solve_pose(skeleton, Pose());
    for (const Socket& socket : skeleton.rig->sockets) {
        namesakes.socket_rests.push_back(item_at_rest(skeleton, rest, namesakes.sockets.size()));
        namesakes.sockets.push_back(exact ? find_bone(file, socket_bone_name(socket))
                                          : std::nullopt);
    }
    return namesakes;
}

}  // namespace voxrender
