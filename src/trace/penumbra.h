// The SIMD kernel behind a soft sun: each sample against the boxes near its cone of rays, with the
// sun's points side by side in the lanes.
#pragma once

#include "trace/sun.h"

namespace voxrender {

// Sets `sunlight` to what tracing each of the `wanted` beams, a bit each, would leave. `rays` start
// at the samples. No candidate has holes.
void cast_penumbra(const Stage& stage, std::span<const Beam> beams, std::uint64_t wanted,
                   std::span<const Candidate> candidates, Rays& rays, Lanes<float>& sunlight);

}  // namespace voxrender
