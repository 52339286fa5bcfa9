#include "image/bleed.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/parallel.h"

namespace voxrender {

// The nearest in its row, and then the nearest of those in its column.
void bleed(Image& image) {
    constexpr std::uint16_t none_yet = 0xFFFE;
    constexpr int strip_width = 256;
    std::vector<std::uint16_t> steps(image.pixels.size());
    const auto offer = [away = steps.data(), pixels = image.pixels.data()](std::size_t from,
                                                                           std::size_t to) {
        if (away[from] + 1 >= away[to]) return;
        away[to] = away[from] + 1;
        pixels[to] = std::bit_cast<Rgba>(std::bit_cast<std::uint32_t>(pixels[from]) &
                                         std::bit_cast<std::uint32_t>(Rgba{255, 255, 255, 0}));
    };
    const std::size_t width = image.width;
    for_each_index(image.height, [&, offer](std::size_t y) {
        const std::size_t first = y * width;
        const std::size_t end = first + width;
        for (std::size_t i = first; i < end; ++i) steps[i] = image.pixels[i].a > 0 ? 0 : none_yet;
        if (std::count(&steps[first], &steps[first] + width, 0) == 0) return;
        for (std::size_t i = first + 1; i < end; ++i) offer(i - 1, i);
        for (std::size_t i = end - 1; i > first; --i) offer(i, i - 1);
    });
    for_each_index((width + strip_width - 1) / strip_width, [&](std::size_t strip) {
        const std::size_t end = std::min(width, (strip + 1) * strip_width);
        const auto offer_row = [=](int from, int to) {
            for (std::size_t x = strip * strip_width; x < end; ++x)
                offer(from * width + x, to * width + x);
        };
        for (int y = 1; y < image.height; ++y) offer_row(y - 1, y);
        for (int y = image.height - 1; y > 0; --y) offer_row(y, y - 1);
    });
}

}  // namespace voxrender
