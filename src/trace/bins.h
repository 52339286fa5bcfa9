// Boxes sorted into a grid by where they land in a view. For rays from one eye, or parallel ones,
// a cell's list is found without walking a hierarchy.
#pragma once

#include <span>
#include <vector>

#include "trace/camera.h"
#include "trace/stage.h"

namespace voxrender {

// Pixels and depths that hold every hit on a box, with room for rounding.
struct Footprint {
    glm::vec3 low{0.0F};
    glm::vec3 high{0.0F};
    std::uint32_t box = 0;
};

[[nodiscard]] std::vector<Footprint> footprints(const Stage& stage, const View& view, Seen seen);

void sort_nearest_first(std::vector<Footprint>& footprints);

struct Bins {
    glm::vec2 corner{0.0F};
    float cell_size = 1;
    glm::ivec2 cells{0};
    std::vector<std::uint32_t> starts;  // Of each cell's list in `entries`, and one past the last.
    std::vector<Footprint> entries;     // Each list keeps the order that they were given in.

    // It may lie one cell outside the grid.
    [[nodiscard]] glm::ivec2 cell_of(glm::vec2 point) const {
        const glm::vec2 cell = (point - corner) / cell_size + 1.0F;
        return glm::ivec2(glm::clamp(cell, glm::vec2(0), glm::vec2(cells + 1))) - 1;
    }
    [[nodiscard]] std::span<const Footprint> list(int x, int y) const {
        const std::size_t cell = std::size_t(y) * cells.x + x;
        return {entries.data() + starts[cell], entries.data() + starts[cell + 1]};
    }
};

[[nodiscard]] Bins make_bins(std::span<const Footprint> footprints, glm::vec2 corner,
                             float cell_size, glm::ivec2 cells);

// Calls visit(x, y) for each cell of the grid that a rectangle touches.
template <class Visit>
void each_cell(const Bins& bins, glm::vec2 low, glm::vec2 high, Visit visit) {
    const glm::ivec2 first = glm::max(bins.cell_of(low), 0);
    const glm::ivec2 last = glm::min(bins.cell_of(high), bins.cells - 1);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) visit(x, y);
    }
}

}  // namespace voxrender
