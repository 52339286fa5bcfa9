// Traces and shades one view of a stage, in square blocks that run in parallel.
#pragma once

#include <functional>

#include "render/resolve.h"

namespace voxrender {

// The pixels of the window that a shot can touch.
[[nodiscard]] Rect drawn_area(const Shot& shot, const RenderSettings& settings);

// Calls `take` from any thread with the samples of a few tiles, which last only for that call.
void sample_view(const Stage& stage, const Camera& camera, const RenderSettings& settings,
                 Rect area, const std::function<void(const Samples&)>& take);

}  // namespace voxrender
