#include "golden/compare.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/parallel.h"
#include "diff/picture.h"

namespace voxrender {
namespace {

int distance(Rgba first, Rgba second) {
    const int alpha = std::abs(first.a - second.a);
    if (first.a == 0 || second.a == 0) return alpha;
    return std::max({alpha, std::abs(first.r - second.r), std::abs(first.g - second.g),
                     std::abs(first.b - second.b)});
}

Rgba difference_color(Rgba before, Rgba after, int largest) {
    if (before.a == 0 && after.a == 0) return {};
    if (before == after) {
        const auto grey = std::uint8_t(64 + (2 * after.r + 5 * after.g + after.b) / 12);
        return {grey, grey, grey, std::uint8_t((after.a + 1) / 2)};
    }
    const Rgba color = before.a == after.a  ? recolored_color
                       : before.a < after.a ? added_color
                                            : removed_color;
    return 4 * distance(before, after) >= largest ? color : over({255, 255, 255, 160}, color);
}

// Calls visit(old, new) where a row of two sprites of one size differs. Returns the span of the
// pixels for which it said true.
template <class Visit>
Rect visit_differences(const Sprite& before, const Sprite& after, int y, Visit visit) {
    const int width = before.image.width;
    const Rgba* old_row = before.image.pixels.data() + std::size_t(y) * width;
    const Rgba* new_row = after.image.pixels.data() + std::size_t(y) * width;
    if (width == 0 || std::memcmp(old_row, new_row, width * sizeof(Rgba)) == 0) return {};
    int left = width;
    int right = 0;
    for (int x = 0; x < width; ++x) {
        if (old_row[x] == new_row[x] || !visit(old_row[x], new_row[x])) continue;
        left = std::min(left, x);
        right = x + 1;
    }
    return left < right ? Rect{before.x + left, before.y + y, right - left, 1} : Rect{};
}

}  // namespace

std::vector<Option> tolerance_options(Tolerance& target) {
    return {
        {"tolerance", "LEVELS", "Ignore differences up to this, out of 255",
         [&target](const OptionValue& value) { target.levels = whole_value(value, 0, 254); }},
        {"tolerance-pixels", "N", "Let this many pixels differ by more",
         [&target](const OptionValue& value) { target.pixels = whole_value(value, 0, 1 << 30); }}};
}

Sprite reframe(const Sprite& sprite, Rect frame) {
    Sprite framed{frame.x, frame.y, make_image(frame.width, frame.height)};
    const Rect kept = intersection(rect_of(sprite), frame);
    for (int y = kept.y; y < kept.y + kept.height; ++y) {
        std::copy_n(&sprite.image.at(kept.x - sprite.x, y - sprite.y), kept.width,
                    &framed.image.at(kept.x - frame.x, y - frame.y));
    }
    return framed;
}

Difference compare(const Sprite& before, const Sprite& after, Tolerance tolerance) {
    const Rect frame = enclosing(rect_of(before), rect_of(after));
    if (rect_of(before) != rect_of(after)) {
        return compare(reframe(before, frame), reframe(after, frame), tolerance);
    }
    Difference difference;

    const auto measure = [&](Rgba old_pixel, Rgba new_pixel) {
        const int levels = distance(old_pixel, new_pixel);
        difference.pixels += levels > 0 ? 1 : 0;
        difference.beyond_tolerance += levels > tolerance.levels ? 1 : 0;
        difference.largest = std::max(difference.largest, levels);
        difference.outline_moved |= old_pixel.a != new_pixel.a;
        return levels > 0;
    };
    const auto is_strong = [&](Rgba old_pixel, Rgba new_pixel) {
        return 2 * distance(old_pixel, new_pixel) >= difference.largest;
    };
    Rect& bounds = difference.bounds;
    for (int y = 0; y < frame.height; ++y) {
        bounds = enclosing(bounds, visit_differences(before, after, y, measure));
    }
    for (int y = bounds.y; y < bounds.y + bounds.height; ++y) {
        difference.strongest = enclosing(difference.strongest,
                                         visit_differences(before, after, y - frame.y, is_strong));
    }
    difference.tolerated = difference.beyond_tolerance <= std::size_t(tolerance.pixels);
    return difference;
}

Sprite difference_picture(const Sprite& before, Sprite after, int largest) {
    const Rect frame = enclosing(rect_of(before), rect_of(after));
    if (rect_of(before) != rect_of(after)) {
        return difference_picture(reframe(before, frame), reframe(after, frame), largest);
    }
    constexpr std::size_t batch = 1 << 18;
    const std::size_t count = after.image.pixels.size();
    for_each_index((count + batch - 1) / batch, [&](std::size_t index) {
        const Rgba* old_pixel = &before.image.pixels[index * batch];
        for (Rgba& pixel : std::span(after.image.pixels)
                               .subspan(index * batch, std::min(batch, count - index * batch))) {
            pixel = difference_color(*old_pixel++, pixel, largest);
        }
    });
    return after;
}

}  // namespace voxrender
