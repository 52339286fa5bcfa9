// Voxels as files list them, and the boxes that stand for them.
#pragma once

#include <cstdint>
#include <span>

#include "model/model.h"

namespace voxrender {

struct Voxel {
    std::uint8_t x = 0;
    std::uint8_t y = 0;
    std::uint8_t z = 0;
    std::uint8_t slot = 0;
};

// Disjoint greedy boxes, found without regard to colour, whose texels are the voxels' slots. The
// last voxel of a cell wins, and slot 0 empties it. `materials`, by slot, tells which are glass.
[[nodiscard]] Shape voxel_shape(std::span<const Voxel> voxels, std::span<const Material> materials);

}  // namespace voxrender
