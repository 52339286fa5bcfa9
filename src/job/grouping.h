// The order of an output's cells, the rows that they fall into, and what each is called.
#pragma once

#include "job/plan.h"

namespace voxrender {

struct RowCell {
    std::size_t cell = 0;
    std::vector<std::string> label;  // Its lines.
    bool starts_run = false;  // A run is one move, or one sweep of the axis that runs across.
};

struct Row {
    std::string section;  // A weapon set, say. Empty when there are none.
    std::vector<RowCell> cells;
};

// The cells in order, a row for each section, not yet wrapped.
[[nodiscard]] std::vector<Row> group_cells(const Plan& plan, std::span<const std::size_t> cells);

// Rows of at most `columns` cells, which break between runs where they can.
[[nodiscard]] std::vector<Row> wrap_rows(const std::vector<Row>& sections, int columns);

// The axes on which the cells differ.
[[nodiscard]] std::vector<std::size_t> varying_axes(const Plan& plan,
                                                    std::span<const std::size_t> cells);

}  // namespace voxrender
