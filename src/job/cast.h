// The characters of a job: its FILEs with each combination of its --each matches.
#pragma once

#include "job/plan.h"

namespace voxrender {

struct CastMember {
    std::vector<int> place;  // On the file axes.
    Actor actor;
};

// Adds the file axes, the project's defaults, the turn and the files read to the plan.
[[nodiscard]] std::vector<CastMember> load_cast(Plan& plan, AssetCache& cache,
                                                const Reporter& reporter);

// The files that the options name, with what folders and globs hold now. Some may not exist.
[[nodiscard]] std::vector<Path> named_inputs(const JobOptions& job);

// Steps `place` to the next combination of the axes' values, the last fastest. False after the
// last.
bool next_place(std::vector<int>& place, std::span<const Axis> axes);

// Throws if a job would have this many cells.
void check_cell_count(double count);

}  // namespace voxrender
