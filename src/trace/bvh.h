// Finding boxes through Embree's hierarchy, for rays that go every way and for crowded scenes.
// It is built on first use.
#pragma once

#include <vector>

#include "trace/rays.h"

namespace voxrender {

inline void set_ray(Rays& rays, int i, glm::vec3 origin, glm::vec3 direction, float far) {
    for (int axis = 0; axis < 3; ++axis) {
        rays.origin[axis][i] = origin[axis];
        rays.direction[axis][i] = direction[axis];
    }
    rays.far[i] = far;
}

// As find_hits and find_blockers, over all of the stage's boxes. `rays.near` is not negative.
void trace_hits(const Stage& stage, Seen seen, Rays& rays, Hits& hits);
void trace_blockers(const Stage& stage, Seen seen, Rays& rays);

// Adds at least the boxes that come within `radius` of a point of the scene, in no set order.
void add_boxes_near(const Stage& stage, glm::vec3 centre, float radius,
                    std::vector<std::uint32_t>& boxes);

}  // namespace voxrender
