// Two models side by side, from the side that shows most of what differs.
#pragma once

#include "diff/model_diff.h"
#include "image/image.h"

namespace voxrender {

// One code for the differences of models and of pictures.
inline constexpr Rgba added_color{0, 200, 83, 255};
inline constexpr Rgba removed_color{41, 121, 255, 255};
inline constexpr Rgba recolored_color{255, 0, 144, 255};

// Opaque, and the same size for any models. Requires the difference of these two.
[[nodiscard]] Canvas draw_diff(const Model& before, const Model& after, const ModelDiff& diff);

}  // namespace voxrender
