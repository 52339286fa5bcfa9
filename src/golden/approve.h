// Making a test's pictures the goldens, without rendering again.
#pragma once

#include <string>
#include <vector>

#include "golden/revise.h"
#include "golden/suite/suite.h"

namespace voxrender {

struct ApproveOptions {
    Path from;  // A test's output folder.
    // Each matches jobs and "job/cell" names, or failing that, cells' own names.
    std::vector<std::string> globs;
    // The cells that changed through these alone are chosen too. With neither list, all are.
    std::vector<std::string> files;
    bool accept = true;  // Otherwise only cells that passed are brought up to date.
    bool prune = false;
    bool dry_run = false;
};

struct Approval {
    std::vector<std::string> accepted;  // Cells, as "job/cell".
    std::vector<std::string> pruned;
    std::size_t orphans_kept = 0;  // Among the chosen cells, for want of `prune`.
    std::size_t shared = 0;  // Cells that changed through one of the `files`, but not it alone.
    FileChanges files;
};

// Changes every file or none, and warns when the inputs or goldens are not those that were tested.
[[nodiscard]] Approval approve(const Suite& suite, const ApproveOptions& options,
                               const Reporter& reporter);

// Moves the suite's goldens to that store, and says so in its file. Throws an Error, and changes
// nothing, unless they all pass.
[[nodiscard]] FileChanges change_store(Suite suite, Store store, const Reporter& reporter);

}  // namespace voxrender
