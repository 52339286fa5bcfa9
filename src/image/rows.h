// A canvas, row by row.
#pragma once

#include "image/image.h"

namespace voxrender {

// The sprites that reach into a window, in their order. A sheet may have thousands of others.
[[nodiscard]] std::vector<const Sprite*> sprites_in(const Canvas& canvas, Rect window);

// Fills `pixels` with a window that lies within the one that `sprites` were listed for.
void compose(const Canvas& canvas, std::span<const Sprite* const> sprites, Rect window,
             std::span<Rgba> pixels);

}  // namespace voxrender
