// A job's cells as a test draws them: each `each` file on its own, and each cell framed as its
// golden was, so that no cell depends on another.
#pragma once

#include <exception>
#include <set>
#include <string>
#include <vector>

#include "golden/store/manifest.h"
#include "golden/suite/suite.h"

namespace voxrender {

struct TestedCell {
    std::string name;
    Shot shot;
    Rect window;
    Traits traits;
    std::shared_ptr<const Origin> origin;
};

// A character of a job that could not be planned. The job's others go on.
struct BrokenPart {
    std::vector<std::string> each;  // As an Origin has it.
    std::exception_ptr failure;
    Diagnostic error;
};

struct TestedJob {
    RenderSettings settings;  // But for the window.
    Hashes inputs;            // Of each file that was read, by its path from the suite's folder.
    std::map<std::string, Path> paths;  // Of the inputs, whose names may not spell them.
    std::set<std::string> palettes;     // Among the inputs.
    std::set<std::string> pose_tables;
    std::vector<TestedCell> cells;
    std::vector<BrokenPart> broken;

    // Whether a broken part may be what made this golden.
    [[nodiscard]] bool may_make(const std::string& cell) const;
    void require_whole() const;  // Throws the first broken part's failure.
};

[[nodiscard]] TestedJob plan_tested_job(const Suite& suite, const SuiteJob& job,
                                        const Manifest& approved, const Reporter& reporter);

// Calls `take` with each of the chosen cells' place in `chosen` and its trimmed sprite, from any
// thread.
void draw_cells(const TestedJob& job, const std::vector<std::size_t>& chosen,
                const std::function<void(std::size_t, const Sprite&)>& take);

}  // namespace voxrender
