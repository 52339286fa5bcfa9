// Sends paths through the pixels of a tile, and traces their rays until none is left.
#pragma once

#include <memory>

#include "shaders/path/develop.h"
#include "shaders/path/paths.h"

namespace voxrender {

// `boxes` are those that may show in the tile at `corner`.
[[nodiscard]] std::unique_ptr<Negative> expose_tile(const World& world, const View& view,
                                                    glm::ivec2 corner,
                                                    std::span<const Footprint> boxes);

}  // namespace voxrender
