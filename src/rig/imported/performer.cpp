#include "rig/imported/performer.h"

#include <glm/gtc/matrix_inverse.hpp>

#include "core/text.h"
#include "rig/imported/conventions.h"
#include "rig/imported/imported.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

using OptionalNode = std::optional<std::size_t>;

glm::dvec3 nearest_axis(glm::dvec3 direction) {
    const glm::dvec3 size = glm::abs(direction);
    const int axis = size.y >= size.x && size.y >= size.z ? 1 : size.x >= size.z ? 0 : 2;
    glm::dvec3 unit(0.0);
    unit[axis] = direction[axis] < 0 ? -1 : 1;
    return unit;
}

struct PerformerSearch {
    const GltfFile& file;
    std::vector<std::optional<Bone>> bones;  // By node.
    std::vector<Transform> rest;

    [[nodiscard]] bool is_inside(OptionalNode node, std::size_t ancestor) const {
        while (node && *node > ancestor) node = file.nodes[*node].parent;
        return node == ancestor;
    }

    // The one nearest to the root. One inside `within` wins, as a rig may have several chains.
    [[nodiscard]] OptionalNode find(BoneKind kind, Side side = Side::middle,
                                    OptionalNode within = {}) const {
        for (std::size_t node = 0; node < bones.size(); ++node) {
            if (bones[node] == Bone{kind, side} && (!within || is_inside(node, *within)))
                return node;
        }
        return within ? find(kind, side) : std::nullopt;
    }

    [[nodiscard]] OptionalNode shared_parent(std::size_t one, std::size_t other) const {
        OptionalNode node = file.nodes[one].parent;
        while (node && !is_inside(other, *node)) node = file.nodes[*node].parent;
        return node;
    }

    [[nodiscard]] CarriedPoint point(std::size_t node) const { return {node, rest[node][3]}; }

    [[nodiscard]] Extent mesh_inside(std::size_t ancestor) const {
        Extent box;
        for (std::size_t node = ancestor; node < rest.size(); ++node) {
            if (is_inside(node, ancestor)) box.add(moved_box(rest[node], file.nodes[node].mesh));
        }
        return box;
    }

    // Where a limb of one bone ends. A block's pivot is often at its edge, so it is taken to lie
    // along an axis if it nearly does. With no mesh to tell, it hangs.
    [[nodiscard]] glm::dvec3 lone_bone_end(CarriedPoint start) const {
        constexpr double nearly_along = 0.85;
        const Extent mesh = mesh_inside(start.node);
        if (mesh.empty()) return {start.at.x, start.at.y, 0};
        const glm::dvec3 line = 2.0 * (centre_of(mesh) - start.at);
        const glm::dvec3 axis = nearest_axis(line);
        const double along = glm::dot(line, axis);
        return start.at + (along > nearly_along * glm::length(line) ? axis * along : line);
    }

    // The last of a chain of such bones, as an arm is after its collar bone.
    [[nodiscard]] OptionalNode last_of(OptionalNode first) const {
        for (std::size_t node = 0; first && node < bones.size(); ++node) {
            if (file.nodes[node].parent == first && bones[node] == bones[*first]) first = node;
        }
        return first;
    }

    [[nodiscard]] PerformerLimb limb(std::size_t upper, OptionalNode lower,
                                     OptionalNode end) const {
        // A last bone that carries none of the limb only marks where it ends.
        if (lower && !end && mesh_inside(*lower).empty() && !mesh_inside(upper).empty())
            std::swap(lower, end);
        PerformerLimb found{point(upper)};
        const glm::dvec3 start = found.start.at;
        found.end = {lower.value_or(upper), end     ? point(*end).at
                                            : lower ? 2.0 * point(*lower).at - start
                                                    : lone_bone_end(found.start)};
        found.middle = lower ? point(*lower) : CarriedPoint{upper, (start + found.end.at) / 2.0};
        return found;
    }

    [[nodiscard]] std::optional<PerformerLimb> arm(Side side) const {
        OptionalNode upper = find(BoneKind::upper_arm, side);
        if (!upper) return std::nullopt;
        if (lower_case(file.nodes[*upper].name).find("arm") == std::string::npos)
            upper = last_of(upper);
        const OptionalNode hand = find(BoneKind::hand, side, upper);
        PerformerLimb found = limb(*upper, find(BoneKind::forearm, side, upper), hand);
        found.hand =
            find_bone(file, socket_bone_name({side == Side::right ? "right_hand" : "left_hand"}));
        found.hand_is_socket = found.hand.has_value();
        if (found.hand || !hand) return found;
        // Some rigs have both a wrist and a hand.
        found.hand = hand;
        for (std::size_t node = *hand + 1; node < bones.size(); ++node) {
            const bool is_hand =
                lower_case(file.nodes[node].name).find("hand") != std::string::npos;
            if (is_hand && bones[node] == bones[*hand] && file.nodes[node].parent == hand)
                found.hand = node;
        }
        return found;
    }

