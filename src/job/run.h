// Renders a job and writes its files.
#pragma once

#include <vector>

#include "job/plan.h"

namespace voxrender {

// Told of each file that a job has read, from any thread.
using InputsFound = std::function<void(const Path&)>;

// Throws if the options could not be carried out, whatever the models hold.
void check_job(const JobOptions& job);

// Each returns the pictures that it wrote, in order.
std::vector<Path> run_plan(const Plan& plan, const Reporter& reporter);
std::vector<Path> run_job(const JobOptions& options, AssetCache& cache, const Reporter& reporter,
                          const InputsFound& found);

}  // namespace voxrender
