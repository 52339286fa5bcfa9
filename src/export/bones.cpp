#include "export/bones.h"

#include <fmt/core.h>

#include <glm/gtc/matrix_inverse.hpp>

#include "rig/dressing/worn.h"
#include "rig/imported/conventions.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

constexpr std::size_t max_export_bones = 65'535;
constexpr std::size_t max_bone_frames = 2'000'000;

// One mesh, and where it is on its carrier in the scenes that have it.
struct Appearance {
    std::shared_ptr<const Part> part;
    std::size_t carrier = 0;
    std::map<std::size_t, Transform> on_carrier;
};

bool nearly_same(const Transform& one, const Transform& other) {
    const Transform change = one - other;
    return glm::length(glm::abs(change[0]) + glm::abs(change[1]) + glm::abs(change[2]) +
                       glm::abs(change[3])) < 1e-5;
}

struct ArmatureBuilder {
    const Exported& exported;
    const Skeleton& skeleton;
    Armature armature;
    std::vector<Appearance> appearances;
    std::map<Gear, std::vector<std::size_t>> held_with;
    // Each weapon set may have its own copy of a shape, so shapes are told apart by their content.
    std::map<std::string, std::size_t> shapes_by_content;
    std::map<const Shape*, std::size_t> shapes;
    using PartKey = std::tuple<std::string, std::size_t, int, std::size_t>;
    std::map<PartKey, std::vector<std::size_t>> instances;

    std::size_t add_bone(ArmatureBone bone) {
        const std::size_t count = armature.bones.size() + 1;
        if (count > max_export_bones || count * exported.scenes.size() > max_bone_frames) {
            throw Error(exported.character.name,
                        fmt::format("the limit for export is {} bones, and {} bones times frames; "
                                    "ask for fewer frames",
                                    max_export_bones, max_bone_frames));
        }
        armature.bones.push_back(std::move(bone));
        return count - 1;
    }

    void add_joints_and_sockets() {
        for (const Joint& joint : skeleton.joints)
            add_bone(
                {joint_bone_name(*skeleton.rig, joint), joint.parent, translation(joint.pivot)});
        const std::vector<Socket>& sockets = skeleton.rig->sockets;
        const SolvedPose rest = solve_pose(skeleton, Pose());
        for (std::size_t socket = 0; socket < sockets.size() && exported.character.rigged;
             ++socket) {
            add_bone({socket_bone_name(sockets[socket]),
                      index_named(skeleton.joints, sockets[socket].part),
                      item_at_rest(skeleton, rest, socket)});
        }
    }

    // Returns where each bone is in the scene.
    std::vector<Transform> pose_bones(const SolvedPose& solved) {
        // A frame of a file's own animation is at rest, and may have other joints.
        const bool ours = solved.joints.size() == skeleton.joints.size() &&
                          solved.holds.size() == skeleton.rig->sockets.size();
        std::vector<Transform> places;
        for (ArmatureBone& bone : armature.bones) {
            const std::size_t index = places.size();
            const std::size_t joints = skeleton.joints.size();
            Transform place = bone.bind;
            if (ours && index < joints) place = solved.joints[index] * bone.bind;
            if (ours && index >= joints) place = item_transform(skeleton, solved, index - joints);
            bone.local.push_back(bone.parent ? glm::affineInverse(places[*bone.parent]) * place
                                             : place);
            places.push_back(place);
        }
        return places;
    }

    // The socket of each held part. These are the last parts of a scene.
    const std::vector<std::size_t>& held_sockets(const Gear& gear) {
        const auto [entry, is_new] = held_with.try_emplace(gear);
        if (!is_new || !exported.character.rigged) return entry->second;
        UsedFiles unused;
        const WornParts worn = choose_parts(exported.loader, exported.character, gear, unused);
        for (const HeldItem& item : worn.held)
            entry->second.insert(entry->second.end(), item.parts.size(), item.socket);
        return entry->second;
    }

    std::size_t shape_number(const Shape& shape) {
        const auto [entry, is_new] = shapes.try_emplace(&shape);
        if (!is_new) return entry->second;
        std::string content(reinterpret_cast<const char*>(shape.texels.data()),
                            shape.texels.size() * sizeof(Texel));
        for (const Box& box : shape.boxes) {
            for (const glm::ivec3& corner : {box.low, box.high})
                content.append(reinterpret_cast<const char*>(&corner), sizeof corner);
        }
        return entry->second =
                   shapes_by_content.emplace(content, shapes_by_content.size()).first->second;
    }

    void add_scene(std::size_t index) {
        const PosedScene& posed = exported.scenes[index];
        const std::vector<Transform> places = pose_bones(*posed.pose);
        const std::vector<std::size_t>& held = held_sockets(posed.pose->gear);
        LayerOptions layer = exported.layer;
        layer.holdout = true;
        const Scene scene = layer_scene(posed.scene, layer);
        std::map<PartKey, std::size_t> met;
        for (std::size_t i = 0; i < scene.parts.size(); ++i) {
            const PlacedPart& placed = scene.parts[i];
            const Part& part = *placed.part;
            if (placed.held_out) continue;
            const std::size_t from_end = scene.parts.size() - i;
            std::size_t carrier = std::min(part.joint.value_or(0), skeleton.joints.size() - 1);
            if (from_end <= held.size())
                carrier = skeleton.joints.size() + held[held.size() - from_end];
            const PartKey key{part.name, shape_number(*part.shape), part.first_material, carrier};
            std::vector<std::size_t>& known = instances[key];
            const std::size_t instance = met[key]++;
            if (instance == known.size()) {
                known.push_back(appearances.size());
                appearances.push_back({placed.part, carrier});
            }
            appearances[known[instance]].on_carrier[index] = glm::affineInverse(places[carrier]) *
                                                             placed.to_scene *
                                                             lattice_transform(part.lattice);
        }
    }

    void bind(const Appearance& appearance) {
        const Transform first = appearance.on_carrier.begin()->second;
        BoundPart bound{appearance.part, armature.bones[appearance.carrier].bind * first,
                        appearance.carrier};
        const std::string& own = appearance.part->name;
        bound.name = own.empty() ? "object" : shown_name(*skeleton.rig, own);
        const bool rides = appearance.on_carrier.size() == exported.scenes.size() &&
                           std::ranges::all_of(appearance.on_carrier, [&](const auto& entry) {
                               return nearly_same(entry.second, first);
                           });
        if (!rides) {
            const glm::dvec3 centre = centre_of(part_extent({.shape = appearance.part->shape}));
            ArmatureBone bone{bound.name + "_part", appearance.carrier,
                              translation(transform_point(bound.to_rest, centre))};
            const Transform in_shape = glm::affineInverse(bound.to_rest) * bone.bind;
            Transform place = first;
            for (std::size_t scene = 0; scene < exported.scenes.size(); ++scene) {
                bone.shown.push_back(appearance.on_carrier.contains(scene));
                if (bone.shown.back()) place = appearance.on_carrier.at(scene);
                bone.local.push_back(place * in_shape);
            }
            bound.bone = add_bone(std::move(bone));
        }
        armature.parts.push_back(bound);
    }
};

}  // namespace

Armature build_armature(const Exported& exported) {
    ArmatureBuilder builder{exported, exported.character.skeleton};
    builder.add_joints_and_sockets();
    for (std::size_t scene = 0; scene < exported.scenes.size(); ++scene) builder.add_scene(scene);
    for (const Appearance& appearance : builder.appearances) builder.bind(appearance);
    return std::move(builder.armature);
}

}  // namespace voxrender
