// The path tracer, under any daylight.
#pragma once

#include "shaders/look.h"
#include "shaders/path/daylight.h"

namespace voxrender {

// `daylight` stands in for the painting's own sun and daylight.
void trace_picture(const Painting& painting, const Daylight& daylight, const TakeTile& take);

}  // namespace voxrender
