#include "core/color.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace voxrender {
namespace {

// x to the power 2.4 is x squared times the fifth root of that, which Newton's method finds.
constexpr double decode_srgb(double level) {
    const double encoded = level / 255;
    if (encoded <= 0.04045) return encoded / 12.92;
    const double base = (encoded + 0.055) / 1.055;
    double root = 1;
    for (int i = 0; i < 16; ++i) root = (4 * root + base * base / (root * root * root * root)) / 5;
    return base * base * root;
}

constexpr std::array<float, 256> decoded_levels(double offset) {
    std::array<float, 256> table{};
    for (int level = 0; level < 256; ++level) table[level] = decode_srgb(level + offset);
    return table;
}

}  // namespace

std::optional<Rgba> parse_hex_color(std::string_view text) {
    if (!text.starts_with('#') || (text.size() != 7 && text.size() != 4)) return std::nullopt;
    unsigned value = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + 1, end, value, 16).ptr != end) return std::nullopt;
    const auto channel = [&](int place) -> std::uint8_t {
        return text.size() == 7 ? value >> 8 * place : (value >> 4 * place & 15) * 17;
    };
    return Rgba{channel(2), channel(1), channel(0), 255};
}

std::string hex_color(Rgba color) {
    return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
}

float srgb_to_linear(std::uint8_t level) {
    static constexpr std::array<float, 256> table = decoded_levels(0);
    return table[level];
}

std::uint8_t linear_to_srgb(float light) {
    static constexpr std::array<float, 256> halfway = decoded_levels(0.5);
    return std::upper_bound(halfway.begin(), halfway.end() - 1, light) - halfway.begin();
}

}  // namespace voxrender
