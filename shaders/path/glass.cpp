#include "shaders/path/glass.h"

#include <algorithm>
#include <cmath>

#include "trace/surface.h"

namespace voxrender {

GlassExit glass_exit(const Stage& stage, const StageBox& box, glm::vec3 origin,
                     glm::vec3 direction) {
    constexpr float inset = 1.0F / 512;
    const Body& body = stage.bodies[box.body];
    const glm::vec3 along = glm::mat3(body.from_scene) * direction;
    const glm::vec3 start = glm::clamp(glm::vec3(body.from_scene * glm::vec4(origin, 1)),
                                       box.low + inset, box.high - inset);
    const glm::vec3 pace = 1.0F / glm::max(glm::abs(along), 1e-9F);
    const glm::vec3 ahead = glm::step(0.0F, along);
    const glm::vec3 last = glm::mix(box.low, box.high - 1.0F, ahead);

    // A solid box is crossed in one step, and a porous one cell by cell.
    glm::vec3 cell = box.has_holes ? glm::floor(start) : last;
    for (;;) {
        const glm::vec3 next = glm::abs(cell + ahead - start) * pace;
        const int axis = std::min_element(&next.x, &next.x + 3) - &next.x;
        const bool ends = cell[axis] == last[axis] || box.box->fill != Fill::porous;
        cell[axis] += 2 * ahead[axis] - 1;
        if (ends || material_at(stage, box, 0, cell) == 0) {
            return {transform_point(body.to_scene, start), next[axis],
                    body.normals[2 * axis + (along[axis] < 0 ? 1 : 0)]};
        }
    }
}

}  // namespace voxrender
