// Rays inside glass. The kernel reports only the sides by which a ray enters a box.
#pragma once

#include "trace/stage.h"

namespace voxrender {

struct GlassExit {
    glm::vec3 start;   // The ray's origin, moved inside the box if rounding left it outside.
    float distance;    // From there to where the box's glass ends.
    glm::vec3 normal;  // Of the side there, pointing back in.
};

[[nodiscard]] GlassExit glass_exit(const Stage& stage, const StageBox& box, glm::vec3 origin,
                                   glm::vec3 direction);

}  // namespace voxrender
