// Retargeting between humanoids. Each part points where the performer's bone does, the hips travel
// in proportion to the legs, and a foot that is near the floor is planted as the performer's is.
#include <algorithm>

#include "rig/fitting/fit.h"
#include "rig/imported/imported.h"
#include "rig/imported/performer.h"
#include "rig/motion/solve.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

constexpr glm::dvec3 to_right(1, 0, 0);
constexpr glm::dvec3 to_front(0, 1, 0);
constexpr glm::dvec3 to_sky(0, 0, 1);

// The performer at one moment.
struct Performance {
    const Performer& performer;
    const std::vector<Transform>& nodes;

    [[nodiscard]] Transform change(std::size_t node) const {
        return performer.to_scene * nodes[node] * performer.from_rest[node];
    }

    [[nodiscard]] glm::dvec3 at(const CarriedPoint& point) const {
        return transform_point(change(point.node), point.at);
    }

    // From rest, without any scale.
    [[nodiscard]] glm::dmat3 turn(std::optional<std::size_t> node,
                                  const glm::dmat3& otherwise = glm::dmat3(1.0)) const {
        if (!node) return otherwise;
        const glm::dmat3 axes = change(*node);
        return align(to_right, to_front, unit_or(axes[0], to_right), axes[1]);
    }

    [[nodiscard]] double clearance(const PerformerLimb& leg) const {
        double least = std::numeric_limits<double>::max();
        for (const CarriedPoint& point : leg.sole)
            least = std::min(least, at(point).z - point.at.z);
        return least;
    }
};

// One of the character's arms or legs.
struct OwnLimb {
    const Limb* limb = nullptr;
    std::size_t upper = 0;
    std::size_t lower = 0;
    glm::dvec3 upper_line{0.0};
    glm::dvec3 lower_line{0.0};
    bool stiff = false;  // It has no elbow or knee.
};

std::optional<OwnLimb> own_limb(const Skeleton& skeleton, int role) {
    const std::vector<Limb>& limbs = skeleton.rig->limbs;
    const auto limb = std::ranges::find(limbs, roles[role + 1].joint, &Limb::part);
    if (limb == limbs.end()) return std::nullopt;
    const std::size_t lower = index_named(skeleton.joints, limb->part);
    const std::size_t upper = skeleton.joints[lower].parent.value_or(0);
    const glm::dvec3 middle = skeleton.joints[lower].pivot;
    // An arm that holds an axe is as it was modelled while the performer's hangs.
    if (skeleton.rig->fit && contains(skeleton.rig->fit->laden, roles[role].joint))
        return OwnLimb{&*limb, upper, lower, -to_sky, -to_sky, rest_box(skeleton, lower).empty()};
    return OwnLimb{&*limb,
                   upper,
                   lower,
                   middle - skeleton.joints[upper].pivot,
                   transform_point(skeleton.from_rig, limb->end) - middle,
                   rest_box(skeleton, lower).empty()};
}

// From one rest pose to the other, for a bone that lies along these lines in them.
glm::dmat3 rest_swing(glm::dvec3 own, glm::dvec3 performed) {
    const glm::dvec3 from = unit_or(own, -to_sky);
    return swing(from, unit_or(performed, from));
}

struct RoleRetarget {
    const Skeleton& skeleton;
    Performer performer;
    Names gun_sockets;
    std::array<OwnLimb, 2> arms;
    std::array<OwnLimb, 2> legs;
    glm::dvec3 own_hips{0.0};
    glm::dvec3 performer_hips{0.0};
    double scale = 1;  // Voxels for each of the file's units.

    [[nodiscard]] glm::dvec3 hips_at(const Performance& now) const {
        return (now.at(performer.legs[0].start) + now.at(performer.legs[1].start)) / 2.0;
    }

    // A rigid torso spans a curved spine: from the hips to the neck, facing as the chest does.
    [[nodiscard]] glm::dmat3 torso_turn(const Performance& now) const {
        const glm::dmat3 chest = now.turn(performer.chest, now.turn(performer.hips));
        if (!performer.neck) return chest;
        const glm::dvec3 at_rest = chest * unit_or(performer.neck->at - performer_hips, to_sky);
        return swing(at_rest, unit_or(now.at(*performer.neck) - hips_at(now), at_rest)) * chest;
    }

