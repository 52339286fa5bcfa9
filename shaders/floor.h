// How far the floor's shadow goes. Under a low sun it would have no end, so it fades.
#pragma once

#include "model/scene.h"
#include "trace/sun.h"

namespace voxrender {

struct ShadowReach {
    Bounds<glm::vec2> footprint;  // Of the scene, on the floor.
    float clear = 0;              // Up to this many voxels from it, the shadow is whole.
    float gone = 0;
};

// What surrounds a fitted model fades out before the picture ends. Both count from the anchor.
struct Border {
    Rect cell;
    Rect whole;  // Nothing fades in here; if it is empty, nothing fades at all.
};

// From 1 down to 0.
[[nodiscard]] float border_strength(const Border& border, glm::ivec2 pixel);

[[nodiscard]] ShadowReach shadow_reach(const Scene& scene);

// From 1 down to 0.
[[nodiscard]] float shadow_strength(const ShadowReach& reach, glm::vec2 place);

// Where on the floor a box can take away sun or sky.
[[nodiscard]] Bounds<glm::dvec3> shadow_bounds(const Bounds<glm::dvec3>& box, const Sun& sun,
                                               glm::dvec3 sunlight, const ShadowReach& reach);

}  // namespace voxrender
