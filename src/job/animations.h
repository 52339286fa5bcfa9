// A turntable's outputs: animations, in which all that is not a frame stands side by side.
#pragma once

#include "job/plan.h"

namespace voxrender {

// Whether --out makes animations. A turntable's other outputs are pictures like any job's: its
// frames one by one or, with --atlas, a sprite sheet of them.
[[nodiscard]] bool is_animated(const JobOptions& job);

// Returns the files that it wrote, in order.
std::vector<Path> write_animations(const Plan& plan, const Reporter& reporter);

}  // namespace voxrender
