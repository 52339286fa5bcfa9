// Rays inside glass. The kernel reports only the sides by which a ray enters a box.
#pragma once

#include <algorithm>

#include "shaders/path/paths.h"
#include "trace/surface.h"

namespace voxrender {

struct GlassExit {
    glm::vec3 start;  // The ray's origin, moved inside the box if rounding left it outside.
    float distance;   // From there to where the box's glass ends, or is new to the path.
    Face face;        // The side there, facing back in. Its material is the new one, or 0.
};

[[nodiscard]] GlassExit glass_exit(const World& world, const LightPath& path);

// Follows a ray through a box, to its end or until passes(cell, distance, next material)
// is false at the far side of a cell.
template <class Passes>
GlassExit walk_glass(const Stage& stage, std::uint32_t number, glm::vec3 origin,
                     glm::vec3 direction, Passes passes) {
    const StageBox& box = stage.boxes[number];
    constexpr float inset = 1.0F / 512;
    const Body& body = stage.bodies[box.body];
    const glm::vec3 along = glm::mat3(body.from_scene) * direction;
    const glm::vec3 start = glm::clamp(glm::vec3(body.from_scene * glm::vec4(origin, 1)),
                                       box.low + inset, box.high - inset);
    const glm::vec3 pace = 1.0F / glm::max(glm::abs(along), 1e-9F);
    const glm::vec3 ahead = glm::step(0.0F, along);
    const glm::vec3 last = glm::mix(box.low, box.high - 1.0F, ahead);

    // A box of one material is crossed in one step, and any other cell by cell.
    const bool at_once = box.one_material || box.box->fill == Fill::painted;
    glm::vec3 cell = at_once ? last : glm::floor(start);
    for (;;) {
        const glm::vec3 left = cell;
        const glm::vec3 next = glm::abs(cell + ahead - start) * pace;
        const int axis = std::min_element(&next.x, &next.x + 3) - &next.x;
        const bool ends = cell[axis] == last[axis];
        cell[axis] += 2 * ahead[axis] - 1;
        const int material = ends ? 0 : material_at(stage, box, 0, cell);
        if (passes(left, next[axis], material) && !ends) continue;
        const int side = 2 * axis + (along[axis] < 0 ? 1 : 0);
        return {transform_point(body.to_scene, start),
                next[axis],
                {box.body, box.part, side, material, cell, body.normals[side]}};
    }
}

}  // namespace voxrender
