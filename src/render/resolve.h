// From shaded samples to pixels, under a palette. It takes no rays.
#pragma once

#include <span>
#include <vector>

#include "render/shot.h"

namespace voxrender {

// One tile's samples, batch after batch of up to max_planes planes. Each batch is followed by
// another of the same size for each layer of glass in front of it, the nearest first.
struct TileSamples {
    glm::ivec2 corner{0};
    std::size_t first = 0;
    std::array<std::uint8_t, max_aa * max_aa / max_planes> glass_layers{};  // By batch.
};

// The shaded samples of some tiles.
struct Samples {
    std::vector<TileSamples> tiles;
    std::vector<std::uint16_t> material;
    std::vector<std::int32_t> light;  // The bytes of an Rgba, which would be copied one by one.
};

// The colour of each of the scene's materials in a shot.
[[nodiscard]] std::vector<Rgba> shot_colors(const Shot& shot, const Look& look);

// Writes the tiles' pixels where they lie within the sprite.
void resolve(const Samples& samples, std::span<const Rgba> colors, const RenderSettings& settings,
             Sprite& sprite);

}  // namespace voxrender
