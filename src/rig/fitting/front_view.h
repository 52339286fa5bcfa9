// A block of voxels as it is seen from the front, about the line that parts its left and right.
#pragma once

#include "rig/fitting/block.h"

namespace voxrender {

using Counts = std::vector<int>;

// 0 if there are none.
[[nodiscard]] int median_of(Counts values);

// Rows count from the soles up, and columns from the midline out. Only what both sides have is
// counted, which leaves out whatever one hand holds. +X is taken for the right.
struct FrontView {
    const VoxelBlock& block;
    int floor = 0;   // The Z of row 0.
    int height = 0;  // To the top of the midline: without ears, horns or a spear.
    int right = 0;   // The X of column 0 on each side: the same if the width is odd.
    int left = 0;
    int columns = 0;
    double symmetry = 0;         // Of its outline, from 0 to 1.
    double mirrored = 0;         // The share of its voxels with a twin of their colour.
    std::vector<Counts> depths;  // By row and column.

    [[nodiscard]] bool both(int column, int y, int row) const {
        return block.at({right + column, y, floor + row}) != 0 &&
               block.at({left - column, y, floor + row}) != 0;
    }

    // One past the first run of columns that hold something.
    [[nodiscard]] int run_end(int row) const;
    [[nodiscard]] int area(int row, int most_columns) const;

    // The slot that is seen there from +Y, if `way` is 1, or from -Y.
    [[nodiscard]] std::uint8_t outermost(int x, int row, int way) const;

    // On the right, and through the whole block from front to back.
    [[nodiscard]] CellBox right_box(int from_column, int to_column, int from_row, int to_row) const;
    [[nodiscard]] CellBox mirror(CellBox box) const;

    // Around what both sides have in a box on the right.
    [[nodiscard]] CellBox shared_in(const CellBox& room) const;

    // The same, of only what is joined to something at that Y.
    [[nodiscard]] CellBox joined_in(const CellBox& room, int y) const;
};

[[nodiscard]] FrontView front_view(const VoxelBlock& block);

// With the same rows and columns, of what is left of its block.
[[nodiscard]] FrontView front_view(const VoxelBlock& remains, const FrontView& whole);

}  // namespace voxrender
