#include "model/voxels.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/memory.h"

namespace voxrender {
namespace {

constexpr int brick_side = 16;
constexpr int grid_side = 256;
constexpr int bricks_a_side = grid_side / brick_side;

// A brick that would need more boxes than its share of `box_budget` becomes one porous box. The
// share is kept between these two, so that small models stay all solid and smooth surfaces do too.
constexpr int box_budget = 100'000;
constexpr int least_brick_boxes = 32;
constexpr int most_brick_boxes = 300;

using Row = std::uint16_t;  // A bit for each x of a brick.
using BrickSlots = std::array<std::uint8_t, brick_side * brick_side * brick_side>;
using BrickRows = std::array<Row, brick_side * brick_side>;
using SlotFilter = std::array<Texel, 256>;  // Each slot, or 0 where it is of the other kind.

int row_in_brick(int y, int z) {
    return (y & 15) + brick_side * (z & 15);
}

int brick_of(int x, int y, int z) {
    return (x >> 4) + bricks_a_side * ((y >> 4) + bricks_a_side * (z >> 4));
}

// Only bricks that hold a voxel are stored. Brick 0 is empty, and stands for all the others.
struct SparseGrid {
    std::array<std::uint16_t, bricks_a_side * bricks_a_side * bricks_a_side> brick_at{};
    std::array<Row, bricks_a_side * bricks_a_side> stored{};  // A bit for each brick along x.
    std::vector<glm::ivec3> corners{glm::ivec3(0)};
    std::vector<BrickSlots> slots;
    std::vector<BrickRows> unboxed;

    Row& row(int x, int y, int z) {
        return unboxed[brick_at[brick_of(x, y, z)]][row_in_brick(y, z)];
    }
};

SparseGrid sparse_grid(std::span<const Voxel> voxels) {
    SparseGrid grid;
    for (const Voxel voxel : voxels) {
        const int place = brick_of(voxel.x, voxel.y, voxel.z);
        if (grid.brick_at[place] != 0) continue;
        grid.brick_at[place] = grid.corners.size();
        grid.stored[place / bricks_a_side] |= 1U << (place % bricks_a_side);
        grid.corners.emplace_back(voxel.x & ~15, voxel.y & ~15, voxel.z & ~15);
    }
    reserve_in_large_pages(grid.slots, grid.corners.size());
    grid.slots.resize(grid.corners.size());
    grid.unboxed.resize(grid.corners.size());
    BrickSlots* const slots = grid.slots.data();
    for (const Voxel voxel : voxels) {
        BrickSlots& brick = slots[grid.brick_at[brick_of(voxel.x, voxel.y, voxel.z)]];
        brick[(voxel.x & 15) + brick_side * row_in_brick(voxel.y, voxel.z)] = voxel.slot;
    }
    return grid;
}

void mark_unboxed(const BrickSlots& slots, const SlotFilter& filter, BrickRows& rows) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
        unsigned bits = 0;
        for (int x = brick_side - 1; x >= 0; --x) {
            bits = 2 * bits + unsigned(filter[slots[brick_side * row + x]] != 0);
        }
        rows[row] = bits;
    }
}

// Each end of a run along x that the rows before it in y and z lack needs a box of its own.
int estimate_boxes(const BrickRows& rows) {
    const auto ends = [&rows](int row) {
        const unsigned bits = rows[row];
        return (bits & ~(bits << 1)) | (bits & ~(bits >> 1)) << brick_side;
    };
    int new_ends = 0;
    for (int row = 0; row < int(rows.size()); ++row) {
        unsigned fresh = ends(row);
        if (row % brick_side > 0) fresh &= ~ends(row - 1);
        if (row >= brick_side) fresh &= ~ends(row - brick_side);
        if (fresh != 0) new_ends += std::popcount(fresh);
    }
    return new_ends / 2;
}

void add_porous_box(const BrickRows& rows, glm::ivec3 corner, Shape& shape) {
    Bounds<glm::ivec3> cells;
    int voxels = 0;
    for (int row = 0; row < int(rows.size()); ++row) {
        if (rows[row] == 0) continue;
        cells.add({std::countr_zero(rows[row]), row % brick_side, row / brick_side});
        cells.add({std::bit_width(rows[row]) - 1, row % brick_side, row / brick_side});
        voxels += std::popcount(rows[row]);
    }
    shape.boxes.push_back(
        {.low = corner + cells.low, .high = corner + cells.high + 1, .fill = Fill::porous});
    if (voxels > max_voxel_list) return;
    std::vector<std::uint16_t>& list = shape.voxel_lists.emplace_back();
    shape.boxes.back().voxel_list = shape.voxel_lists.size();
    const std::size_t length = (voxels + 15) & -16;
    const int first = cells.low.x + brick_side * row_in_brick(cells.low.y, cells.low.z);
    list.reserve(length);
    for (int row = 0; row < int(rows.size()); ++row) {
        for (unsigned bits = rows[row]; bits != 0; bits &= bits - 1) {
            list.push_back(brick_side * row + std::countr_zero(bits) - first);
        }
    }
    list.resize(length, list.back());
}