    void turn_limb(const Performance& now, const PerformerLimb& limb, const OwnLimb& own,
                   const glm::dmat3& carrier, Pose& pose) const {
        const glm::dmat3 lower_rest = rest_swing(own.lower_line, limb.end.at - limb.middle.at);
        glm::dmat3 upper =
            now.turn(limb.start.node) * rest_swing(own.upper_line, limb.middle.at - limb.start.at);
        glm::dmat3 lower = now.turn(limb.middle.node) * lower_rest;
        if (own.stiff) {
            const glm::dvec3 line = upper * (own.upper_line + own.lower_line);
            lower = upper = rest_swing(line, now.at(limb.end) - now.at(limb.start)) * upper;
        }
        pose.turn[skeleton.joints[own.upper].name] = glm::transpose(carrier) * upper;
        pose.turn[skeleton.joints[own.lower].name] = glm::transpose(upper) * lower;
        const Socket* socket = find_named(skeleton.rig->sockets, own.limb->name);
        if (!limb.hand || socket == nullptr) return;
        glm::dmat3 wrist = glm::transpose(lower) * now.turn(limb.hand) * lower_rest;
        // A fist holds a blade along the thumb, and a barrel along the fingers.
        if (contains(gun_sockets, socket->name) && !limb.hand_is_socket)
            wrist *= axis_rotation(0, -90);
        pose.hold[socket->name] = {.turn = glm::transpose(socket->turn) * wrist * socket->turn};
    }

    [[nodiscard]] Pose turned_pose(const Performance& now) const {
        const glm::dmat3 hips = now.turn(performer.hips);
        const glm::dmat3 torso = torso_turn(now);
        const glm::dvec3 pivot = skeleton.joints[0].pivot;
        Pose pose{.move = (hips_at(now) - performer_hips) * scale + own_hips - pivot -
                          hips * (own_hips - pivot)};
        pose.turn[root_joint] = hips;
        pose.turn[roles[torso_role].joint] = glm::transpose(hips) * torso;
        pose.turn[roles[head_role].joint] = glm::transpose(torso) * now.turn(performer.head, torso);
        for (int side = 0; side < 2; ++side) {
            if (const auto& arm = performer.arms[side])
                turn_limb(now, *arm, arms[side], torso, pose);
            turn_limb(now, performer.legs[side], legs[side], hips, pose);
        }
        return pose;
    }

    // 1 for a leg that stands, fading to 0 as its foot leaves the floor or the leg lies down.
    [[nodiscard]] double standing(const Performance& now, const PerformerLimb& leg) const {
        const double lifted = std::abs(now.clearance(leg)) / performer_hips.z;
        const double upright = unit_or(now.at(leg.start) - now.at(leg.end), to_sky).z;
        return std::clamp(1.5 - 5 * lifted, 0.0, 1.0) * std::clamp(4 * upright - 1.5, 0.0, 1.0);
    }

    [[nodiscard]] double lowest(const SolvedPose& solved, std::size_t joint) const {
        return moved_box(solved.joints[joint], rest_box(skeleton, joint)).low.z;
    }

    // 0, unless the performer is below that, as a swimmer may be.
    [[nodiscard]] double floor_height(const Performance& now) const {
        return scale * std::min({0.0, hips_at(now).z, now.clearance(performer.legs[0]),
                                 now.clearance(performer.legs[1])});
    }

    // How far the body must rise, or sink, to meet the floor as the performer's does.
    [[nodiscard]] double rise(const Performance& now, const SolvedPose& solved) const {
        const double floor = floor_height(now);
        double least = std::numeric_limits<double>::lowest();
        for (const int role : {torso_role, head_role}) {
            const std::size_t joint = index_named(skeleton.joints, roles[role].joint);
            least = std::max(least, floor - lowest(solved, joint));
        }
        // A foot tilts with its shin, and its toe dips. Bending the knee would tilt it further, so
        // the body rises instead, unless it kneels. A stiff leg also pulls the body down.
        std::optional<double> on_stiff_legs;
        for (int side = 0; side < 2; ++side) {
            const OwnLimb& own = legs[side];
            const double stands = standing(now, performer.legs[side]);
            least = std::max(least, floor - lowest(solved, own.upper));
            if (!own.stiff) {
                const double depth = std::max(0.0, floor - lowest(solved, own.lower));
                const double kneels = std::clamp(2.5 - 3 * solved.joints[own.lower][2].z, 0.0, 1.0);
                if (depth > 0) least = std::max(least, depth * (1 - stands * kneels));
            } else if (stands > 0 && !skeleton.filled[own.upper].empty()) {
                const double gap =
                    now.clearance(performer.legs[side]) * scale - lowest(solved, own.upper);
                on_stiff_legs = std::min(on_stiff_legs.value_or(0), gap * stands);
            }
        }
        return std::max(least, on_stiff_legs.value_or(0));
    }

