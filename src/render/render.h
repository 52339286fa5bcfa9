// The one renderer: shots in, sprites out, on all cores. A sprite's place counts from its cell's
// anchor. It lies within the window, and may have a transparent border.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "render/shot.h"

namespace voxrender {

// Calls `take` once for each shot, from any thread and in any order.
void render_shots(std::span<const Shot> shots, const RenderSettings& settings,
                  const std::function<void(std::size_t shot, Sprite)>& take);

// The same for lists of shots that are needed together, such as the pages of a sheet. Lists that
// differ only in their recolors are traced once, and only a few lists are in memory at a time.
// `finished` is called for each sprite.
void render_lists(std::span<const std::vector<Shot>> lists, const RenderSettings& settings,
                  const std::function<void(std::size_t list, std::vector<Sprite>)>& take,
                  const std::function<void()>& finished);

}  // namespace voxrender
