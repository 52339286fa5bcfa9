// A stage of foliage or noise, as a bit for each cell. It has so many small boxes that finding them
// costs more than testing them, and its faces all lie on one lattice: so what a cell hides from a
// face depends only on the step between the two, and can be looked up.
#pragma once

#include <atomic>
#include <vector>

#include "trace/tile.h"

namespace voxrender {

// Empty cells around the boxes, so that no look-up near a face leaves the grid.
inline constexpr int grain_margin = 12;

struct Grain {
    glm::ivec3 low{0};  // The first cell, in the bodies' space.
    glm::ivec3 size{0};
    // The opaque cells of solid boxes, then of porous ones. A word is 32 cells along x.
    std::array<std::vector<std::uint32_t>, 2> words;
    // The sky of the faces that were seen so far, by any thread: see grain_sky.cpp.
    struct alignas(64) Bucket : std::array<std::atomic<std::uint64_t>, 8> {};
    mutable std::vector<Bucket> known_faces;

    // Of a cell counted from `low`. Neighbours along y are neighbours in `words`.
    [[nodiscard]] int word_of(glm::ivec3 cell) const {
        return ((cell.x >> 5) * size.z + cell.z) * size.y + cell.y;
    }
};

// Null for any other stage. It is made on first use.
[[nodiscard]] const Grain* stage_grain(const Stage& stage);

// What fan_openness gives at the corners of a face: at low u and v, high u, high v, and both.
[[nodiscard]] glm::vec4 grain_openness(const Stage& stage, const Grain& grain, const Face& face);

}  // namespace voxrender
