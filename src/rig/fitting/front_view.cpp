#include "rig/fitting/front_view.h"

#include <numeric>
#include <utility>

namespace voxrender {
namespace {

// How many voxels lie behind each other, by Z and X from the block's corner.
std::vector<Counts> count_through(const VoxelBlock& block) {
    const glm::ivec3 size = block.box.high - block.box.low;
    std::vector<Counts> seen(size.z, Counts(size.x));
    for (int z = 0; z < size.z; ++z) {
        for (int y = 0; y < size.y; ++y) {
            const std::uint8_t* slots =
                &block.slots[block.index(block.box.low + glm::ivec3(0, y, z))];
            for (int x = 0; x < size.x; ++x) seen[z][x] += slots[x] != 0 ? 1 : 0;
        }
    }
    return seen;
}

void measure_depths(FrontView& view, const std::vector<Counts>& seen) {
    const glm::ivec3 low = view.block.box.low;
    view.depths.clear();
    for (const Counts& row : std::span(seen).subspan(view.floor - low.z)) {
        Counts& depths = view.depths.emplace_back(view.columns + 1);
        for (int column = 0; column < view.columns; ++column)
            depths[column] =
                std::min(row[view.right - low.x + column], row[view.left - low.x - column]);
    }
}

int count_twins(const FrontView& view) {
    const VoxelBlock& block = view.block;
    int twins = 0;
    for (int z = block.box.low.z; z < block.box.high.z; ++z) {
        for (int y = block.box.low.y; y < block.box.high.y; ++y) {
            const std::uint8_t* right = &block.slots[block.index({view.right, y, z})];
            const std::uint8_t* left = right + view.left - view.right;
            for (int column = 0; column < view.columns; ++column) {
                if (right[column] == 0 || left[-column] == 0) continue;
                twins += right[column] == left[-column] && right + column != left ? 2 : 1;
            }
        }
    }
    return twins;
}

}  // namespace

int median_of(Counts values) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

int FrontView::run_end(int row) const {
    const auto first = std::ranges::find_if(depths[row], [](int depth) { return depth > 0; });
    if (first == depths[row].end()) return 0;
    return int(std::find(first, depths[row].end(), 0) - depths[row].begin());
}

int FrontView::area(int row, int most_columns) const {
    const auto start = depths[row].begin();
    return std::accumulate(start, start + std::min(run_end(row), most_columns), 0);
}

std::uint8_t FrontView::outermost(int x, int row, int way) const {
    const glm::ivec3 first(x, way > 0 ? block.box.high.y - 1 : block.box.low.y, floor + row);
    if (!box_holds(block.box, first)) return 0;
    for (int index = block.index(first), rest = block.size.y - 2; rest > 0;
         --rest, index -= way * block.size.x) {
        if (block.slots[index] != 0) return block.slots[index];
    }
    return 0;
}

CellBox FrontView::right_box(int from_column, int to_column, int from_row, int to_row) const {
    return {{right + from_column, block.box.low.y, floor + from_row},
            {right + to_column, block.box.high.y, floor + to_row}};
}

CellBox FrontView::mirror(CellBox box) const {
    if (!box.empty())
        box.low.x = left + right + 1 - std::exchange(box.high.x, left + right + 1 - box.low.x);
    return box;
}

CellBox FrontView::shared_in(const CellBox& room) const {
    CellBox box;
    const CellBox within = shared_box(room, right_box(0, columns, 0, std::ssize(depths)));
    for_cells(within, [&](glm::ivec3 cell) {
        const int index = block.index(cell);
        if (block.slots[index] != 0 && block.slots[index + left + right - 2 * cell.x] != 0)
            box.add({cell, cell + 1});
    });
    return box;
}

CellBox FrontView::joined_in(const CellBox& room, int y) const {
    CellBox start = room;
    start.low.y = y;
    start.high.y = y + 1;
    return box_around(joined_cells(block, start, block.face_steps(), [&](glm::ivec3 cell) {
        return box_holds(room, cell) && both(cell.x - right, cell.y, cell.z - floor);
    }));
}

FrontView front_view(const VoxelBlock& block) {
    FrontView view{block, block.box.low.z};
    const std::vector<Counts> seen = count_through(block);
    const int width = block.box.high.x - block.box.low.x;
    int total = 0;
    for (const Counts& row : seen) total = std::accumulate(row.begin(), row.end(), total);
    int best_sum = 0;
    for (int sum = width / 2; sum < width * 3 / 2; ++sum) {
        int shared = 0;
        for (const Counts& row : seen) {
            for (int x = std::max(0, sum - width + 1); x <= std::min(sum, width - 1); ++x)
                shared += std::min(row[x], row[sum - x]);
        }
        if (double(shared) / total <= view.symmetry) continue;
        view.symmetry = double(shared) / total;
        best_sum = sum;
    }
    view.columns = std::min(best_sum / 2 + 1, width - (best_sum + 1) / 2);
    view.left = block.box.low.x + best_sum / 2;
    view.right = block.box.low.x + (best_sum + 1) / 2;
    view.mirrored = double(count_twins(view)) / total;
    measure_depths(view, seen);
    // A staff may reach below the feet.
    int below = 0;
    while (below + 1 < std::ssize(seen) && view.run_end(below) == 0) ++below;
    view.depths.erase(view.depths.begin(), view.depths.begin() + below);
    view.floor += below;
    view.height = std::ssize(view.depths);
    while (view.height > 0 && view.depths[view.height - 1][0] == 0) --view.height;
    return view;
}

FrontView front_view(const VoxelBlock& remains, const FrontView& whole) {
    FrontView view{remains, whole.floor, whole.height, whole.right, whole.left, whole.columns};
    measure_depths(view, count_through(remains));
    return view;
}

}  // namespace voxrender