    // The result has plain turns again, which blend from key to key as they are.
    void plant_feet(const Performance& now, Pose& pose) const {
        const SolvedPose loose = solve_pose(skeleton, pose);
        for (int side = 0; side < 2; ++side) {
            const PerformerLimb& leg = performer.legs[side];
            const OwnLimb& own = legs[side];
            const double stands = standing(now, leg);
            if (own.stiff || stands == 0) continue;
            Reach reach = limb_reach(skeleton, loose, *own.limb);
            glm::dvec3 planted =
                transform_point(loose.joints[own.upper], skeleton.joints[own.upper].pivot) +
                (now.at(leg.end) - now.at(leg.start)) * scale;
            planted.z = std::max(0.0, now.clearance(leg) * scale);
            reach.at = glm::mix(reach.at.value_or(planted), planted, stands);
            pose.reach[own.limb->name] = reach;
        }
        SolvedPose solved = solve_pose(skeleton, pose);
        // Lifting a toe clear of the floor can press a knee into it.
        for (int round = 0; round < 4 && !pose.reach.empty(); ++round) {
            double dip = 0;
            for (const OwnLimb& leg : legs) {
                for (const std::size_t joint : {leg.upper, leg.lower})
                    dip = std::max(dip, floor_height(now) - lowest(solved, joint));
            }
            if (dip < 0.01) break;
            pose.move.z += dip;
            solved = solve_pose(skeleton, pose);
        }
        pose.reach.clear();
        pose.move = solved.move;
        for (const OwnLimb& leg : legs) {
            for (const std::size_t joint : {leg.upper, leg.lower})
                pose.turn[skeleton.joints[joint].name] = solved.turns[joint];
            pose.shift[skeleton.joints[leg.upper].name] = solved.shifts[leg.upper];
        }
    }

    Pose operator()(const std::vector<Transform>& nodes) const {
        const Performance now{performer, nodes};
        Pose pose = turned_pose(now);
        pose.move.z += rise(now, solve_pose(skeleton, pose));
        plant_feet(now, pose);
        return pose;
    }
};

// A gun is an item that lies both ahead of its marker and above it.
Names gun_sockets(const Character& character) {
    Names sockets;
    for (const Piece& piece : character.pieces) {
        const Item* item = find_named(character.skeleton.rig->items, piece.role.item);
        if (item == nullptr || item->points != to_front + to_sky) continue;
        const Names own = piece.socket.empty() ? item->drawn : Names{piece.socket};
        append(sockets, own);
    }
    return sockets;
}

}  // namespace

Retarget retarget_by_role(const Character& character, const GltfFile& file) {
    const Skeleton& skeleton = character.skeleton;
    const std::optional<Performer> performer = find_performer(file);
    const auto has_joint = [&](const Role& role) {
        return find_named(skeleton.joints, role.joint) != nullptr;
    };
    if (!performer || !std::ranges::all_of(roles, has_joint)) return {};
    RoleRetarget retarget{skeleton, *performer, gun_sockets(character)};
    for (int side = 0; side < 2; ++side) {
        const std::optional<OwnLimb> arm = own_limb(skeleton, arm_roles[side]);
        const std::optional<OwnLimb> leg = own_limb(skeleton, leg_roles[side]);
        if (!arm || !leg) return {};
        retarget.arms[side] = *arm;
        retarget.legs[side] = *leg;
        retarget.own_hips += skeleton.joints[leg->upper].pivot / 2.0;
        retarget.performer_hips += performer->legs[side].start.at / 2.0;
    }
    // A character with no legs to speak of still travels.
    const double neck = find_named(skeleton.joints, roles[head_role].joint)->pivot.z;
    retarget.scale = std::max(retarget.own_hips.z, neck / 4) / retarget.performer_hips.z;
    return retarget;
}

}  // namespace voxrender
