// The same job for each model under a folder.
#pragma once

#include "job/run.h"

namespace voxrender {

[[nodiscard]] bool is_folder_job(const JobOptions& options);

// Throws if no model in the folder could be drawn with these options.
void check_folder_job(const JobOptions& options);

// Requires one FILE, a folder. The outputs mirror its tree under --out, or where {file} stands in
// it. A model that fails is reported and the rest go on; returns how many failed.
[[nodiscard]] std::size_t run_folder(
    const JobOptions& options, const Reporter& reporter,
    const InputsFound& found = [](const Path&) {});

}  // namespace voxrender
