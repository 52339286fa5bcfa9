// A job's options, expanded to the cells that it draws.
#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "job/options.h"
#include "job/turntable.h"

namespace voxrender {

inline constexpr int max_image_side = 8192;
inline constexpr std::size_t max_cells = 2'000'000;

struct Axis {
    // "file" for the first --each, then "file2" and so on; "pose", "view", a ramp's name, "frame".
    std::string name;
    std::vector<std::string> values;
};

struct Cell {
    std::vector<int> place;  // Which value of each axis; -1 for the frame of a still.
    double seconds = 0;      // How long it shows in an animation.
    Shot shot;
};

struct Plan {
    JobOptions options;       // With the project's defaults.
    std::vector<Axis> axes;   // The files, pose, view, the ramps, frame.
    std::vector<Cell> cells;  // In the order of their places.
    RenderSettings settings;
    Turn turn;                 // Of a turntable.
    std::vector<Path> files;   // Every model file that was read.
    std::vector<Path> tables;  // Every other input.
};

[[nodiscard]] Plan plan_job(const JobOptions& options, const Reporter& reporter);

// The same, sharing parsed files with other jobs.
[[nodiscard]] Plan plan_job(const JobOptions& options, AssetCache& cache, const Reporter& reporter);

// Its values joined with "/". Unique in its plan.
[[nodiscard]] std::string cell_name(const Plan& plan, const Cell& cell);

// Its value on the named axis; empty if it has none.
[[nodiscard]] std::string cell_value(const Plan& plan, const Cell& cell, std::string_view axis);

[[nodiscard]] std::optional<std::size_t> find_axis(const Plan& plan, std::string_view name);

}  // namespace voxrender
