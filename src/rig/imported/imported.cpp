#include "rig/imported/imported.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/json.h"
#include "core/parallel.h"
#include "core/text.h"
#include "rig/values.h"

namespace voxrender {
namespace {

constexpr double max_imported_keys = 100'000;
constexpr double max_imported_work = 100'000'000;  // Keys times nodes and tracks.

// The moments at which an animation is sampled: its own keys, and enough between them.
struct Moments {
    double start = 0;
    std::vector<double> seconds;  // From `start`.
};

// Times are stored as floats. Even ones are made exact, so that frames fall on them.
void even_out(std::vector<double>& seconds) {
    const double length = std::round(seconds.back() * 1e6) / 1e6;
    const std::size_t steps = seconds.size() - 1;
    for (std::size_t i = 1; i <= steps; ++i) {
        const double even = length * i / steps;
        if (std::abs(seconds[i] - even) < 1e-4) seconds[i] = even;
    }
}

constexpr double closest_keys = 1.0 / 250;  // In seconds.

bool is_still(const GltfAnimation& animation) {
    return std::ranges::all_of(animation.tracks, [](const GltfTrack& track) {
        return track.seconds.back() - track.seconds.front() < closest_keys;
    });
}

Moments key_moments(const GltfAnimation& animation) {
    std::vector<double> all;
    for (const GltfTrack& track : animation.tracks) append(all, track.seconds);
    std::ranges::sort(all);
    Moments moments{all.empty() ? 0 : all.front(), {0}};
    for (const double time : all) {
        if (time - moments.start - moments.seconds.back() >= closest_keys)
            moments.seconds.push_back(time - moments.start);
    }
    even_out(moments.seconds);
    return moments;
}

constexpr double least_keys_a_second = 20;

// A step has a key just before it too.
std::vector<double> filled_in(const GltfAnimation& animation, const Moments& moments) {
    std::set<double> leaps;
    for (const GltfTrack& track : animation.tracks) {
        for (std::size_t i = 1; track.blend == GltfBlend::step && i < track.seconds.size(); ++i) {
            if (track.values[i] != track.values[i - 1])
                leaps.insert(track.seconds[i] - moments.start);
        }
    }
    const std::vector<double>& seconds = moments.seconds;
    std::vector<double> filled = {0};
    for (std::size_t i = 1; i < seconds.size(); ++i) {
        const int steps =
            std::max(1.0, std::round((seconds[i] - seconds[i - 1]) * least_keys_a_second));
        for (int step = 1; step < steps; ++step)
            filled.push_back(std::lerp(seconds[i - 1], seconds[i], double(step) / steps));
        const auto leap = leaps.lower_bound(seconds[i] - closest_keys);
        if (leap != leaps.end() && *leap < seconds[i] + closest_keys)
            filled.push_back(seconds[i] - closest_keys / 8);
        filled.push_back(seconds[i]);
    }
    return filled;
}

bool ends_as_it_starts(const GltfFile& file, const GltfAnimation& animation,
                       const Moments& moments) {
    const auto first = place_nodes(file, animation.tracks, moments.start);
    const auto last = place_nodes(file, animation.tracks, moments.start + moments.seconds.back());
    return std::ranges::equal(first, last, [](const Transform& one, const Transform& other) {
        double change = 0;
        for (int i = 0; i < 4; ++i) change += glm::distance(one[i], other[i]);
        return change < 1e-3 * (glm::length(one[0]) + glm::length(glm::dvec3(one[3])));
    });
}

// What export wrote in an animation's extras. Other programs keep their own things there, so what
// does not fit is passed over.
Json extra(const Json& object, const char* key) {
    return object.is_object() ? object.value(key, Json()) : Json();
}

Gear stored_gear(const Json& json, const Rig& rig) {
    Gear gear{.stowed = extra(json, "weapons") == "stowed"};
    for (const ItemSet& set : rig.sets) {
        if (extra(json, "set") == set.name) gear.set = set.name;
    }
    for (const Item& item : rig.items) {
        const Json sockets = extra(extra(json, "place"), item.name.c_str());
        if (!sockets.is_array()) continue;
        Names& place = gear.place[item.name];
        for (const Socket& socket : rig.sockets) {
            if (std::count(sockets.begin(), sockets.end(), socket.name) > 0)
                place.push_back(socket.name);
        }
    }
    return gear;
}

// By the time from which each is carried.
std::map<double, Gear> gear_changes(const std::string& name, const Json& extras, const Rig& rig) {
    std::map<double, Gear> changes = {{-1, Gear()}};
    const std::string prefix = name.substr(0, name.find('/'));
    if (prefix != name && find_named(rig.sets, prefix) != nullptr) changes[-1].set = prefix;
    for (const Json& change : extra(extras, "gear")) {
        const Json time = extra(change, "time");
        if (time.is_number()) changes[time.get<double>() - 1e-4] = stored_gear(change, rig);
    }
    return changes;
}

bool is_finite(const Pose& pose) {
    glm::dvec3 sum = pose.move;
    for (const auto& [joint, turn] : pose.turn) sum += turn[0] + turn[1] + turn[2];
    for (const auto& [joint, shift] : pose.shift) sum += shift;
    for (const auto& [socket, hold] : pose.hold) sum += hold.turn * glm::dvec3(1.0) + hold.slide;
    return std::isfinite(sum.x + sum.y + sum.z);
}

Clip import_clip(const GltfFile& file, const GltfAnimation& animation, const Moments& moments,
                 const Retarget& retarget, const Rig& rig) {
    const Json extras = Json::parse(animation.extras, nullptr, false);
    Clip clip{.name = animation.name, .seconds = moments.seconds.back(), .keys = {}};
    if (extra(extras, "fps").is_number())
        clip.fps = std::clamp(extra(extras, "fps").get<double>(), 0.1, 240.0);
    const std::string name = lower_case(clip.name);
    clip.loops = extra(extras, "loop").is_boolean()
                     ? extra(extras, "loop").get<bool>()
                     : name.ends_with("loop") || name.ends_with("cycle") ||
                           ends_as_it_starts(file, animation, moments);
    const std::map<double, Gear> gear = gear_changes(clip.name, extras, rig);
    for (const double seconds : filled_in(animation, moments)) {
        // Past the rounding of a float, so that a step has been taken.
        constexpr double nudge = 1 + 2e-7;
        Pose pose =
            retarget(place_nodes(file, animation.tracks, (moments.start + seconds) * nudge));
        if (!is_finite(pose)) {
            throw Error(file.files[0], "animation " + quote(clip.name) +
                                           " scales its bones so far that it has no pose");
        }
        pose.name = clip.name;
        pose.gear = std::prev(gear.upper_bound(seconds))->second;
        clip.keys.push_back({seconds, std::move(pose), Ease::linear});
    }
    if (clip.seconds == 0) clip.seconds = 1 / clip.fps;
    return clip;
}

Retarget choose_retarget(const Character& character, const GltfFile& file) {
    const Skeleton& skeleton = character.skeleton;
    if (skeleton.joints.empty()) return [](const auto&) { return Pose(); };  // Only to list them.
    if (Retarget same = retarget_by_name(skeleton, file, true)) return same;
    if (Retarget humanoid = retarget_by_role(character, file)) return humanoid;
    if (Retarget namesakes = retarget_by_name(skeleton, file, false)) return namesakes;
    constexpr std::size_t most_listed = 12;
    Names bones;
    for (const GltfNode& node : file.nodes) {
        if (node.is_bone && bones.size() < most_listed) bones.push_back(quote(node.name));
    }
    throw Error(file.files[0],
                "its bones cannot move this character: both must be humanoids, with bones such as "
                "LeftUpLeg and upper_arm.R, or the bones must bear the names of the joints\n  its "
                "first bones are: " +
                    join(bones));
}

}  // namespace

std::optional<std::size_t> find_bone(const GltfFile& file, const std::string& name) {
    const auto found = std::ranges::find_if(
        file.nodes, [&](const GltfNode& node) { return node.is_bone && node.name == name; });
    if (found == file.nodes.end()) return std::nullopt;
    return found - file.nodes.begin();
}

std::shared_ptr<const GltfFile> cached_gltf(const Path& path, AssetCache& cache) {
    return cache.get<GltfFile>("gltf " + path.string(), [&] { return read_gltf(path); });
}

void add_imported_moves(const Character& character, const Path& path, const Names& wanted,
                        AssetCache& cache, Moves& moves) {
    const auto file = cached_gltf(path, cache);
    std::vector<Moments> moments;
    double keys = 0;
    double work = 0;
    for (const GltfAnimation& animation : file->animations) {
        const auto matches = [&](auto& glob) { return glob_matches(glob, animation.name); };
        moments.emplace_back();
        if (!is_still(animation) && std::ranges::none_of(wanted, matches)) continue;
        const std::vector<double>& seconds = (moments.back() = key_moments(animation)).seconds;
        const double own = std::max<double>(seconds.size(), seconds.back() * least_keys_a_second);
        keys += own;
        work += own * (file->nodes.size() + animation.tracks.size());
    }
    if (keys > max_imported_keys || work > max_imported_work) {
        throw Error(path, fmt::format("its animations are too long: the limit is {} keys, and {} "
                                      "keys times nodes and tracks; ask for fewer, or shorten them",
                                      max_imported_keys, max_imported_work));
    }
    const Retarget retarget = choose_retarget(character, *file);
    append(moves.tables, file->files);
    std::vector<Clip> clips(moments.size());
    for_each_index(clips.size(), [&](std::size_t i) {
        const GltfAnimation& animation = file->animations[i];
        clips[i] = moments[i].seconds.empty() ? Clip{.name = animation.name, .keys = {}}
                                              : import_clip(*file, animation, moments[i], retarget,
                                                            *character.skeleton.rig);
    });
    for (Clip& clip : clips) {
        if (clip.keys.size() == 1) put_named(moves.poses, clip.keys[0].pose);
        put_named(moves.clips, std::move(clip));
    }
}

}  // namespace voxrender
