// The SIMD kernel behind sky.h: one point's fan of rays against the boxes around it.
#pragma once

#include <array>
#include <span>

#include "trace/rays.h"

namespace voxrender {

inline constexpr int fan_size = 4 * ray_group;

// The rays that leave one side of a body, in the space of a body that may be in their way. Group
// q runs towards high u when bit 0 of q is set, and towards high v when bit 1 is.
struct Fan {
    alignas(64) std::array<std::array<float, fan_size>, 3> inverse;
    glm::mat4 to_other;
    glm::mat4 from_other;
};

void aim_fan(const glm::mat4& to_other, int side, Fan& fan);

// A box above the plane that the rays leave.
struct Neighbour {
    const StageBox* box = nullptr;
    const Fan* fan = nullptr;
    glm::vec2 low{0.0F};  // Its bounds along that plane's u and v.
    glm::vec2 high{0.0F};
    float height = 0;  // Of its nearest point above the plane.
};

// 0 only when every ray is stopped at once: the point is buried.
[[nodiscard]] float fan_openness(const Stage& stage, std::span<const Neighbour> neighbours,
                                 glm::vec3 point, int side);

}  // namespace voxrender
