// Which cells go in which file.
#pragma once

#include "job/plan/plan.h"

namespace voxrender {

struct Output {
    Path picture;
    Path atlas;                      // Empty for none.
    std::vector<std::size_t> cells;  // Of the plan, in its order.
};

// One for each combination of the axes that --out names in braces.
[[nodiscard]] std::vector<Output> split_outputs(const Plan& plan, const OutputOptions& options);

// NAME-01.png for page 0; the path itself when there is one page.
[[nodiscard]] Path page_path(const Path& path, std::size_t page, std::size_t pages);

// The files that would pass for part of an output that now has this many pages: the other pages of
// an earlier run, and the numbered frames after a clip's last. Some may not exist.
[[nodiscard]] std::vector<Path> stale_files(const Plan& plan, const OutputOptions& options,
                                            const Output& output, std::size_t pages);

}  // namespace voxrender
