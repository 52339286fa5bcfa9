// The bones of a glTF file, and its animations.
#include <glm/gtc/matrix_inverse.hpp>

#include <array>

#include "export/document.h"
#include "export/values.h"

namespace voxrender {
namespace {

// In the order of Channel.
constexpr std::array channel_paths = {"translation", "rotation", "scale"};

// By channel. Only a rotation uses all four numbers.
using BoneValues = std::array<glm::vec4, 3>;

int channel_width(int channel) {
    return channel == static_cast<int>(Channel::rotation) ? 4 : 3;
}

bool same_value(glm::vec4 one, glm::vec4 other) {
    return glm::length(one - other) < 1e-7F;
}

struct BoneWriter {
    GltfDocument& document;
    const Exported& exported;
    const Armature& armature;
    std::vector<std::vector<BoneValues>> posed;  // By bone and scene.
    // By bone and channel. What moves in one animation is set in all, so none inherits a pose.
    std::vector<std::array<bool, 3>> moves;

    [[nodiscard]] Transform in_file(const Transform& transform) const {
        return document.from_scene * transform * glm::affineInverse(document.from_scene);
    }

    // glTF cannot hide a node, so what is absent shrinks to a speck.
    [[nodiscard]] BoneValues values_of(const Transform& local, bool shown) const {
        const SplitTransform split = split_transform(in_file(local));
        const glm::dquat& turn = split.rotation;
        return {glm::vec4(split.translation, 0), glm::vec4(turn.x, turn.y, turn.z, turn.w),
                glm::vec4(split.scale * (shown ? 1 : least_scale), 0)};
    }

    void add_node(const ArmatureBone& bone) {
        const auto shown = [&](std::size_t scene) {
            return bone.shown.empty() || bone.shown[scene];
        };
        const Transform parent = bone.parent ? armature.bones[*bone.parent].bind : Transform(1.0);
        const BoneValues rest = values_of(glm::affineInverse(parent) * bone.bind, shown(0));
        const BoneValues usual = values_of(Transform(1.0), true);
        Json node = {{"name", document.unique_name(bone.name)}};
        std::vector<BoneValues>& values = posed.emplace_back();
        for (const Transform& local : bone.local)
            values.push_back(values_of(local, shown(values.size())));
        moves.emplace_back();
        for (int channel = 0; channel < 3; ++channel) {
            moves.back()[channel] = std::ranges::any_of(values, [&](const BoneValues& value) {
                return !same_value(value[channel], rest[channel]);
            });
            if (same_value(rest[channel], usual[channel])) continue;
            for (int i = 0; i < channel_width(channel); ++i)
                node[channel_paths[channel]].push_back(rest[channel][i]);
        }
        const std::size_t index = document.add("nodes", std::move(node));
        if (bone.parent) document.json["nodes"][*bone.parent]["children"].push_back(index);
    }

    void add_skin() {
        Json joints;
        std::vector<float> inverses;
        for (const ArmatureBone& bone : armature.bones) {
            joints.push_back(joints.size());
            Transform inverse = glm::affineInverse(in_file(bone.bind));
            inverse[3][3] = 1;
            for (int i = 0; i < 16; ++i) inverses.push_back(inverse[i / 4][i % 4]);
        }
        document.add("skins", {{"name", "skeleton"},
                               {"joints", joints},
                               {"inverseBindMatrices", document.add_accessor(inverses, "MAT4")}});
    }

    [[nodiscard]] std::vector<glm::vec4> track(const Take& take, std::size_t bone,
                                               int channel) const {
        std::vector<glm::vec4> values;
        for (const auto& [seconds, scene] : take.keys) {
            const glm::vec4 value = posed[bone][scene][channel];
            // Some players blend quaternions as plain numbers, and would go the long way round.
            const bool flips = channel_width(channel) == 4 && !values.empty() &&
                               glm::dot(value, values.back()) < 0;
            values.push_back(flips ? -value : value);
        }
        return values;
    }

    // What glTF has no place for.
    [[nodiscard]] Json extras(const Take& take) const {
        Json json = {{"loop", take.clip != nullptr && take.clip->loops}};
        if (take.clip != nullptr) json["fps"] = take.fps;
        Gear gear;
        for (const auto& [seconds, scene] : take.keys) {
            if (exported.scenes[scene].pose->gear == gear) continue;
            gear = exported.scenes[scene].pose->gear;
            json["gear"].push_back(gear_json(gear));
            json["gear"].back()["time"] = seconds;
        }
        return json;
    }

    Json animation(const Take& take) {
        std::vector<float> times;
        for (const auto& [seconds, scene] : take.keys) times.push_back(seconds);
        const std::size_t all_times = document.add_accessor(times, "SCALAR");
        std::optional<std::size_t> first_time;
        Json samplers;
        Json channels;
        for (std::size_t bone = 0; bone < posed.size(); ++bone) {
            for (int channel = 0; channel < 3; ++channel) {
                // The first keeps all of its keys, which gives even a still clip its length.
                if (!moves[bone][channel] && !samplers.empty()) continue;
                std::vector<glm::vec4> values = track(take, bone, channel);
                const auto as_first = [&](glm::vec4 value) { return same_value(value, values[0]); };
                if (!samplers.empty() && std::ranges::all_of(values, as_first)) values.resize(1);
                if (values.size() < times.size() && !first_time)
                    first_time = document.add_accessor(std::vector{0.0F}, "SCALAR");
                const bool steps = (take.clip != nullptr && take.clip->frame_count > 0) ||
                                   (!armature.bones[bone].shown.empty() &&
                                    channel == static_cast<int>(Channel::scale));
                channels.push_back(
                    {{"sampler", samplers.size()},
                     {"target", {{"node", bone}, {"path", channel_paths[channel]}}}});
                samplers.push_back(
                    {{"input", values.size() < times.size() ? *first_time : all_times},
                     {"output", output(values, channel_width(channel))},
                     {"interpolation", steps ? "STEP" : "LINEAR"}});
            }
        }
        return {{"samplers", samplers}, {"channels", channels}, {"extras", extras(take)}};
    }

    // Most tracks of a pose are the same as in many others, and are stored once.
    std::map<std::pair<int, std::vector<float>>, std::size_t> outputs;

    std::size_t output(const std::vector<glm::vec4>& values, int width) {
        std::vector<float> numbers;
        for (const glm::vec4& value : values) {
            for (int i = 0; i < width; ++i) numbers.push_back(value[i]);
        }
        const auto [entry, is_new] = outputs.try_emplace({width, numbers});
        if (is_new) entry->second = document.add_accessor(numbers, width == 4 ? "VEC4" : "VEC3");
        return entry->second;
    }
};

}  // namespace

void add_bones(GltfDocument& document, const Exported& exported, const Armature& armature,
               std::span<const Take> takes) {
    BoneWriter writer{document, exported, armature};
    for (const ArmatureBone& bone : armature.bones) writer.add_node(bone);
    writer.add_skin();
    for (const Take& take : takes) {
        const bool shares_name =
            take.clip == nullptr && std::ranges::count(takes, take.name, &Take::name) > 1;
        Json animation = {{"name", shares_name ? take.name + "_pose" : take.name}};
        animation.update(writer.animation(take));
        document.add("animations", std::move(animation));
    }
}

}  // namespace voxrender
