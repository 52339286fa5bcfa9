#include "rig/fitting/block.h"

#include <fmt/core.h>

#include "model/voxels.h"

namespace voxrender {
namespace {

constexpr std::size_t max_body_voxels = std::size_t{1} << 23;
constexpr std::size_t max_body_objects = 1024;

std::size_t count_cells(const Part& object) {
    if (object.grid) return object.grid->voxels.size();
    std::size_t count = 0;
    for (const Box& box : object.shape->boxes) {
        const glm::ivec3 size = box.high - box.low;
        count += std::size_t(size.x) * size.y * size.z;
    }
    return count;
}

}  // namespace

void limit_body(std::span<const Part> objects, const std::string& file) {
    std::size_t count = 0;
    for (const Part& object : objects) count += count_cells(object);
    if (count <= max_body_voxels && objects.size() <= max_body_objects) return;
    throw Error(file, fmt::format("it is too large to rig: the limit is {} voxels in {} objects",
                                  max_body_voxels, max_body_objects));
}

FilledCells object_cells(const Part& object, const std::string& file) {
    limit_body({&object, 1}, file);
    const bool moved = object.rest != Transform(1.0);
    FilledCells cells;
    cells.reserve(count_cells(object));
    const glm::ivec3 corner = lattice_cell(object.lattice, glm::ivec3(0));
    const auto add = [&](glm::ivec3 cell, std::uint8_t slot) {
        cell = object.lattice.axes * cell + corner;
        if (moved) cell = glm::floor(transform_point(object.rest, glm::dvec3(cell) + 0.5));
        cells.push_back({cell, slot});
    };
    if (object.grid) {
        for (const Voxel voxel : object.grid->voxels) add({voxel.x, voxel.y, voxel.z}, voxel.slot);
        return cells;
    }
    for (const Box& box : object.shape->boxes) {
        const glm::ivec3 size = box.high - box.low;
        for (int i = 0; i < size.x * size.y * size.z; ++i)
            add(box.low + glm::ivec3(i % size.x, i / size.x % size.y, i / (size.x * size.y)), 1);
    }
    return cells;
}

CellBox box_around(const FilledCells& cells) {
    CellBox box;
    for (const FilledCell& cell : cells) box.add(cell.at);
    if (!box.empty()) box.high += 1;
    return box;
}

Lattice quarter_turns(double degrees) {
    return {.axes = axis_rotation(2, degrees)};
}

FilledCells moved_cells(FilledCells cells, const Lattice& lattice) {
    const glm::ivec3 corner = lattice_cell(lattice, glm::ivec3(0));
    for (FilledCell& cell : cells) cell.at = lattice.axes * cell.at + corner;
    return cells;
}

std::vector<int> VoxelBlock::face_steps() const {
    return {1, -1, size.x, -size.x, size.x * size.y, -size.x * size.y};
}

std::vector<int> VoxelBlock::corner_steps() const {
    std::vector<int> steps;
    for (int i = 0; i < 27; ++i) {
        if (i != 13) steps.push_back(i % 3 - 1 + size.x * (i / 3 % 3 - 1 + size.y * (i / 9 - 1)));
    }
    return steps;
}

bool fits_a_block(const CellBox& box) {
    const glm::dvec3 size = glm::dvec3(box.high) - glm::dvec3(box.low);
    return std::max({size.x, size.y, size.z}) <= max_block_side;
}

VoxelBlock make_block(const FilledCells& cells) {
    VoxelBlock block{box_around(cells)};
    block.size = block.box.high - block.box.low + 2;
    block.slots.resize(std::size_t(block.size.x) * block.size.y * block.size.z);
    for (const FilledCell& cell : cells) block.slots[block.index(cell.at)] = cell.slot;
    return block;
}

VoxelBlock turned_block(const VoxelBlock& block, double degrees) {
    const Lattice turn = quarter_turns(degrees);
    VoxelBlock turned{box_around(moved_cells({{block.box.low}, {block.box.high - 1}}, turn))};
    turned.size = turned.box.high - turned.box.low + 2;
    turned.slots.resize(block.slots.size());
    const int step = turn.axes[0].x + turn.axes[0].y * turned.size.x;
    CellBox starts = block.box;
    starts.high.x = starts.low.x + 1;
    for_cells(starts, [&](glm::ivec3 start) {
        const std::uint8_t* from = &block.slots[block.index(start)];
        std::uint8_t* to = &turned.slots[turned.index(lattice_cell(turn, start))];
        for (std::ptrdiff_t x = 0, width = block.size.x - 2; x < width; ++x) to[x * step] = from[x];
    });
    return turned;
}

void fill_hollows(VoxelBlock& block) {
    // What lies before the first voxel of a row, or after its last, is outside.
    std::vector<std::uint8_t> known = block.slots;
    std::vector<int> gaps;
    const auto is_filled = [](std::uint8_t slot) { return slot != 0; };
    for (auto row = known.begin(); row != known.end(); row += block.size.x) {
        const auto first = std::find_if(row, row + block.size.x, is_filled);
        const auto last = std::find_if(std::reverse_iterator(row + block.size.x),
                                       std::reverse_iterator(first), is_filled)
                              .base();
        std::fill(row, first, 1);
        std::fill(last, row + block.size.x, 1);
        for (auto gap = first; (gap = std::find(gap, last, 0)) != last; ++gap)
            gaps.push_back(int(gap - known.begin()));
    }
    const std::vector<int> steps = block.face_steps();
    std::vector<int> outside;
    for (const int gap : gaps) {
        const auto is_outside = [&](int step) {
            return known[gap + step] != 0 && block.slots[gap + step] == 0;
        };
        if (std::ranges::none_of(steps, is_outside)) continue;
        known[gap] = 1;
        outside.push_back(gap);
    }
    spread(outside, steps, [&](int index) { return known[index] == 0 && (known[index] = 1) != 0; });
    if (gaps.size() - outside.size() > max_body_voxels / 2) return;
    for (const int gap : gaps) {
        if (known[gap] == 0) block.slots[gap] = block.slots[gap - 1];
    }
}

}  // namespace voxrender
