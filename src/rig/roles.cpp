#include "rig/roles.h"

#include <map>

#include "core/text.h"
#include "formats/toml.h"

namespace voxrender {
namespace {

constexpr const char* either_leg_bone = "leg";

constexpr std::array<std::array<const char*, 2>, 7> worn_joints = {{{"hair", "cabelo"},
                                                                    {"hat", "chapeu"},
                                                                    {"hood", "capuz"},
                                                                    {"helmet", "elmo"},
                                                                    {"holsters", "coldre"},
                                                                    {"sheath", "bainha"},
                                                                    {"cloak", "manto"}}};

struct BoneWords {
    std::map<std::string, Side> sides;
    std::map<std::string, std::optional<BoneKind>> kinds;  // Empty for a thigh or a shin.
    Names control;
    Names filler;
};

BoneWords read_bone_words() {
    const TomlValue file = built_in_toml("rigs/bones.toml");
    BoneWords words{.control = file.at("control").texts(), .filler = file.at("filler").texts()};
    for (const std::string& word : file.at("left").texts()) words.sides[word] = Side::left;
    for (const std::string& word : file.at("right").texts()) words.sides[word] = Side::right;
    int next = 0;
    for (const TomlValue& bone : file.entries("bone")) {
        std::optional<BoneKind> kind;
        if (bone.name != either_leg_bone) kind = BoneKind(next++);
        for (const std::string& word : bone.texts()) words.kinds[word] = kind;
    }
    return words;
}

// "mixamorig:LUpperArm.001" is mixamorig, l, upper, arm.
Names name_words(const std::string& name) {
    const auto is_upper = [&](std::size_t at) { return name[at] >= 'A' && name[at] <= 'Z'; };
    const auto is_lower = [&](std::size_t at) { return name[at] >= 'a' && name[at] <= 'z'; };
    std::string spaced;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (at > 0 && is_upper(at) && (is_lower(at - 1) || is_lower(at + 1))) spaced += ',';
        spaced += is_upper(at) || is_lower(at) ? name[at] : ',';
    }
    return split_list(lower_case(spaced));
}

struct NamedBone {
    std::optional<BoneKind> kind;
    Side side = Side::middle;
};

// Also "leftarm" and "armr".
std::optional<NamedBone> look_up(const BoneWords& table, const std::string& word, Side side) {
    if (table.kinds.contains(word)) return NamedBone{table.kinds.at(word), side};
    for (const auto& [mark, marked] : table.sides) {
        for (const auto& [bare, kind] : table.kinds) {
            const bool of_limb = kind.value_or(BoneKind::thigh) > BoneKind::head;
            if (of_limb && word.size() == mark.size() + bare.size() &&
                (word == mark + bare || word == bare + mark))
                return NamedBone{kind, marked};
        }
    }
    return std::nullopt;
}

std::optional<NamedBone> read_bone_name(const BoneWords& table, const std::string& name) {
    Side side = Side::middle;
    Names words;
    for (const std::string& word : name_words(name)) {
        if (contains(table.control, word)) return std::nullopt;
        if (table.sides.contains(word)) {
            side = table.sides.at(word);
        } else if (word.size() > 1 && !contains(table.filler, word)) {  // Nor the A of "Head_A".
            words.push_back(word);
        }
    }
    constexpr std::size_t most_words = 3;
    for (std::size_t count = std::min(most_words, words.size()); count > 0; --count) {
        auto bone = look_up(table, join({words.end() - count, words.end()}, ""), side);
        if (!bone) continue;
        const bool of_limb = bone->kind.value_or(BoneKind::thigh) > BoneKind::head;
        if (!of_limb && bone->kind != BoneKind::hips) bone->side = Side::middle;
        return of_limb && bone->side == Side::middle ? std::nullopt : bone;
    }
    return std::nullopt;
}

}  // namespace

std::vector<std::optional<Bone>> name_bones(const Names& names) {
    static const BoneWords table = read_bone_words();
    std::vector<std::optional<NamedBone>> named;
    std::map<std::pair<std::optional<BoneKind>, Side>, bool> has;
    for (const std::string& name : names) {
        const auto& bone = named.emplace_back(read_bone_name(table, name));
        if (bone) has[{bone->kind, bone->side}] = true;
    }
    std::vector<std::optional<Bone>> bones;
    for (const std::optional<NamedBone>& bone : named) {
        bones.emplace_back();
        if (!bone) continue;
        const auto side_has = [&](std::optional<BoneKind> kind) { return has[{kind, bone->side}]; };
        const bool lower = side_has(BoneKind::thigh) && !side_has(BoneKind::shin);
        Bone found{bone->kind.value_or(lower ? BoneKind::shin : BoneKind::thigh), bone->side};
        // Some rigs name a bone after the joint that it starts at.
        if (found.kind == BoneKind::hips && found.side != Side::middle) {
            const bool has_thigh = side_has(BoneKind::thigh) || side_has(std::nullopt);
            found = has_thigh ? Bone{BoneKind::hips} : Bone{BoneKind::thigh, found.side};
        }
        if (found.kind == BoneKind::shoulder && side_has(BoneKind::forearm) &&
            !side_has(BoneKind::upper_arm))
            found.kind = BoneKind::upper_arm;
        bones.back() = found;
    }
    return bones;
}

std::string role_joint(const std::string& name) {
    for (const auto& [english, joint] : worn_joints) {
        if (name == english) return joint;
    }
    const auto* role = std::ranges::find(roles, name, &Role::name);
    return role != roles.end() ? role->joint : name;
}

std::string joint_role(const std::string& joint) {
    for (const auto& [english, own] : worn_joints) {
        if (joint == own) return english;
    }
    const auto* role = std::ranges::find(roles, joint, &Role::joint);
    return role != roles.end() ? role->name : joint;
}

}  // namespace voxrender
