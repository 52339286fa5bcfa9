// Eight-bit sRGB colours.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace voxrender {

// Alpha is straight. In a picture, a fully transparent pixel is all zeros.
struct Rgba {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    std::uint8_t a = 0;

    bool operator==(const Rgba&) const = default;
};

// An opaque colour from "#rrggbb" or "#rgb".
[[nodiscard]] std::optional<Rgba> parse_hex_color(std::string_view text);
[[nodiscard]] std::string hex_color(Rgba color);

// The sRGB curve, the same on every machine. Linear light runs from 0 to 1, and is clamped.
[[nodiscard]] float srgb_to_linear(std::uint8_t level);
[[nodiscard]] std::uint8_t linear_to_srgb(float light);

}  // namespace voxrender
