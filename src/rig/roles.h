// The roles that the parts of a humanoid play, and the names that tools give to their bones.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/lists.h"

namespace voxrender {

enum class Side : std::uint8_t { middle, right, left };

// In the order of assets/rigs/bones.toml.
enum class BoneKind : std::uint8_t {
    hips,
    spine,
    chest,
    neck,
    head,
    shoulder,
    upper_arm,
    forearm,
    hand,
    thigh,
    shin,
    foot,
    toe
};

struct Bone {
    BoneKind kind = BoneKind::spine;
    Side side = Side::middle;  // For all up to the head, and for no other.

    bool operator==(const Bone&) const = default;
};

// What each name stands for, if anything. They are read together, since Mixamo's "RightLeg" is a
// shin only because there is a "RightUpLeg". Several may stand for one bone, as a spine's do.
[[nodiscard]] std::vector<std::optional<Bone>> name_bones(const Names& names);

struct Role {
    const char* name;
    const char* joint;  // The built-in humanoid's, by which poses know it on any character.
    Bone bone;
    int parent;  // Among the roles; -1 for the root.
};

// The lower part of a limb follows its upper part.
inline constexpr std::array<Role, 10> roles = {{
    {"torso", "torso", {BoneKind::spine}, -1},
    {"head", "cabeca", {BoneKind::head}, 0},
    {"right_arm", "braco_d", {BoneKind::upper_arm, Side::right}, 0},
    {"right_forearm", "antebraco_d", {BoneKind::forearm, Side::right}, 2},
    {"left_arm", "braco_e", {BoneKind::upper_arm, Side::left}, 0},
    {"left_forearm", "antebraco_e", {BoneKind::forearm, Side::left}, 4},
    {"right_leg", "coxa_d", {BoneKind::thigh, Side::right}, -1},
    {"right_shin", "canela_d", {BoneKind::shin, Side::right}, 6},
    {"left_leg", "coxa_e", {BoneKind::thigh, Side::left}, -1},
    {"left_shin", "canela_e", {BoneKind::shin, Side::left}, 8},
}};

inline constexpr int torso_role = 0;
inline constexpr int head_role = 1;
inline constexpr std::array arm_roles = {2, 4};  // The upper parts, right then left.
inline constexpr std::array leg_roles = {6, 8};

// From a role's name, or the English for something worn, to the humanoid's joint, and back. Any
// other name stays as it is.
[[nodiscard]] std::string role_joint(const std::string& name);
[[nodiscard]] std::string joint_role(const std::string& joint);

}  // namespace voxrender
