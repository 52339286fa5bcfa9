#include "image/image.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace voxrender {
namespace {

constexpr int run_length = 8;

constexpr auto alpha_bits = std::bit_cast<std::uint32_t>(Rgba{0, 0, 0, 255});

// Loops that use std::bit_cast are not vectorised.
std::uint32_t bits_of(const Rgba& pixel) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &pixel, sizeof bits);
    return bits;
}

// Returns false, and draws nothing, unless all of the target is zeros.
bool draw_over_nothing(const Rgba* source, Rgba* target, int count) {
    std::uint32_t any = 0;
    for (int x = 0; x < count; ++x) any |= bits_of(target[x]);
    if (any != 0) return false;
    for (int x = 0; x < count; ++x) {
        const std::uint32_t top = bits_of(source[x]);
        const std::uint32_t drawn = top & -std::uint32_t((top & alpha_bits) != 0);
        std::memcpy(static_cast<void*>(target + x), &drawn, sizeof drawn);
    }
    return true;
}

// Most of a sprite is runs of clear or of opaque pixels, which need no arithmetic.
void draw_row(const Rgba* source, Rgba* target, int count) {
    if (target->a == 0 && draw_over_nothing(source, target, count)) return;
    int x = 0;
    for (; x + run_length <= count; x += run_length) {
        std::uint32_t any = 0;
        std::uint32_t all = ~0U;
        for (int i = 0; i < run_length; ++i) {
            any |= bits_of(source[x + i]);
            all &= bits_of(source[x + i]);
        }
        if (std::bit_cast<Rgba>(all).a == 255) {
            std::memcpy(target + x, source + x, run_length * sizeof(Rgba));
        } else if (std::bit_cast<Rgba>(any).a != 0) {
            for (int i = x; i < x + run_length; ++i) target[i] = over(source[i], target[i]);
        }
    }
    for (; x < count; ++x) target[x] = over(source[x], target[x]);
}

// std::fill would go a byte at a time.
void fill_pixels(std::span<Rgba> pixels, Rgba color) {
    if (color == Rgba{}) {
        if (!pixels.empty()) std::memset(static_cast<void*>(pixels.data()), 0, pixels.size_bytes());
        return;
    }
    for (Rgba& pixel : pixels) std::memcpy(&pixel, &color, sizeof pixel);
}

void paint_row(Rgba color, std::span<Rgba> row) {
    if (color.a == 255) return fill_pixels(row, color);
    for (Rgba& pixel : row) pixel = over(color, pixel);
}

}  // namespace

CanvasPart part_in(const Canvas& canvas, Rect window) {
    CanvasPart part;
    for (const Panel& panel : canvas.panels) {
        if (intersection(window, panel.area).width > 0) part.panels.push_back(&panel);
    }
    for (const Sprite& sprite : canvas.sprites) {
        if (intersection(window, rect_of(sprite)).width > 0) part.sprites.push_back(&sprite);
    }
    return part;
}

void compose(const Canvas& canvas, const CanvasPart& part, Rect window, std::span<Rgba> pixels) {
    // An image alone is copied, which keeps the colours that were bled under its clear pixels.
    if (canvas.sprites.size() == 1 && canvas.panels.empty() && canvas.background.a == 0 &&
        rect_of(canvas.sprites[0]) == Rect{0, 0, canvas.width, canvas.height} &&
        intersection(window, rect_of(canvas.sprites[0])) == window) {
        for (int y = 0; y < window.height; ++y) {
            std::copy_n(&canvas.sprites[0].image.at(window.x, window.y + y), window.width,
                        &pixels[std::size_t(y) * window.width]);
        }
        return;
    }
    fill_pixels(pixels, canvas.background.a == 0 ? Rgba{} : canvas.background);
    const auto row_of = [&](Rect shown, int y) {
        return pixels.subspan(std::size_t(y - window.y) * window.width + shown.x - window.x,
                              shown.width);
    };
    for (const Panel* panel : part.panels) {
        const Rect shown = intersection(window, panel->area);
        for (int y = shown.y; y < shown.y + shown.height; ++y)
            paint_row(panel->color, row_of(shown, y));
    }
    for (const Sprite* sprite : part.sprites) {
        const Rect shown = intersection(window, rect_of(*sprite));
        for (int y = shown.y; y < shown.y + shown.height; ++y) {
            draw_row(&sprite->image.at(shown.x - sprite->x, y - sprite->y), row_of(shown, y).data(),
                     shown.width);
        }
    }
}

Canvas make_canvas(Image image) {
    Canvas canvas{.width = image.width, .height = image.height};
    canvas.sprites.push_back({.image = std::move(image)});
    return canvas;
}

Rgba over(Rgba top, Rgba bottom) {
    if (top.a == 0) return bottom;
    if (top.a == 255 || bottom.a == 0) return top;
    const unsigned top_weight = top.a * 255;
    const unsigned bottom_weight = bottom.a * (255 - top.a);
    const unsigned total = top_weight + bottom_weight;
    const auto mix = [&](unsigned upper, unsigned lower) -> std::uint8_t {
        return (upper * top_weight + lower * bottom_weight + total / 2) / total;
    };
    return {mix(top.r, bottom.r), mix(top.g, bottom.g), mix(top.b, bottom.b),
            std::uint8_t((total + 127) / 255)};
}

Image flatten(const Canvas& canvas) {
    return flatten(canvas, {0, 0, canvas.width, canvas.height});
}

Image flatten(const Canvas& canvas, Rect window) {
    Image image = make_image(window.width, window.height);
    compose(canvas, part_in(canvas, window), window, image.pixels);
    return image;
}

Rect enclosing(Rect first, Rect second) {
    if (first.width <= 0 || first.height <= 0) return second;
    if (second.width <= 0 || second.height <= 0) return first;
    const int x = std::min(first.x, second.x);
    const int y = std::min(first.y, second.y);
    return {x, y, std::max(first.x + first.width, second.x + second.width) - x,
            std::max(first.y + first.height, second.y + second.height) - y};
}

Rect intersection(Rect first, Rect second) {
    const int x = std::max(first.x, second.x);
    const int y = std::max(first.y, second.y);
    const int width = std::min(first.x + first.width, second.x + second.width) - x;
    const int height = std::min(first.y + first.height, second.y + second.height) - y;
    return width > 0 && height > 0 ? Rect{x, y, width, height} : Rect{};
}

Sprite crop(const Sprite& sprite, Rect window) {
    const Rect kept = intersection(rect_of(sprite), window);
    Sprite part{kept.x, kept.y, {kept.width, kept.height}};
    part.image.pixels.reserve(std::size_t(kept.width) * kept.height);
    for (int y = kept.y; y < kept.y + kept.height; ++y) {
        const Rgba* row = &sprite.image.at(kept.x - sprite.x, y - sprite.y);
        part.image.pixels.insert(part.image.pixels.end(), row, row + kept.width);
    }
    return part;
}

Sprite trim(const Sprite& sprite) {
    const Image& image = sprite.image;
    Rect shown;
    for (int y = 0; y < image.height; ++y) {
        int left = 0;
        int right = image.width;
        while (left < right && image.at(left, y).a == 0) ++left;
        while (left < right && image.at(right - 1, y).a == 0) --right;
        shown = enclosing(shown, {sprite.x + left, sprite.y + y, right - left, 1});
    }
    return crop(sprite, shown);
}

}  // namespace voxrender
