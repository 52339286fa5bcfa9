// From what is worn and a solved pose to placed parts.
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>

#include "rig/dressing/worn.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

constexpr double highest_swing_degrees = 100;

// How far a cloak must swing back for a leg to stay in front of it.
double degrees_to_clear(const Cloak& cloak, glm::dvec3 pivot, const Transform& leg_to_cloak,
                        const Extent& leg) {
    constexpr double cloth = 1.5;  // From the cloak's pivot to its inner face, and some air.
    constexpr double fade = 3;     // Past the hem a leg counts less and less, so nothing jumps.
    const double length = pivot.z - cloak.box.low.z;
    double degrees = 0;
    for (int corner = 0; corner < 4; ++corner) {
        for (int level = 0; level <= 4; ++level) {
            glm::dvec3 point = box_corner(leg.low, leg.high, corner);
            point.z = glm::mix(leg.low.z, leg.high.z, level / 4.0);
            point = transform_point(leg_to_cloak, point);
            const glm::dvec2 offset(pivot.y - point.y + cloth, pivot.z - point.z);
            const double past = std::max({glm::length(offset) - length, cloak.box.low.x - point.x,
                                          point.x - cloak.box.high.x, 0.0});
            if (past >= fade || offset.x < 0) continue;
            degrees = std::max(degrees,
                               atan2_degrees(offset.x, offset.y) * std::max(0.0, 1 - past / fade));
        }
    }
    return degrees;
}

// A cloak falls straight down unless the back is in the way, trails by the pose's sway, and keeps
// clear of the legs and the floor.
double cloak_degrees(const Skeleton& skeleton, const Cloak& cloak, const SolvedPose& solved) {
    const Rig& rig = *skeleton.rig;
    const Joint& joint = skeleton.joints[cloak.joint];
    const Transform& carrier = solved.joints[joint.parent.value_or(0)];
    double least = 0;
    for (const std::string& name : find_named(rig.parts, joint.name)->drapes.value_or(Names())) {
        const std::size_t leg = index_named(skeleton.joints, name);
        const Extent box = rest_box(skeleton, leg);
        if (box.empty()) continue;
        const Transform to_cloak = glm::affineInverse(carrier) * solved.joints[leg];
        least = std::max(least, degrees_to_clear(cloak, joint.pivot, to_cloak, box));
    }
    least = std::min(least, highest_swing_degrees);
    const glm::dvec3 up = glm::dvec3(0, 0, 1) * glm::dmat3(carrier);
    const double fall = up.z > 0 ? std::max(0.0, atan2_degrees(up.y, up.z)) : 0;
    const double wanted = std::clamp(fall + solved.sway_degrees, least, highest_swing_degrees);

    const auto depth = [&](double degrees) {
        const Transform swung = carrier * about_pivot(axis_rotation(0, -degrees), joint.pivot);
        return std::max(0.0, std::min(0.0, cloak.box.low.z) - moved_box(swung, cloak.box).low.z);
    };
    double best = wanted;
    double best_depth = depth(best);
    for (int change = 1; change <= highest_swing_degrees && best_depth > 0; ++change) {
        for (const double degrees : {wanted + change, wanted - change}) {
            if (degrees < least || degrees > highest_swing_degrees || depth(degrees) >= best_depth)
                continue;
            best = degrees;
            best_depth = depth(best);
        }
    }
    return best;
}

// The rear of the cloth at the height of `box`.
double rear_of(const Cloak& cloak, const Extent& box) {
    double rear = std::numeric_limits<double>::max();
    for (const FittedPart& fitted : cloak.parts) {
        for (const Box& cells : fitted.part->shape->boxes) {
            Extent cloth;
            cloth.add(glm::dvec3(lattice_point(fitted.part->lattice, cells.low)));
            cloth.add(glm::dvec3(lattice_point(fitted.part->lattice, cells.high)));
            cloth = moved_box(fitted.to_rest, cloth);
            if (cloth.low.z < box.high.z && cloth.high.z > box.low.z)
                rear = std::min(rear, cloth.low.y);
        }
    }
    return rear;
}

Transform held_transform(const Skeleton& skeleton, const WornParts& worn, const SolvedPose& solved,
                         const HeldItem& carried) {
    const Socket& socket = skeleton.rig->sockets[carried.socket];
    for (const Cloak& cloak : worn.cloaks) {
        if (skeleton.joints[cloak.joint].name != socket.over || carried.box.empty()) continue;
        const Transform at_rest = item_at_rest(skeleton, solved, carried.socket);
        const Extent box = moved_box(at_rest, carried.box);
        const double back = std::min(0.0, rear_of(cloak, box) - box.high.y);
        return solved.joints[cloak.joint] * translation({0, back, 0}) * at_rest;
    }
    return item_transform(skeleton, solved, carried.socket);
}

}  // namespace

std::optional<int> pulled_from_sheath(const Skeleton& skeleton, const SolvedPose& solved) {
    const Rig& rig = *skeleton.rig;
    for (const Item& item : rig.items) {
        const Names& now = item_sockets(solved.gear, item);
        if (item.sheath.empty() || now.size() != 1 || item.stowed.size() != 1 || now == item.stowed)
            continue;
        const Transform held = glm::affineInverse(item_transform(
                                   skeleton, solved, index_named(rig.sockets, item.stowed[0]))) *
                               item_transform(skeleton, solved, index_named(rig.sockets, now[0]));
        const double pulled = -held[3].y;
        if (held[1].y > 0.99 && std::abs(held[3].x) + std::abs(held[3].z) < 2 && pulled > -1 &&
            pulled < 1.5 * item.shows)
            return int(std::ceil(1.25 * pulled));  // The scabbard may be drawn back as well.
    }
    return std::nullopt;
}

std::vector<PlacedPart> place_parts(const Skeleton& skeleton, const WornParts& worn,
                                    SolvedPose& solved) {
    for (const Cloak& cloak : worn.cloaks) {
        const double degrees = solved.drape * cloak_degrees(skeleton, cloak, solved);
        solved.turns[cloak.joint] *= axis_rotation(0, -degrees);
        carry_joints(skeleton, solved);
    }
    std::vector<PlacedPart> parts;
    parts.reserve(worn.on_joints.size() + worn.held.size());
    for (const auto& [part, to_rest] : worn.on_joints) {
        parts.push_back({part, solved.joints[part->joint.value_or(0)] * to_rest});
    }
    for (const HeldItem& carried : worn.held) {
        const Transform to_scene = held_transform(skeleton, worn, solved, carried);
        for (const auto& [part, to_socket] : carried.parts)
            parts.push_back({part, to_scene * to_socket});
    }
    return parts;
}

}  // namespace voxrender