// Calls visit(row, bits) for each piece of a row inside the box, while it returns true.
template <class Visit>
bool all_rows(SparseGrid& grid, glm::ivec3 low, glm::ivec3 high, Visit visit) {
    for (int x = low.x; x < high.x; x = (x | 15) + 1) {
        const int length = std::min(high.x, (x | 15) + 1) - x;
        const Row bits = ((1U << length) - 1) << (x & 15);
        for (int z = low.z; z < high.z; ++z) {
            for (int y = low.y; y < high.y; ++y) {
                if (!visit(grid.row(x, y, z), bits)) return false;
            }
        }
    }
    return true;
}

// Grows along x, then y, then z, across bricks, and takes the cells that it covers.
Box take_box(SparseGrid& grid, glm::ivec3 low) {
    glm::ivec3 high = low + glm::ivec3(0, 1, 1);
    do {
        const int run = std::countr_one(unsigned(grid.row(high.x, low.y, low.z) >> (high.x & 15)));
        if (run == 0) break;
        high.x += run;
    } while (high.x % brick_side == 0 && high.x < grid_side);

    for (const int axis : {1, 2}) {
        for (; high[axis] < grid_side; ++high[axis]) {
            glm::ivec3 slab_low = low;
            glm::ivec3 slab_high = high;
            slab_low[axis] = slab_high[axis]++;
            const auto full = [](Row row, Row bits) { return (row & bits) == bits; };
            if (!all_rows(grid, slab_low, slab_high, full)) break;
        }
    }
    all_rows(grid, low, high, [](Row& row, Row bits) {
        row &= ~bits;
        return true;
    });
    return {.low = low, .high = high};
}

void take_row_boxes(SparseGrid& grid, unsigned bricks, int y, int z, std::vector<Box>& boxes) {
    for (; bricks != 0; bricks &= bricks - 1) {
        const int x = brick_side * std::countr_zero(bricks);
        while (const Row row = grid.row(x, y, z)) {
            boxes.push_back(take_box(grid, {x + std::countr_zero(row), y, z}));
        }
    }
}

void add_boxes(SparseGrid& grid, const SlotFilter& filter, Shape& shape) {
    const int bricks = int(grid.corners.size());
    const int most_boxes = std::clamp(box_budget / bricks, least_brick_boxes, most_brick_boxes);
    Bounds<glm::ivec3> corners;
    for (int brick = 1; brick < bricks; ++brick) {
        BrickRows& rows = grid.unboxed[brick];
        mark_unboxed(grid.slots[brick], filter, rows);
        corners.add(grid.corners[brick]);
        if (estimate_boxes(rows) <= most_boxes) continue;
        add_porous_box(rows, grid.corners[brick], shape);
        rows.fill(0);
    }
    for (int z = corners.low.z; z < corners.high.z + brick_side; ++z) {
        for (int first_y = corners.low.y; first_y <= corners.high.y; first_y += brick_side) {
            const Row stored = grid.stored[brick_of(0, first_y, z) / bricks_a_side];
            for (int y = first_y; stored != 0 && y < first_y + brick_side; ++y) {
                take_row_boxes(grid, stored, y, z, shape.boxes);
            }
        }
    }
}

void copy_texels(const SparseGrid& grid, const Box& box, const SlotFilter& filter, Texel* texel) {
    for (int z = box.low.z; z < box.high.z; ++z) {
        for (int y = box.low.y; y < box.high.y; ++y) {
            for (int x = box.low.x; x < box.high.x;) {
                const BrickSlots& brick = grid.slots[grid.brick_at[brick_of(x, y, z)]];
                const std::uint8_t* row = &brick[brick_side * row_in_brick(y, z)];
                for (const int end = std::min(box.high.x, (x | 15) + 1); x < end; ++x) {
                    *texel++ = filter[row[x & 15]];
                }
            }
        }
    }
}

}  // namespace

Shape voxel_shape(std::span<const Voxel> voxels, std::span<const Material> materials) {
    SlotFilter opaque{};
    SlotFilter glass{};
    for (std::size_t slot = 1; slot < opaque.size(); ++slot) {
        const bool clear = slot < materials.size() && materials[slot].transparency > 0;
        (clear ? glass : opaque)[slot] = slot;
    }

    SparseGrid grid = sparse_grid(voxels);
    Shape shape;
    add_boxes(grid, opaque, shape);
    const std::size_t opaque_boxes = shape.boxes.size();
    if (glass != SlotFilter{}) add_boxes(grid, glass, shape);

    std::uint32_t texels = 0;
    for (std::size_t i = 0; i < shape.boxes.size(); ++i) {
        Box& box = shape.boxes[i];
        const glm::ivec3 size = box.high - box.low;
        box.glass = i >= opaque_boxes;
        box.first_texel = texels;
        texels += size.x * size.y * size.z;
    }
    reserve_in_large_pages(shape.texels, texels);
    shape.texels.resize(texels);
    for (const Box& box : shape.boxes) {
        copy_texels(grid, box, box.glass ? glass : opaque, &shape.texels[box.first_texel]);
    }
    return shape;
}

}  // namespace voxrender
