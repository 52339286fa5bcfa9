// Renders a job and writes its files.
#pragma once

#include <vector>

#include "job/plan.h"

namespace voxrender {

// Returns the pictures that it wrote, in order.
std::vector<Path> run_plan(const Plan& plan, const Reporter& reporter);
std::vector<Path> run_job(const JobOptions& options, const Reporter& reporter);

}  // namespace voxrender
