#include "golden/image_diff.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/memory.h"
#include "core/parallel.h"
#include "image/image_file.h"
#include "image/png.h"

namespace voxrender {
namespace {

// A channel's place in each of two pictures. One that a picture lacks is zero there.
struct ChannelPair {
    std::array<std::optional<std::size_t>, 2> index;
    bool color = false;
};

std::vector<ChannelPair> pair_channels(const std::array<Picture, 2>& pictures) {
    std::map<std::string, ChannelPair> by_name;
    for (const int side : {0, 1}) {
        const std::vector<std::string>& names = pictures[side].deep->channels;
        for (std::size_t i = 0; i < names.size(); ++i) by_name[names[i]].index[side] = i;
    }
    std::vector<ChannelPair> pairs;
    for (auto& [name, pair] : by_name) {
        pair.color = name.size() == 1 && std::string_view("RGBAY").find(name) != std::string::npos;
        // Grey may be RGB, and an opaque picture needs no alpha.
        if (!pair.color || (pair.index[0] && pair.index[1])) pairs.push_back(pair);
    }
    return pairs;
}

// In levels, and at least one. Eight bits already show how colours differ between 0 and 1.
int unseen_distance(float first, float second, bool color) {
    if (first == second || (std::isnan(first) && std::isnan(second))) return 0;
    const auto unseen = [&](float value) {
        return color ? value - std::clamp(value, 0.0F, 1.0F) : value;
    };
    const float levels = std::abs(unseen(first) - unseen(second)) * 255;
    return levels < 255 ? std::max(1, int(levels)) : 255;
}

// Moves each pixel of the second picture as far from the first's as only the deep samples show.
void reveal_deep_differences(std::array<Picture, 2>& pictures) {
    // Formats store the same colour as different numbers.
    if (!pictures[0].deep || !pictures[1].deep || pictures[0].format != pictures[1].format) return;
    const std::vector<ChannelPair> pairs = pair_channels(pictures);
    const Rect both = intersection(rect_of(pictures[0].sprite), rect_of(pictures[1].sprite));
    for (int y = both.y; y < both.y + both.height; ++y) {
        for (int x = both.x; x < both.x + both.width; ++x) {
            const auto at = [&](int side) {
                const Sprite& sprite = pictures[side].sprite;
                return std::size_t(y - sprite.y) * sprite.image.width + (x - sprite.x);
            };
            int levels = 0;
            for (const ChannelPair& pair : pairs) {
                const auto sample = [&](int side) {
                    const FloatImage& deep = *pictures[side].deep;
                    return pair.index[side]
                               ? deep.samples[at(side) * deep.channels.size() + *pair.index[side]]
                               : 0;
                };
                levels = std::max(levels, unseen_distance(sample(0), sample(1), pair.color));
            }
            const Rgba before = pictures[0].sprite.image.pixels[at(0)];
            Rgba& after = pictures[1].sprite.image.pixels[at(1)];
            if (levels == 0 || (levels == 1 && before != after)) continue;
            const auto channel = after.a == 0 ? &Rgba::a : &Rgba::r;
            if (std::abs(before.*channel - after.*channel) >= levels) continue;
            after.*channel =
                std::clamp(before.*channel + (before.*channel < 128 ? levels : -levels), 0, 255);
        }
    }
}

// Two usual PNGs of one size are compared a band at a time, which is quicker than finding memory
// for them whole. Empty for any other pair.
std::optional<ImageDiff> diff_in_bands(const std::array<Path, 2>& paths, Tolerance tolerance) {
    std::array<std::string, 2> bytes;
    std::array<std::optional<PngRows>, 2> files;
    for_each_index(2, [&](std::size_t i) {
        if (!is_file(paths[i])) return;
        bytes[i] = read_file(paths[i]);
        files[i] = open_png_rows(bytes[i]);
    });
    if (!files[0] || !files[1]) return std::nullopt;
    const Rect size{0, 0, files[0]->width, files[0]->height};
    if (files[1]->width != size.width || files[1]->height != size.height) return std::nullopt;

    Difference all;
    std::array<Sprite, 2> bands;
    const int band_rows = std::max(1, (1 << 19) / size.width);
    for (int y = 0; y < size.height; y += band_rows) {
        std::array<bool, 2> whole{};
        for_each_index(2, [&](std::size_t i) {
            Image& image = bands[i].image;
            bands[i].y = y;
            image.width = size.width;
            image.height = std::min(band_rows, size.height - y);
            image.pixels.clear();
            whole[i] = files[i]->read(image.height, image.pixels);
        });
        if (!whole[0] || !whole[1]) return std::nullopt;
        const Difference band = compare(bands[0], bands[1], tolerance);
        all.pixels += band.pixels;
        all.beyond_tolerance += band.beyond_tolerance;
        all.largest = std::max(all.largest, band.largest);
        all.outline_moved |= band.outline_moved;
        all.bounds = enclosing(all.bounds, band.bounds);
    }
    all.tolerated = all.beyond_tolerance <= std::size_t(tolerance.pixels);
    return ImageDiff{size, size, all};
}

}  // namespace

ImageDiff diff_images(const Path& first, const Path& second, Tolerance tolerance, const Path& out) {
    const std::array<Path, 2> paths = {first, second};
    if (!out.empty()) check_image_format(out);
    protect_inputs(out, paths);
    if (const auto banded = out.empty() ? diff_in_bands(paths, tolerance) : std::nullopt)
        return *banded;
    std::array<Picture, 2> pictures;
    for_each_index(2, [&](std::size_t i) { pictures[i] = read_picture(paths[i]); });
    reveal_deep_differences(pictures);

    const Sprite& before = pictures[0].sprite;
    Sprite& after = pictures[1].sprite;
    const Rect both = enclosing(rect_of(before), rect_of(after));
    check_image_size(both.width, both.height, second);
    return within_memory(second, [&] {
        const ImageDiff diff{pictures[0].shown, pictures[1].shown,
                             compare(before, after, tolerance)};
        if (!out.empty()) {
            Sprite picture = difference_picture(before, std::move(after), diff.difference.largest);
            write_image(out, make_canvas(std::move(picture.image)));
        }
        return diff;
    });
}

}  // namespace voxrender
