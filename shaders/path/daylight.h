// The sun and the sky.
#pragma once

#include <algorithm>

#include "core/maths.h"

namespace voxrender {

// A light with no end to its distance.
struct Disc {
    glm::vec3 light{0.0F};
    glm::vec3 towards{0, 0, 1};
    glm::mat<2, 3, float> radii{0.0F};  // At a distance of 1.
};

// In linear light, where 1 shows a white matt surface as white.
struct Daylight {
    glm::vec3 above{0.0F};
    glm::vec3 below{0.0F};
    Disc sun;
    Disc fill;  // Broad and high, so that in the shade a floor still stands out from a wall.
};

[[nodiscard]] inline float largest(glm::vec3 v) {
    return std::max(std::max(v.x, v.y), v.z);
}

[[nodiscard]] inline glm::vec3 sky_light(const Daylight& daylight, glm::vec3 direction) {
    const float height = std::min(std::max(0.25F + direction.z, 0.0F), 1.0F);
    return daylight.below + (daylight.above - daylight.below) * height;
}

}  // namespace voxrender