    [[nodiscard]] PerformerLimb leg(std::size_t thigh, Side side) const {
        const OptionalNode foot = find(BoneKind::foot, side, thigh);
        PerformerLimb found = limb(thigh, find(BoneKind::shin, side, thigh), foot);
        for (const OptionalNode node : {foot, find(BoneKind::toe, side, thigh)}) {
            if (node) found.sole.push_back(point(*node));
        }
        if (foot) return found;
        const Extent mesh = mesh_inside(found.end.node);
        // A leg of one bone stands upright, however far its boot juts out.
        if (found.middle.node == thigh) {
            found.end.at = {glm::dvec2(found.start.at), found.end.at.z};
            found.middle.at = (found.start.at + found.end.at) / 2.0;
        }
        if (mesh.empty()) found.sole.push_back(found.end);
        for (int corner = 0; corner < 4 && !mesh.empty(); ++corner)
            found.sole.push_back({found.end.node, box_corner(mesh.low, mesh.high, corner)});
        return found;
    }
};

}  // namespace

std::optional<Performer> find_performer(const GltfFile& file) {
    Names names;
    for (const GltfNode& node : file.nodes) names.push_back(node.is_bone ? node.name : "");
    PerformerSearch search{file, name_bones(names), place_nodes(file, {}, 0)};
    const OptionalNode right = search.find(BoneKind::thigh, Side::right);
    const OptionalNode left = search.find(BoneKind::thigh, Side::left);
    if (!right || !left) return std::nullopt;

    // Its own body says which way it faces, and whether it was saved with Z up after all.
    Performer performer{.hips = search.shared_parent(*right, *left),
                        .head = search.find(BoneKind::head)};
    const glm::dvec3 hip = search.point(*right).at;
    const glm::dvec3 across = hip - search.point(*left).at;
    const glm::dvec3 middle = hip - across / 2.0;
    const glm::dvec3 up = nearest_axis(performer.head ? search.point(*performer.head).at - middle
                                                      : glm::dvec3(0, 1, 0));
    const glm::dvec3 side = nearest_axis(across);
    if (glm::dot(side, up) != 0) return std::nullopt;
    performer.to_scene = glm::transpose(glm::dmat3(side, glm::cross(up, side), up));

    // It stands on the origin, unless most of its legs are below that.
    double lowest = 0;
    for (std::size_t node = 0; node < search.rest.size(); ++node) {
        if (!search.is_inside(node, *right)) continue;
        const Transform place = performer.to_scene * search.rest[node];
        lowest = std::min({lowest, place[3].z, moved_box(place, file.nodes[node].mesh).low.z});
    }
    if (-lowest > glm::dot(middle, up)) performer.to_scene[3].z = -lowest;
    if (transform_point(performer.to_scene, middle).z <= 0) return std::nullopt;
    for (Transform& place : search.rest) {
        place = performer.to_scene * place;
        performer.from_rest.push_back(glm::affineInverse(place));
    }

    performer.legs = {search.leg(*right, Side::right), search.leg(*left, Side::left)};
    performer.arms = {search.arm(Side::right), search.arm(Side::left)};
    performer.chest = search.find(BoneKind::chest);
    if (!performer.chest) performer.chest = search.find(BoneKind::spine);
    const auto& [right_arm, left_arm] = performer.arms;
    if (right_arm && left_arm) {
        const OptionalNode shoulders =
            search.shared_parent(right_arm->start.node, left_arm->start.node);
        if (!performer.chest || search.is_inside(shoulders, *performer.chest))
            performer.chest = shoulders;
    }
    OptionalNode neck = search.find(BoneKind::neck);
    // Rigify's neck and head are the last bones of its spine.
    for (std::size_t node = 0; !performer.head && right_arm && left_arm && node < file.nodes.size();
         ++node) {
        if (file.nodes[node].parent != performer.chest ||
            search.bones[node] != Bone{BoneKind::spine})
            continue;
        neck = neck.value_or(node);
        performer.head = search.last_of(node);
    }
    if (neck || performer.head) performer.neck = search.point(neck ? *neck : *performer.head);
    return performer;
}

}  // namespace voxrender
