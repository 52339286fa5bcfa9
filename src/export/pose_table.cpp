// Solved poses as plain quaternions and offsets, which take no solver to play.
#include <fmt/core.h>

#include "core/text.h"
#include "export/export.h"
#include "export/values.h"

namespace voxrender {
namespace {

constexpr const char* solved_heading =
    "# Written by voxrender export model. A turn is a quaternion (x, y, z, w).\n";

// Without the noise of the last digits, and without -0.
double tidy(double number) {
    return std::round(number * 1e9) / 1e9 + 0.0;
}

Json point_json(glm::dvec3 point) {
    return {tidy(point.x), tidy(point.y), tidy(point.z)};
}

Json turn_json(const glm::dquat& turn) {
    return {tidy(turn.x), tidy(turn.y), tidy(turn.z), tidy(turn.w)};
}

Json plain_pose(const Exported& exported, const PosedScene& posed) {
    const Skeleton& skeleton = exported.character.skeleton;
    const SolvedPose& solved = *posed.pose;
    const Json no_turn = turn_json({1, 0, 0, 0});
    const Json no_shift = point_json({0, 0, 0});
    Json json = gear_json(solved.gear);
    for (std::size_t index = 0; index < skeleton.joints.size(); ++index) {
        const Joint& joint = skeleton.joints[index];
        // The root takes in the move and the spin.
        const SplitTransform own =
            split_transform(joint.parent ? Transform(solved.turns[index]) : solved.joints[index]);
        const glm::dvec3 shift =
            joint.parent ? solved.shifts[index]
                         : transform_point(solved.joints[index], joint.pivot) - joint.pivot;
        if (glm::distance(own.scale, glm::dvec3(1)) > 1e-6) {
            warn(exported.loader.reporter, exported.character.name,
                 quote(posed.name) + " scales a joint, which only a .glb or .gltf file can hold");
        }
        if (joint.name.empty()) continue;
        const RigPart* part = find_named(skeleton.rig->parts, joint.name);
        const bool held_still = part != nullptr && part->drapes && solved.drape == 0;
        const std::string name = shown_name(*skeleton.rig, joint.name);
        if (held_still || turn_json(own.rotation) != no_turn)
            json["turn"][name] = turn_json(own.rotation);
        if (point_json(shift) != no_shift) json["shift"][name] = point_json(shift);
    }
    for (std::size_t socket = 0; socket < solved.holds.size(); ++socket) {
        const SplitTransform hold = split_transform(solved.holds[socket]);
        const Json slide = point_json(hold.translation * hold.rotation);
        const std::string& name = skeleton.rig->sockets[socket].name;
        if (turn_json(hold.rotation) != no_turn)
            json["hold"][name]["turn"] = turn_json(hold.rotation);
        if (slide != no_shift) json["hold"][name]["slide"] = slide;
    }
    return json;
}

// A pose table, with the keys that docs/poses.md gives it.
Json plain_table(const Exported& exported) {
    Json table = Json::object();
    for (const Take& take : exported.takes) {
        Json json = {{"name", take.name}};
        if (take.clip == nullptr) {
            json.update(plain_pose(exported, exported.scenes[take.keys[0].second]));
            table["pose"].push_back(std::move(json));
            continue;
        }
        if (take.clip->frame_count > 0) {
            throw Error(exported.character.name,
                        "clip " + quote(take.name) +
                            " swaps whole objects, which only a .glb or .gltf file can hold");
        }
        json.update({{"seconds", take.seconds}, {"loop", take.clip->loops}, {"fps", take.fps}});
        for (const auto& [seconds, scene] : take.keys) {
            if (take.clip->loops && json.contains("key") && scene == take.keys[0].second) break;
            json["key"].push_back({{"time", std::min(seconds, take.seconds)},
                                   {"ease", "linear"},
                                   {"pose", plain_pose(exported, exported.scenes[scene])}});
        }
        table["clip"].push_back(std::move(json));
    }
    return table;
}

// JSON's texts and numbers are TOML's too.
std::string toml_key(const std::string& key) {
    constexpr const char* bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    return !key.empty() && key.find_first_not_of(bare) == std::string::npos ? key : json_text(key);
}

// Nested tables become dotted keys, and the keys of a clip become tables of their own.
std::string toml_lines(const Json& table, const std::string& prefix) {
    std::string text;
    for (const auto& entry : table.items()) {
        const Json& value = entry.value();
        const std::string key = prefix + toml_key(entry.key());
        if (value.is_object() && !value.empty()) {
            text += toml_lines(value, key + ".");
        } else if (value.is_array() && !value.empty() && value[0].is_object()) {
            const std::string header = "\n[[" + (key == "key" ? "clip.key" : key) + "]]\n";
            for (const Json& item : value) text += header + toml_lines(item, "");
        } else {
            text += fmt::format("{} = {}\n", key, json_text(value));
        }
    }
    return text;
}

}  // namespace

bool is_exported(std::string_view bytes) {
    // Each of these begins a file of ours, whatever its indent.
    constexpr std::size_t glb_header = 20;
    if (bytes.empty() || bytes.starts_with(solved_heading)) return true;
    if (bytes.starts_with("glTF") && bytes.size() > glb_header) bytes.remove_prefix(glb_header);
    std::string start(bytes.substr(0, 100));
    std::erase_if(start, [](char letter) { return letter == ' ' || letter == '\n'; });
    return start.starts_with(R"({"asset":{"version":"2.0","generator":"voxrender"})") ||
           bytes.starts_with(R"({"joint":[{"name":)");
}

std::string encode_pose_toml(const Exported& exported) {
    const std::string fitted = exported.character.skeleton.rig->fit ? "fitted = true\n" : "";
    return solved_heading + fitted + toml_lines(plain_table(exported), "");
}

std::string encode_pose_json(const Exported& exported) {
    const Skeleton& skeleton = exported.character.skeleton;
    Json json = {{"joint", Json::array()}, {"socket", Json::array()}};
    for (const Joint& joint : skeleton.joints) {
        json["joint"].push_back({{"name", shown_name(*skeleton.rig, joint.name)},
                                 {"parent", joint.parent ? Json(*joint.parent) : Json()},
                                 {"pivot", point_json(joint.pivot)}});
    }
    for (const Socket& socket : skeleton.rig->sockets) {
        json["socket"].push_back(
            {{"name", socket.name},
             {"parent", index_named(skeleton.joints, socket.part)},
             {"at", point_json(transform_point(skeleton.from_rig, socket.at))},
             {"turn", turn_json(split_transform(Transform(socket.turn)).rotation)}});
    }
    json.update(plain_table(exported));
    return json_text(json) + "\n";
}

}  // namespace voxrender
