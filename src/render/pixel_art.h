// From the codes of the look `pixel` to colours.
#pragma once

#include "render/shot.h"

namespace voxrender {

// `behind` is the same view in behind_glass_look, if it has any glass.
void color_codes(Sprite& sprite, const Sprite& behind, const Shot& shot,
                 const RenderSettings& settings);

}  // namespace voxrender
