#include "golden/compare.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "image/parallel.h"

namespace voxrender {
namespace {

constexpr Rgba gained_color{0, 200, 83, 255};
constexpr Rgba lost_color{41, 121, 255, 255};
constexpr Rgba recolored_color{255, 0, 144, 255};

int distance(Rgba first, Rgba second) {
    const int alpha = std::abs(first.a - second.a);
    if (first.a == 0 || second.a == 0) return alpha;
    return std::max({alpha, std::abs(first.r - second.r), std::abs(first.g - second.g),
                     std::abs(first.b - second.b)});
}

Rgba difference_color(Rgba before, Rgba after) {
    if (before.a != after.a) return after.a > before.a ? gained_color : lost_color;
    if (after.a == 0) return {};
    if (before != after) return recolored_color;
    const auto grey = std::uint8_t(64 + (2 * after.r + 5 * after.g + after.b) / 12);
    return {grey, grey, grey, std::uint8_t((after.a + 1) / 2)};
}

}  // namespace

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
    std::size_t beyond_tolerance = 0;
    for (int y = 0; y < frame.height && frame.width > 0; ++y) {
        const Rgba* old_row = &before.image.at(0, y);
        const Rgba* new_row = &after.image.at(0, y);
        if (std::memcmp(old_row, new_row, frame.width * sizeof(Rgba)) == 0) continue;
        int left = frame.width;
        int right = 0;
        for (int x = 0; x < frame.width; ++x) {
            if (old_row[x] == new_row[x]) continue;
            const int levels = distance(old_row[x], new_row[x]);
            if (levels == 0) continue;
            ++difference.pixels;
            beyond_tolerance += levels > tolerance.levels ? 1 : 0;
            difference.largest = std::max(difference.largest, levels);
            difference.outline_moved |= old_row[x].a != new_row[x].a;
            left = std::min(left, x);
            right = x + 1;
        }
        if (left >= right) continue;
        difference.bounds =
            enclosing(difference.bounds, {frame.x + left, frame.y + y, right - left, 1});
    }
    difference.tolerated = beyond_tolerance <= std::size_t(tolerance.pixels);
    return difference;
}

Sprite difference_picture(const Sprite& before, const Sprite& after) {
    const Rect frame = enclosing(rect_of(before), rect_of(after));
    if (rect_of(before) != rect_of(after)) {
        return difference_picture(reframe(before, frame), reframe(after, frame));
    }
    Sprite picture{frame.x, frame.y, make_image(frame.width, frame.height)};
    constexpr std::size_t batch = 1 << 18;
    const std::size_t count = picture.image.pixels.size();
    for_each_index((count + batch - 1) / batch, [&](std::size_t index) {
        for (std::size_t i = index * batch; i < std::min(count, (index + 1) * batch); ++i) {
            picture.image.pixels[i] =
                difference_color(before.image.pixels[i], after.image.pixels[i]);
        }
    });
    return picture;
}

}  // namespace voxrender
