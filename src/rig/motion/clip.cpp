// Plays a clip on a skeleton.
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>
#include <cmath>

#include "rig/motion/solve.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

// A moment between two keys. Times that differ only by rounding count as the same.
struct Span {
    const Pose& from;
    const Pose& to;
    double share = 0;
    double elapsed = 0;  // The share before easing.
};

Span span_at(const Clip& clip, double seconds) {
    constexpr double instant = 1e-9;
    const std::vector<ClipKey>& keys = clip.keys;
    const auto next = std::ranges::upper_bound(keys, seconds + instant, {}, &ClipKey::seconds);
    const bool before = next == keys.begin();
    const bool after = next == keys.end();
    const ClipKey& from = before ? keys.back() : *(next - 1);
    const ClipKey& to = after ? keys.front() : *next;
    if (&from == &to || (before && !clip.loops)) return {to.pose, to.pose};
    const double start = from.seconds - (before ? clip.seconds : 0);
    const double end = to.seconds + (after ? clip.seconds : 0);
    if (seconds - start < instant || (after && !clip.loops)) return {from.pose, from.pose};
    const double elapsed = std::min(1.0, (seconds - start) / (end - start));
    return {from.pose, to.pose, eased(to.ease, elapsed), elapsed};
}

// An item stays in the hand for all of the way to and from the place where it is stowed.
const Gear& gear_at(const Span& span) {
    if (span.from.gear.stowed != span.to.gear.stowed) {
        return span.from.gear.stowed ? span.to.gear : span.from.gear;
    }
    return span.share < 0.5 ? span.from.gear : span.to.gear;
}

// A spin ends by completing its turn, not by unwinding.
double spin_at(const Span& span) {
    const double from = span.from.spin_degrees;
    const double to =
        span.to.spin_degrees == 0 ? 360 * std::round(from / 360) : span.to.spin_degrees;
    return from + (to - from) * span.share;
}

SolvedPose solve_unspun(const Skeleton& skeleton, Pose pose) {
    pose.spin_degrees = 0;
    return solve_pose(skeleton, pose);
}

void add_to_joint(Pose& pose, const std::string& joint, glm::dvec3 degrees, glm::dvec3 shift) {
    glm::dmat3& turn = pose.turn.try_emplace(joint, 1.0).first->second;
    turn = turn * euler_rotation(degrees);
    pose.shift.try_emplace(joint, 0.0).first->second += shift;
}

// Lets the hands hold each item just where it is in `solved`, so that it leaves or reaches its
// stowed place without a jump.
void take_in_hand(const Skeleton& skeleton, const Gear& shown, SolvedPose& solved) {
    const Rig& rig = *skeleton.rig;
    const ItemSet* set = find_named(rig.sets, shown.set);
    if (set == nullptr || !solved.gear.stowed || shown.stowed) return;
    for (const std::string& name : set->items) {
        const Item& item = *find_named(rig.items, name);
        const Names& hands = item_sockets(shown, item);
        const Names& places = item_sockets(solved.gear, item);
        for (std::size_t i = 0; i < std::min(hands.size(), places.size()); ++i) {
            const std::size_t hand = index_named(rig.sockets, hands[i]);
            const Transform stowed =
                item_transform(skeleton, solved, index_named(rig.sockets, places[i]));
            solved.holds[hand] *=
                glm::affineInverse(item_transform(skeleton, solved, hand)) * stowed;
        }
    }
}

// Joint by joint, so that hands and blades travel in arcs.
Pose mix_poses(const Skeleton& skeleton, const SolvedPose& from, const SolvedPose& to,
               double share) {
    Pose pose{.move = glm::mix(from.move, to.move, share),
              .sway_degrees = glm::mix(from.sway_degrees, to.sway_degrees, share)};
    for (std::size_t joint = 0; joint < skeleton.joints.size(); ++joint) {
        const std::string& name = skeleton.joints[joint].name;
        pose.turn.emplace(name, slerp(from.turns[joint], to.turns[joint], share));
    }
    for (std::size_t socket = 0; socket < from.holds.size(); ++socket) {
        const auto slide = [&](const SolvedPose& solved) {
            return glm::dvec3(solved.holds[socket][3]) * glm::dmat3(solved.holds[socket]);
        };
        pose.hold[skeleton.rig->sockets[socket].name] = {
            .turn = slerp(from.holds[socket], to.holds[socket], share),
            .slide = glm::mix(slide(from), slide(to), share)};
    }
    return pose;
}

