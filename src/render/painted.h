// Shots in a look that paints its pixels itself.
#pragma once

#include "render/shot.h"

namespace voxrender {

[[nodiscard]] Sprite paint_sprite(const Stage& stage, const Shot& shot,
                                  const RenderSettings& settings);

}  // namespace voxrender
