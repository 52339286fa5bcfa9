// What a box shows at a point, and what a ray meets on a box with cut-out sides.
#pragma once

#include <optional>

#include "trace/stage.h"

namespace voxrender {

// The texels of a box that is not painted, by cells of its body counted from its low corner.
struct CellGrid {
    const Texel* texels = nullptr;
    int count = 0;
    int first = 0;
    glm::ivec3 strides{0};

    [[nodiscard]] int index(glm::ivec3 cell) const {
        return first + cell.x * strides.x + cell.y * strides.y + cell.z * strides.z;
    }
};

[[nodiscard]] inline CellGrid cell_grid(const Stage& stage, const StageBox& box) {
    const Part& part = *stage.scene.parts[box.part].part;
    const auto& axes = part.lattice.axes;
    const glm::ivec3 size = box.box->high - box.box->low;
    const glm::ivec3 strides = axes[0] + axes[1] * size.x + axes[2] * (size.x * size.y);
    const glm::ivec3 mirrored = glm::max(-strides, 0) * glm::ivec3(box.high - box.low - 1.0F);
    return {&part.shape->texels[box.box->first_texel], size.x * size.y * size.z,
            mirrored.x + mirrored.y + mirrored.z, strides};
}

[[nodiscard]] Texel painted_texel(const Part& part, const Box& box, int side, glm::ivec3 cell);

// The scene's material on one side of a cell, both in the body's space; 0 for none.
[[nodiscard]] inline int material_at(const Stage& stage, const StageBox& box, int side,
                                     glm::ivec3 cell) {
    const Part& part = *stage.scene.parts[box.part].part;
    Texel texel = 0;
    if (box.box->fill == Fill::painted) {
        texel = painted_texel(part, *box.box, side, cell);
    } else {
        const CellGrid grid = cell_grid(stage, box);
        texel = grid.texels[grid.index(cell - glm::ivec3(box.low))];
    }
    return texel == 0 ? 0 : part.first_material + texel;
}

// A ray in a box's body space, and where it crosses the box.
struct Crossing {
    glm::vec3 origin{0.0F};
    glm::vec3 direction{0.0F};  // No component is zero.
    glm::vec3 inverse{0.0F};
    float near = 0;       // Nothing up to this distance counts.
    bool shadow = false;  // A shadow is cast by either face of a side.
};

struct Piercing {
    float distance = 0;
    int side = 0;
    glm::ivec3 cell{0};
};

// Of two that are equal, the first.
[[nodiscard]] inline int smallest_axis(glm::vec3 v) {
    const int of_two = v.y < v.x ? 1 : 0;
    return v.z < std::min(v.x, v.y) ? 2 : of_two;
}

// Where a ray that passes through the box enters it, and where it leaves.
[[nodiscard]] std::array<Piercing, 2> cross_box(const StageBox& box, const Crossing& ray);

// The first of those two that shows, on a painted box.
[[nodiscard]] std::optional<Piercing> pierce(const Stage& stage, const StageBox& box,
                                             const Crossing& ray);

}  // namespace voxrender