// Planted feet stay planted, or are lifted to their new place; a grip of both keys holds between.
Pose pose_between(const Skeleton& skeleton, const Span& span) {
    constexpr double lift_per_voxel = 0.25;
    constexpr double highest_lift = 2.5;
    const Rig& rig = *skeleton.rig;
    SolvedPose from = solve_unspun(skeleton, span.from);
    SolvedPose to = solve_unspun(skeleton, span.to);
    for (SolvedPose* key : {&from, &to}) take_in_hand(skeleton, gear_at(span), *key);
    Pose pose = mix_poses(skeleton, from, to, span.share);
    // As written: a solved pose's shifts include what planting its feet took.
    for (const auto& [joint, shift] : span.from.shift) pose.shift[joint] = shift * (1 - span.share);
    for (const auto& [joint, shift] : span.to.shift)
        add_to_joint(pose, joint, {0, 0, 0}, shift * span.share);
    const SolvedPose loose = solve_pose(skeleton, pose);
    pose.ground = span.from.ground && span.to.ground;

    for (const Limb& limb : rig.limbs) {
        Reach reach{.bend = limb_reach(skeleton, loose, limb).bend};
        if (span.from.grip && span.to.grip && contains(rig.grip_hands, limb.name)) {
            pose.reach[limb.name] = reach;
        }
        const bool planted =
            span.from.reach.contains(limb.name) || span.to.reach.contains(limb.name);
        if (limb.foot.empty() || !planted) continue;
        const glm::dvec3 start = limb_reach(skeleton, from, limb).at.value_or(glm::dvec3(0.0));
        const glm::dvec3 end = limb_reach(skeleton, to, limb).at.value_or(start);
        const double lift = std::min(highest_lift, lift_per_voxel * glm::distance(start, end));
        reach.at = glm::mix(start, end, span.share);
        reach.at->z += lift * 4 * span.share * (1 - span.share);
        pose.reach[limb.name] = reach;
    }
    if (span.from.grip && span.to.grip) {
        const Transform item =
            item_transform(skeleton, loose, index_named(rig.sockets, rig.grip_hands[0]));
        pose.grip = {.at = item[3], .point = item[1], .up = glm::dvec3(item[2])};
    }
    pose.gear = gear_at(span);
    pose.spin_degrees = spin_at(span);
    return pose;
}

// A ring has nowhere to be stowed, so it grows from nothing and shrinks away. It is shown
// for the whole span if it is drawn or stowed, and else for the half that is nearer to its key.
void grow_rings(const Rig& rig, const Span& span, SolvedPose& solved) {
    constexpr double smallest = 0.01;  // A transform must have an inverse.
    const bool arrives = &gear_at(span) == &span.to.gear;
    const Gear& other = arrives ? span.from.gear : span.to.gear;
    double size = arrives ? span.elapsed : 1 - span.elapsed;
    if (other.stowed == solved.gear.stowed) size = std::abs(2 * span.share - 1);
    for (const Item& item : rig.items) {
        if (!item.ring) continue;
        for (const std::string& socket : item_sockets(solved.gear, item)) {
            if (contains(item_sockets(other, item), socket)) continue;
            solved.holds[index_named(rig.sockets, socket)] *=
                Transform(glm::dmat3(std::max(size, smallest)));
        }
    }
}

void add_wave(const Wave& wave, double progress, Pose& pose) {
    const double cycle = progress * wave.cycles - wave.phase;
    const double sine = sin_degrees(360 * cycle);
    add_to_joint(pose, wave.joint, wave.turn_degrees * sine + wave.roll_degrees * cycle,
                 wave.shift * sine);
    pose.sway_degrees += wave.sway_degrees * sine;
}

void add_step(const Skeleton& skeleton, const Step& step, double progress, Pose& pose) {
    const double cycle = progress - step.phase - std::floor(progress - step.phase);
    const double flown = std::max(0.0, (cycle - step.stance) / (1 - step.stance));
    const double ahead = flown > 0 ? eased(Ease::smooth, flown) - 0.5 : 0.5 - cycle / step.stance;
    const double lift = step.lift * sin_degrees(180 * flown);
    if (step.limb.empty()) {
        const Extent& leg = skeleton.filled[index_named(skeleton.joints, step.joint)];
        const double height = leg.empty() ? 0 : leg.high.z - leg.low.z;
        add_to_joint(pose, step.joint, {step.stride * ahead, 0, 0}, {0, 0, lift * height});
        return;
    }
    const Limb& limb = *find_named(skeleton.rig->limbs, step.limb);
    Reach& reach = pose.reach[step.limb];
    reach.at = reach.at.value_or(transform_point(skeleton.from_rig, limb.end)) +
               glm::dvec3(0, step.stride * ahead, lift);
}

void add_tracks(const Skeleton& skeleton, const Clip& clip, double seconds, SolvedPose& solved) {
    const glm::dmat3 axes(skeleton.from_rig);
    const std::vector<Transform> moves = play_tracks(clip, skeleton.joints.size() - 1, seconds);
    for (std::size_t joint = 0; joint < moves.size(); ++joint) {
        solved.turns[joint + 1] *= axes * glm::dmat3(moves[joint]) * glm::transpose(axes);
        solved.shifts[joint + 1] += axes * glm::dvec3(moves[joint][3]);
    }
    carry_joints(skeleton, solved);
}

}  // namespace

SolvedPose solve_clip(const Skeleton& skeleton, const Clip& clip, double seconds) {
    const Span span = span_at(clip, seconds);
    Pose pose = span.share == 0 ? span.from : pose_between(skeleton, span);
    for (const Wave& wave : clip.waves) add_wave(wave, seconds / clip.seconds, pose);
    for (const Step& step : clip.steps) add_step(skeleton, step, seconds / clip.seconds, pose);
    SolvedPose solved = solve_pose(skeleton, pose);
    if (span.share != 0) grow_rings(*skeleton.rig, span, solved);
    if (!clip.tracks.empty()) add_tracks(skeleton, clip, seconds, solved);
    solved.drape =
        glm::mix(drape_of(span.from, *skeleton.rig), drape_of(span.to, *skeleton.rig), span.share);
    return solved;
}

}  // namespace voxrender
