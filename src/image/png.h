// PNG files, in memory. The bytes written never depend on the number of threads.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"
#include "image/image.h"

namespace voxrender {

// No file with more pixels than this is decoded.
inline constexpr std::size_t max_image_pixels = std::size_t{1} << 28;

// Throws an Error about `name` past that limit.
void check_image_size(std::size_t width, std::size_t height, const Place& name);

// Makes fully transparent pixels all zeros.
void clear_hidden_colors(std::span<Rgba> pixels);

// Built for speed, on all threads. Requires at least one pixel.
[[nodiscard]] std::string encode_png(const Canvas& canvas);

// Slower and smaller, for files kept in version control. Requires at least one pixel.
[[nodiscard]] std::string encode_small_png(const Image& image);

[[nodiscard]] bool is_png(std::string_view bytes);

// Whether it has frames besides the picture that decode_png gives.
[[nodiscard]] bool is_animated_png(std::string_view bytes);

// The usual kind of PNG, 8-bit colour without interlacing, decoded a few rows at a time.
struct PngRows {
    int width = 0;
    int height = 0;
    // Appends the next rows, as decode_png gives them. False if the file is damaged.
    std::function<bool(int rows, std::vector<Rgba>& pixels)> read;
};

// Empty for other kinds, for animations and for damaged files. `bytes` must outlive it.
[[nodiscard]] std::optional<PngRows> open_png_rows(std::string_view bytes);

// Any kind of PNG, as 8-bit RGBA; fully transparent pixels become zero. Errors start with `name`.
[[nodiscard]] Image decode_png(std::string_view bytes, const Place& name);

}  // namespace voxrender
