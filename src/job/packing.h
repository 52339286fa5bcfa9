// --trim: cells without their empty borders, packed closely.
#pragma once

#include "job/layout.h"

namespace voxrender {

// Trims the cells' sprites, and packs them in order, so that a clip's frames stay together. A
// sprite that shows nothing keeps one pixel, since engines refuse a frame of none.
[[nodiscard]] std::vector<Page> trim_and_pack(const Plan& plan, std::span<const std::size_t> cells,
                                              std::span<Sprite> sprites);

}  // namespace voxrender
