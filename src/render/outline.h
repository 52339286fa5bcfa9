// Lines around a picture and between its parts, drawn from passes of the same view.
#pragma once

#include <functional>

#include "render/shot.h"

namespace voxrender {

// The same for every palette. Empty where no line needs them.
struct OutlinePasses {
    Sprite parts;
    Sprite distance;
    Sprite values;  // Of the look, if its line is made of them and the window crops the model.
    Sprite behind_glass;  // For `pixel`, which needs it with or without lines.
};

[[nodiscard]] inline bool holds(const Sprite& sprite, glm::ivec2 at) {
    return at.x >= sprite.x && at.x < sprite.x + sprite.image.width && at.y >= sprite.y &&
           at.y < sprite.y + sprite.image.height;
}

// Clear outside it.
[[nodiscard]] inline Rgba pixel_at(const Sprite& sprite, glm::ivec2 at) {
    return holds(sprite, at) ? sprite.image.at(at.x - sprite.x, at.y - sprite.y) : Rgba{};
}

// `render` draws the view with other settings.
[[nodiscard]] OutlinePasses outline_passes(
    const RenderSettings& settings, bool has_glass,
    const std::function<Sprite(const RenderSettings&)>& render);

// In a normal or depth map the outer line repeats the nearest values, and there are no others.
// The look `pixel` is outlined in its codes.
[[nodiscard]] Sprite outlined(Sprite sprite, const OutlinePasses& passes,
                              const RenderSettings& settings);

}  // namespace voxrender
