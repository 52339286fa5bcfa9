// Voxels laid out cell by cell, for work that needs their neighbours.
#pragma once

#include <span>

#include "rig/rig.h"

namespace voxrender {

using CellBox = Bounds<glm::ivec3>;  // `high` is one past the last cell.
using CellBoxes = std::vector<CellBox>;

template <class Visit>
void for_cells(const CellBox& box, const Visit& visit) {
    for (int z = box.low.z; z < box.high.z; ++z) {
        for (int y = box.low.y; y < box.high.y; ++y) {
            for (int x = box.low.x; x < box.high.x; ++x) visit(glm::ivec3(x, y, z));
        }
    }
}

struct FilledCell {
    glm::ivec3 at{0};
    std::uint8_t slot = 0;
};

using FilledCells = std::vector<FilledCell>;

// Where the file has them. A painted box counts as full. Throws if there are too many.
[[nodiscard]] FilledCells object_cells(const Part& object, const std::string& file);

// Throws if these objects have more voxels in all than can be cut or measured.
void limit_body(std::span<const Part> objects, const std::string& file);

[[nodiscard]] CellBox box_around(const FilledCells& cells);

[[nodiscard]] inline bool box_holds(const CellBox& box, glm::ivec3 cell) {
    return cell.x >= box.low.x && cell.y >= box.low.y && cell.z >= box.low.z &&
           cell.x < box.high.x && cell.y < box.high.y && cell.z < box.high.z;
}

// Not empty, and yet with no cells, if they share none.
[[nodiscard]] inline CellBox shared_box(const CellBox& one, const CellBox& other) {
    const glm::ivec3 low = glm::max(one.low, other.low);
    return {low, glm::max(low, glm::min(one.high, other.high))};
}

[[nodiscard]] inline bool boxes_overlap(const CellBox& one, const CellBox& other) {
    return glm::all(glm::lessThan(glm::max(one.low, other.low), glm::min(one.high, other.high)));
}

// A turn about +Z by a multiple of 90 degrees.
[[nodiscard]] Lattice quarter_turns(double degrees);
[[nodiscard]] FilledCells moved_cells(FilledCells cells, const Lattice& lattice);

inline constexpr int max_block_side = 256;

struct VoxelBlock {
    CellBox box;
    glm::ivec3 size{0};               // With a margin of one empty cell all round.
    std::vector<std::uint8_t> slots;  // X fastest.

    // Requires a cell of the box or its margin.
    [[nodiscard]] int index(glm::ivec3 cell) const {
        return cell.x - box.low.x + 1 +
               size.x * (cell.y - box.low.y + 1 + size.y * (cell.z - box.low.z + 1));
    }
    [[nodiscard]] glm::ivec3 cell(int index) const {
        return box.low - 1 +
               glm::ivec3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
    }
    [[nodiscard]] std::uint8_t at(glm::ivec3 cell) const {
        return box_holds(box, cell) ? slots[index(cell)] : 0;
    }

    // From an index to those of the cells that share a face with it, or even just a corner.
    [[nodiscard]] std::vector<int> face_steps() const;
    [[nodiscard]] std::vector<int> corner_steps() const;
};

[[nodiscard]] bool fits_a_block(const CellBox& box);

// The last of a cell wins. Requires some cells, whose box fits a block.
[[nodiscard]] VoxelBlock make_block(const FilledCells& cells);

// About +Z by a multiple of 90 degrees.
[[nodiscard]] VoxelBlock turned_block(const VoxelBlock& block, double degrees);

// Fills what cannot be seen from outside, so that a cut through a hollow model is closed; unless
// that is millions of voxels.
void fill_hollows(VoxelBlock& block);

// Adds to `found` all that can be reached from it. `enters` must accept an index only once.
template <class Enters>
void spread(std::vector<int>& found, const std::vector<int>& steps, const Enters& enters) {
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const int step : steps) {
            if (const int index = found[next] + step; enters(index)) found.push_back(index);
        }
    }
}

// The voxels that `enters` accepts, and that are joined through such voxels to one in `start`.
template <class Enters>
[[nodiscard]] FilledCells joined_cells(const VoxelBlock& block, const CellBox& start,
                                       const std::vector<int>& steps, const Enters& enters) {
    std::vector<std::uint8_t> unseen = block.slots;
    FilledCells cells;
    const auto takes = [&](int index) {
        if (unseen[index] == 0) return false;
        unseen[index] = 0;
        const glm::ivec3 cell = block.cell(index);
        if (!enters(cell)) return false;
        cells.push_back({cell, block.slots[index]});
        return true;
    };
    std::vector<int> found;
    for_cells(start, [&](glm::ivec3 cell) {
        if (block.at(cell) != 0 && takes(block.index(cell))) found.push_back(block.index(cell));
    });
    spread(found, steps, takes);
    return cells;
}

}  // namespace voxrender
