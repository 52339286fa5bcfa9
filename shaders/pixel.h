// The look `pixel` shades in codes: a material, and which of its few shades. Lines are drawn in
// codes too, and only then do they become colours.
#pragma once

#include <array>
#include <span>

#include "shaders/look.h"

namespace voxrender {

// `ink` is no shade of the material, but the outline colour that the user chose.
enum class Shade : std::uint8_t { light, plain, dim, dark, line, ink };

// By Shade, without `ink`.
using Shades = std::array<Rgba, 5>;

// The floor's shadow has material 0, and is the only code that is not opaque.
[[nodiscard]] inline Rgba shade_code(int material, Shade shade) {
    return {std::uint8_t(material), std::uint8_t(material >> 8), std::uint8_t(shade), 255};
}

[[nodiscard]] inline int material_in(Rgba code) {
    return code.r | code.g << 8;
}

// `plain` is the colour itself. With a palette, each is one of its colours, and none is lighter
// than the one before.
[[nodiscard]] Shades shades_of(Rgba color, std::span<const Rgba> palette);

// What is behind glass keeps its colour if it is the more vivid. Otherwise it is painted in the
// glass's shades, by how light it is.
[[nodiscard]] Rgba shade_through(const Shades& glass, Shade own, const Shades& behind, Shade seen,
                                 float transparency);

// The codes of `pixel`, as if there were no glass.
extern const Look behind_glass_look;

// The colour itself if the palette is empty.
[[nodiscard]] Rgba nearest_color(Rgba color, std::span<const Rgba> palette);

}  // namespace voxrender
