// Reads clips from TOML.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "rig/motion/pose_table.h"

namespace voxrender {
namespace {

constexpr double max_seconds = 3600;
constexpr std::size_t max_keys = 50'000;  // In a file, counting a key once for each clip it is in.
constexpr std::size_t max_waves = 256;

// {name} stands for the clip's name, and {set} for that name up to its first slash.
std::string fill_in(std::string pattern, const std::string& clip) {
    using Field = std::pair<std::string_view, std::string>;
    for (const auto& [field, text] :
         {Field{"{name}", clip}, Field{"{set}", clip.substr(0, clip.find('/'))}}) {
        const std::size_t at = pattern.find(field);
        if (at != std::string::npos) pattern.replace(at, field.size(), text);
    }
    return pattern;
}

Wave read_wave(const TomlValue& table, const Rig& rig, AngleUnit unit) {
    table.allow_keys({"joint", "turn", "roll", "shift", "sway", "cycles", "phase"});
    Wave wave;
    if (const auto* at = table.find("joint")) wave.joint = known_joint(*at, at->text(), rig);
    if (const auto* turn = table.find("turn")) wave.turn_degrees = toml_angles(*turn, unit);
    if (const auto* roll = table.find("roll")) wave.roll_degrees = toml_angles(*roll, unit);
    if (const auto* shift = table.find("shift")) wave.shift = toml_point(*shift);
    if (const auto* sway = table.find("sway")) wave.sway_degrees = toml_angle(*sway, unit);
    if (const auto* cycles = table.find("cycles")) wave.cycles = cycles->number(0, 1000);
    if (const auto* phase = table.find("phase")) wave.phase = phase->number(-1, 1);
    return wave;
}

Step read_step(const TomlValue& table, const Rig& rig, AngleUnit unit) {
    table.allow_keys({"limb", "joint", "stride", "lift", "stance", "phase"});
    const TomlValue* limb = table.find("limb");
    if ((limb == nullptr) == (table.find("joint") == nullptr)) {
        throw table.error("a step takes either \"limb\" or \"joint\"");
    }
    Step step;
    if (limb != nullptr) {
        step.limb = known_name(*limb, "limb", names_of(rig.limbs));
        step.stride = table.at("stride").number(-max_coordinate, max_coordinate);
    } else {
        step.joint = known_joint(table.at("joint"), table.at("joint").text(), rig);
        step.stride = toml_angle(table.at("stride"), unit);
    }
    if (const auto* lift = table.find("lift")) step.lift = lift->number(0, 1000);
    if (const auto* stance = table.find("stance")) step.stance = stance->number(0.05, 0.95);
    if (const auto* phase = table.find("phase")) step.phase = phase->number(-1, 1);
    return step;
}

std::vector<ClipKey> read_keys(const TomlValue& clip, const Rig& rig, AngleUnit unit,
                               const PoseFinder& find) {
    std::vector<ClipKey> keys;
    for (const TomlValue& table : clip.items("key")) {
        table.allow_keys({"time", "pose", "ease"});
        ClipKey key;
        const TomlValue* time = keys.empty() ? table.find("time") : &table.at("time");
        if (time != nullptr) key.seconds = time->number(0, max_seconds);
        if (!keys.empty() && key.seconds <= keys.back().seconds) {
            throw table.error(fmt::format("keys go in order of time, but {} follows {}",
                                          key.seconds, keys.back().seconds));
        }
        const TomlValue& pose = table.at("pose");
        key.pose =
            pose.kind == TomlValue::Kind::table ? read_pose(pose, rig, unit, find) : find(pose);
        if (const auto* ease = table.find("ease")) {
            key.ease = Ease(ease->choice("ease", {"smooth", "linear", "in", "out", "jump"}));
        }
        keys.push_back(std::move(key));
    }
    if (keys.empty()) keys.emplace_back();
    // The weapons do not vanish for a key that names no set.
    const auto armed =
        std::ranges::find_if(keys, [](auto& key) { return !key.pose.gear.set.empty(); });
    for (ClipKey& key : keys) {
        if (armed != keys.end() && key.pose.gear.set.empty())
            key.pose.gear.set = armed->pose.gear.set;
    }
    return keys;
}

Clip read_clip(const TomlValue& table, const Rig& rig, AngleUnit unit, const PoseFinder& find) {
    Clip clip{.keys = read_keys(table, rig, unit, find)};
    clip.seconds = clip.keys.back().seconds;
    if (clip.seconds == 0 || table.find("seconds") != nullptr) {
        clip.seconds = table.at("seconds").number(std::max(clip.seconds, 0.001), max_seconds);
    }
    if (const auto* loop = table.find("loop")) clip.loops = loop->flag();
    if (const auto* fps = table.find("fps")) clip.fps = fps->number(0.1, 1000);
    limit_count(table.items("wave"), max_waves, "waves in a clip");
    limit_count(table.items("step"), max_waves, "steps in a clip");
    for (const auto& wave : table.items("wave")) clip.waves.push_back(read_wave(wave, rig, unit));
    for (const auto& step : table.items("step")) clip.steps.push_back(read_step(step, rig, unit));
    return clip;
}

}  // namespace

std::vector<Clip> read_clips(const TomlValue& file, const Rig& rig, const std::vector<Pose>& poses,
                             MissingPose missing) {
    const AngleUnit unit = read_table_header(file);
    std::vector<Clip> clips;
    std::set<std::string> names;
    std::size_t keys = 0;
    std::size_t turns = 0;
    for (const TomlValue& table : file.items("clip")) {
        table.allow_keys({"name", "seconds", "loop", "fps", "key", "wave", "step"});
        for (const std::string& name : table.at("name").texts()) {
            if (name.empty()) throw table.at("name").error("a clip's name cannot be empty");
            if (!names.insert(name).second) {
                throw table.at("name").error("clip " + quote(name) + " is already defined");
            }
            keys += 1 + table.items("key").size() + table.items("wave").size() +
                    table.items("step").size();
            if (keys > max_keys) {
                throw table.error(fmt::format("too many keys: the limit is {} a file", max_keys));
            }
            bool complete = true;
            Clip clip = read_clip(table, rig, unit, [&](const TomlValue& value) {
                const std::string wanted = fill_in(value.text(), name);
                if (const Pose* pose = find_named(poses, wanted)) {
                    count_turns(*pose, value, turns);
                    return *pose;
                }
                if (wanted == rest_pose_name) return Pose{rest_pose_name};
                if (missing == MissingPose::is_error) {
                    throw value.error(unknown_name("pose", wanted, names_of(poses)));
                }
                complete = false;
                return Pose();
            });
            for (const ClipKey& key : clip.keys) count_turns(key.pose, table, turns);
            clip.name = name;
            if (complete) clips.push_back(std::move(clip));
        }
    }
    return clips;
}

}  // namespace voxrender
