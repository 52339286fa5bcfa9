// Rendering a suite's cells and comparing each with its golden, at once or in shards.
#pragma once

#include <string>
#include <vector>

#include "golden/report/results.h"
#include "golden/suite/suite.h"

namespace voxrender {

struct TestOptions {
    Path out;
    Shard shard;
    std::vector<std::string> jobs;  // Globs; none means the whole suite.
    std::string against;            // A revision in git, to stand for the goldens.
    bool renew = false;             // An approval of the run will write every golden afresh.
};

// Writes the pictures and reports in `out`, and nothing among the goldens. A job that cannot be
// rendered is reported, and the others go on.
[[nodiscard]] Results test_suite(const Suite& suite, const TestOptions& options,
                                 const Reporter& reporter);

// Writes in `out` what one unsharded test would have. Throws an Error unless `folders` hold every
// shard once, all of the same suite and inputs.
[[nodiscard]] Results merge_shards(const std::vector<Path>& folders, const Path& out);

}  // namespace voxrender
