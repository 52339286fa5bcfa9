#include "trace/surface.h"

#include <algorithm>

namespace voxrender {
namespace {

// From the body's axes to the shape's: the inverse of a signed permutation is its transpose.
glm::ivec3 in_shape_axes(const Lattice& lattice, glm::ivec3 vector) {
    const auto along = [&](int axis) {
        const glm::ivec3 terms = lattice.axes[axis] * vector;
        return terms.x + terms.y + terms.z;
    };
    return {along(0), along(1), along(2)};
}

std::size_t texel_number(const Part& part, const Box& box, int side, glm::ivec3 cell) {
    // A mirror moves a cell's centre, not its low corner, so work in half cells.
    const glm::ivec3 centre = in_shape_axes(part.lattice, 2 * (cell - part.lattice.offset) + 1);
    int shape_side = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const int sign = part.lattice.axes[axis][side / 2];
        if (sign != 0) shape_side = 2 * axis + (sign > 0 ? side % 2 : 1 - side % 2);
    }
    return texel_index(box, shape_side, (centre - 1) / 2 - box.low);
}

int smallest_axis(glm::vec3 v) {
    if (v.x <= v.y && v.x <= v.z) return 0;
    return v.y <= v.z ? 1 : 2;
}

glm::ivec3 cell_at(const StageBox& box, const Crossing& ray, float distance) {
    const glm::vec3 point = glm::floor(ray.origin + ray.direction * distance);
    return glm::max(glm::min(point, box.high - 1.0F), box.low);
}

// Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing", 1987. Each distance is
// worked out afresh, as the slab test does, so that the two agree on every plane.
std::optional<Piercing> walk(const Stage& stage, const StageBox& box, const Crossing& ray,
                             glm::vec3 inverse, Piercing at) {
    const Part& part = *stage.scene.parts[box.part].part;
    const glm::ivec3 size = box.box->high - box.box->low;
    const glm::ivec3 step = glm::sign(ray.direction);
    const glm::ivec3 stride = step * (part.lattice.axes[0] + part.lattice.axes[1] * size.x +
                                      part.lattice.axes[2] * (size.x * size.y));
    const glm::ivec3 ahead = glm::max(step, 0);
    const glm::ivec3 outside =
        glm::ivec3(box.low) - 1 + ahead * (glm::ivec3(box.high - box.low) + 1);
    const Texel* texel = &part.shape->texels[texel_number(part, *box.box, 0, at.cell)];
    glm::vec3 next = (glm::vec3(at.cell + ahead) - ray.origin) * inverse;
    while (*texel == 0 || (!ray.shadow && at.distance <= ray.near)) {
        const int axis = smallest_axis(next);
        at.cell[axis] += step[axis];
        if (at.cell[axis] == outside[axis]) return std::nullopt;
        at.distance = next[axis];
        at.side = 2 * axis + 1 - ahead[axis];
        texel += stride[axis];
        next[axis] = (float(at.cell[axis] + ahead[axis]) - ray.origin[axis]) * inverse[axis];
    }
    return at;
}

}  // namespace

int material_at(const Stage& stage, const StageBox& box, int side, glm::ivec3 cell) {
    const Part& part = *stage.scene.parts[box.part].part;
    const Texel texel = part.shape->texels[texel_number(part, *box.box, side, cell)];
    return texel == 0 ? 0 : part.first_material + texel;
}

std::optional<Piercing> pierce(const Stage& stage, const StageBox& box, const Crossing& ray) {
    const glm::vec3 inverse = 1.0F / ray.direction;
    const glm::vec3 to_low = (box.low - ray.origin) * inverse;
    const glm::vec3 to_high = (box.high - ray.origin) * inverse;
    const glm::vec3 enters = glm::min(to_low, to_high);
    const int in = smallest_axis(-enters);
    Piercing entry{enters[in], 2 * in + (ray.direction[in] < 0 ? 1 : 0)};
    if (box.box->fill == Fill::porous) {
        entry.distance = std::max(entry.distance, ray.near);
        entry.cell = cell_at(box, ray, entry.distance);
        return walk(stage, box, ray, inverse, entry);
    }

    const auto shows = [&](Piercing& at) {
        at.cell = cell_at(box, ray, at.distance);
        const int axis = at.side / 2;
        const glm::vec3 size = box.high - box.low;
        return at.distance > ray.near && size[(axis + 1) % 3] * size[(axis + 2) % 3] > 0 &&
               material_at(stage, box, at.side, at.cell) != 0;
    };
    if (shows(entry)) return entry;
    const glm::vec3 leaves = glm::max(to_low, to_high);
    const int out = smallest_axis(leaves);
    Piercing exit{leaves[out], 2 * out + (ray.direction[out] < 0 ? 0 : 1)};
    if ((ray.shadow || box.box->two_sided) && shows(exit)) return exit;
    return std::nullopt;
}

}  // namespace voxrender
