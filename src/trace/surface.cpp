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

glm::ivec3 cell_at(const StageBox& box, const Crossing& ray, float distance) {
    const glm::vec3 within = ray.origin + ray.direction * distance - box.low;
    return glm::ivec3(box.low) +
           glm::ivec3(glm::max(glm::min(within, box.high - box.low - 1.0F), 0.0F));
}

}  // namespace

Texel painted_texel(const Part& part, const Box& box, int side, glm::ivec3 cell) {
    // A mirror moves a cell's centre, not its low corner, so work in half cells.
    const glm::ivec3 centre = in_shape_axes(part.lattice, 2 * (cell - part.lattice.offset) + 1);
    int shape_side = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const int sign = part.lattice.axes[axis][side / 2];
        if (sign != 0) shape_side = 2 * axis + (sign > 0 ? side % 2 : 1 - side % 2);
    }
    return part.shape->texels[texel_index(box, shape_side, (centre - 1) / 2 - box.low)];
}

std::array<Piercing, 2> cross_box(const StageBox& box, const Crossing& ray) {
    const glm::vec3 to_low = (box.low - ray.origin) * ray.inverse;
    const glm::vec3 to_high = (box.high - ray.origin) * ray.inverse;
    const glm::vec3 enters = glm::min(to_low, to_high);
    const int in = smallest_axis(-enters);
    const glm::vec3 leaves = glm::max(to_low, to_high);
    const int out = smallest_axis(leaves);
    return {{{enters[in], 2 * in + (ray.direction[in] < 0 ? 1 : 0), cell_at(box, ray, enters[in])},
             {leaves[out], 2 * out + (ray.direction[out] < 0 ? 0 : 1),
              cell_at(box, ray, leaves[out])}}};
}

std::optional<Piercing> pierce(const Stage& stage, const StageBox& box, const Crossing& ray) {
    const auto [entry, exit] = cross_box(box, ray);
    const auto shows = [&](const Piercing& at) {
        const int axis = at.side / 2;
        const glm::vec3 size = box.high - box.low;
        return at.distance > ray.near && size[(axis + 1) % 3] * size[(axis + 2) % 3] > 0 &&
               material_at(stage, box, at.side, at.cell) != 0;
    };
    if (shows(entry)) return entry;
    if ((ray.shadow || box.box->two_sided) && shows(exit)) return exit;
    return std::nullopt;
}

}  // namespace voxrender
