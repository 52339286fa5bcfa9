// Motions: their tracks and keys, and the clips that play them.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/ashfox/skeleton.h"
#include "model/joints.h"

namespace voxrender::ashfox {
namespace {

constexpr int max_fps = 240;
constexpr int max_frames = 300;
constexpr double key_snap_seconds = 1e-6;
constexpr Range scale_range = {1e-4, 1e3};
constexpr double max_nested_scale = 1e8;

Track read_track(const Scope& scope, const Statement& block, const Motion& motion) {
    Track track{look_up(motion.rig->joint_numbers, block.names[0], "joint"),
                block.names[1].text == "scale"};
    if (!motion.rig->joints[track.joint].channels[track.scales ? 1 : 0]) {
        fail(block.names[1], fmt::format("joint {} does not list {} among its channels",
                                         shown(block.names[0]), block.names[1].text));
    }
    if (block.children.empty()) fail(block.start, title_of(block) + " needs at least one key");
    for (const Statement& line : block.children) {
        Key key{numbers(scope, line.values[0], {Unit::second}, {0, motion.seconds}).x,
                track.scales ? numbers(scope, line.values[1], {Unit::ratio, 3}, scale_range)
                             : numbers(scope, line.values[1], {Unit::degree, 3}),
                Easing(choice(line.names[0], "easing", "linear step catmullrom"))};
        if (!track.keys.empty() && key.seconds <= track.keys.back().seconds) {
            fail(start_of(line.values[0].value),
                 fmt::format("key times must rise: {}s follows {}s", key.seconds,
                             track.keys.back().seconds));
        }
        if (track.keys.empty() && key.seconds > 0) {
            track.keys.push_back({0, glm::dvec3(track.scales ? 1 : 0), key.easing});
        }
        track.keys.push_back(key);
    }
    return track;
}

glm::dvec3 value_at(const std::vector<Key>& keys, double seconds) {
    const auto next = std::ranges::upper_bound(keys, seconds + key_snap_seconds, {}, &Key::seconds);
    const Key& key = *(next - 1);
    if (next == keys.end() || key.easing == Easing::step ||
        seconds - key.seconds <= key_snap_seconds) {
        return key.value;
    }
    const double f = (seconds - key.seconds) / (next->seconds - key.seconds);
    const glm::dvec3 from = key.value;
    const glm::dvec3 to = next->value;
    if (key.easing == Easing::linear) return from + f * (to - from);
    const glm::dvec3 before = next - 1 == keys.begin() ? from : (next - 2)->value;
    const glm::dvec3 after = next + 1 == keys.end() ? to : (next + 1)->value;
    return from + f * (to - before) / 2.0 +
           f * f * (2.0 * before - 5.0 * from + 4.0 * to - after) / 2.0 +
           f * f * f * (3.0 * from - before - 3.0 * to + after) / 2.0;
}

// Keys are written in the rig's frame for a joint, and played in the skeleton's.
std::vector<Track> in_bind_frames(std::vector<Track> tracks, const Skeleton& skeleton) {
    for (Track& track : tracks) {
        const glm::dmat3 remap =
            glm::transpose(skeleton.frames[track.joint]) * skeleton.rig->joints[track.joint].frame;
        for (Key& key : track.keys) {
            key.value = track.scales ? glm::abs(remap * key.value) : remap * key.value;
        }
    }
    return tracks;
}

void require_bounded_scales(const Motion& motion) {
    std::vector<double> growth(motion.rig->joints.size(), 1);
    for (const Track& track : motion.tracks) {
        if (!track.scales) continue;
        for (const Key& key : track.keys) {
            const glm::dvec3 most = glm::max(key.value, 1.0 / key.value);
            growth[track.joint] = std::max({growth[track.joint], most.x, most.y, most.z});
        }
    }
    for (std::size_t i = 0; i < growth.size(); ++i) {
        const RigJoint& joint = motion.rig->joints[i];
        if (joint.parent) growth[i] *= growth[*joint.parent];
        if (growth[i] <= max_nested_scale) continue;
        fail(motion.declaration->start,
             fmt::format("with its parents', joint {} is scaled too much: the limit is {} times",
                         quote(joint.name), max_nested_scale));
    }
}

}  // namespace

Motion read_motion(const Scope& scope, const Statement& declaration, const Rigs& rigs) {
    const Property& duration = property(declaration, "duration");
    Motion motion{
        &declaration,
        &rigs.at(resolve(*scope.module, declaration.values[0].value, "rig contract").statement),
        numbers(scope, duration, {Unit::second}, {key_snap_seconds, max_frames}).x,
        whole_number(scope, property(declaration, "fps"), Unit::plain, {1, max_fps}),
        choice(property(declaration, "loop"), "loop once hold_on_last_frame") == 0};
    if (motion.seconds * motion.fps > max_frames + key_snap_seconds) {
        fail(start_of(duration.value),
             fmt::format("{}s at {} fps is too long: the limit is {} frames", motion.seconds,
                         motion.fps, max_frames));
    }
    const Property& relative = property(declaration, "rest-relative");
    if (!truth_or(scope, declaration, "rest-relative", true)) {
        fail(relative.name, "\"rest-relative = false\" is not supported; accepted: true");
    }
    if (declaration.children.empty())
        fail(declaration.start, title_of(declaration) + " needs at least one track");
    std::set<std::pair<std::size_t, bool>> channels;
    for (const Statement& block : declaration.children) {
        const Track& track = motion.tracks.emplace_back(read_track(scope, block, motion));
        if (!channels.emplace(track.joint, track.scales).second) {
            fail(block.start, fmt::format("the {} of {} already has a track", block.names[1].text,
                                          shown(block.names[0])));
        }
    }
    spend(*scope.evaluation, declaration.start, 16 * motion.rig->joints.size());
    require_bounded_scales(motion);
    return motion;
}

ModelClip model_clip(const Motion& motion, const Skeleton& skeleton) {
    std::vector<glm::dmat3> to_model;  // Of each track's joint, at rest.
    to_model.reserve(motion.tracks.size());
    for (const Track& track : motion.tracks) {
        to_model.push_back(from_y_up() * glm::dmat3(skeleton.nodes[track.joint].to_world));
    }
    ModelClip clip{std::string(motion.declaration->names[0].text), motion.seconds,
                   double(motion.fps), motion.loops};
    clip.joints_at = [tracks = in_bind_frames(motion.tracks, skeleton),
                      to_model = std::move(to_model), count = skeleton.nodes.size(),
                      length = motion.seconds, loops = motion.loops](double seconds) {
        seconds = std::clamp(loops ? seconds - length * std::floor(seconds / length) : seconds, 0.0,
                             length);
        std::vector<glm::dmat3> joints(count, glm::dmat3(1.0));
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            const glm::dvec3 value = value_at(tracks[i].keys, seconds);
            glm::dmat3 change = tracks[i].scales ? glm::dmat3(1.0) : ashfox_rotation(value);
            // A spline can overshoot a small scale, and a scale of zero has no inverse.
            for (int axis = 0; tracks[i].scales && axis < 3; ++axis) {
                change[axis][axis] = std::max(value[axis], scale_range.least);
            }
            change = to_model[i] * change * glm::transpose(to_model[i]);
            glm::dmat3& joint = joints[tracks[i].joint];
            joint = tracks[i].scales ? joint * change : change * joint;
        }
        return joints;
    };
    return clip;
}

}  // namespace voxrender::ashfox
