// A stage of foliage or noise, as a bit for each cell. It has so many small boxes that finding them
// costs more than testing them, and its faces all lie on one lattice: so what a cell hides from a
// face depends only on the step between the two, and can be looked up.
#pragma once

#include <vector>

#include "trace/tile.h"

namespace voxrender {

// Empty cells around the boxes, so that no look-up near a face leaves the grid.
inline constexpr int grain_margin = 14;

struct Grain {
    glm::ivec3 low{0};  // The first cell, in the bodies' space.
    glm::ivec3 size{0};
    // The opaque cells of solid boxes, then of porous ones; empty if there are none. A word is 32
    // cells along x.
    std::array<std::vector<std::uint32_t>, 2> words;
    std::vector<std::uint32_t> opaque;  // Of both kinds, by bit_of.
    Bins porous_boxes;                  // By x and y, in the bodies' space.
    // The sky of the faces that were seen so far, by any thread: see grain_sky.cpp.
    struct alignas(64) Bucket : std::array<std::uint64_t, 8> {};
    mutable std::vector<Bucket> known_faces;

    // Of a cell counted from `low`. Neighbours along y are neighbours in `words`.
    [[nodiscard]] int word_of(glm::ivec3 cell) const {
        return ((cell.x >> 5) * size.z + cell.z) * size.y + cell.y;
    }
    [[nodiscard]] int bit_of(glm::ivec3 cell) const {
        return (cell.z * size.y + cell.y) * ((size.x + 31) & -32) + cell.x;
    }
};

// Null for any other stage. It is made on first use.
[[nodiscard]] const Grain* stage_grain(const Stage& stage);

// Null too for a tile of the floor, which has a lattice of its own.
[[nodiscard]] inline const Grain* tile_grain(const Stage& stage, const Tile& tile) {
    return tile.faces.back().body == 0 ? nullptr : stage_grain(stage);
}

// What measure_fans gives at the corners of each face: at low u and v, high u, high v, and both.
void grain_openness(const Stage& stage, const Grain& grain, const Tile& tile,
                    std::span<glm::vec4> openness);

// A cell that may stand between a face and the sun, counted from the face's own.
struct ShaftCell {
    int bit;
    float distance;
    glm::ivec3 step;
};

inline constexpr int shaft_batch = 16;  // Cells that are looked up together.

// For each side that the sun is on, nearest first.
struct Shafts : std::array<std::vector<ShaftCell>, 6> {};

[[nodiscard]] Shafts make_shafts(const Stage& stage, const Grain& grain, glm::vec3 to_sun);

// As find_blockers, for rays to the sun from the tile's faces that are turned to it. The
// other rays are left meaning nothing.
void find_grain_blockers(const Stage& stage, const Grain& grain, const Shafts& shafts,
                         const Tile& tile, Rays& rays);

}  // namespace voxrender
