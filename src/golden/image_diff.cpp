#include "golden/image_diff.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "image/image_file.h"
#include "image/parallel.h"
#include "image/png.h"

namespace voxrender {
namespace {

bool same_sample(float first, float second) {
    return first == second || (std::isnan(first) && std::isnan(second));
}

// Moves each pixel of `second` by one level where only the deep samples tell the two apart.
void reveal_fine_differences(const Picture& first, Picture& second) {
    if (!first.deep || !second.deep || first.deep->channels != second.deep->channels) return;
    if (first.image.width != second.image.width || first.image.height != second.image.height)
        return;
    const std::size_t stride = first.deep->channels.size();
    for (std::size_t i = 0; i < second.image.pixels.size(); ++i) {
        const float* before = &first.deep->samples[i * stride];
        const float* after = &second.deep->samples[i * stride];
        Rgba& pixel = second.image.pixels[i];
        if (pixel != first.image.pixels[i]) continue;
        if (std::equal(before, before + stride, after, same_sample)) continue;
        (pixel.a == 0 ? pixel.a : pixel.r) ^= 1;
    }
}

}  // namespace

ImageDiff diff_images(const Path& first, const Path& second, Tolerance tolerance, const Path& out) {
    const std::array<Path, 2> paths = {first, second};
    if (!out.empty()) check_image_format(out);
    for (const Path& path : paths) {
        std::error_code absent;
        if (!std::filesystem::equivalent(path, out, absent)) continue;
        throw Error(out, "this is one of the images to compare: choose another output");
    }
    std::array<Picture, 2> pictures;
    for_each_index(2, [&](std::size_t i) { pictures[i] = read_picture(paths[i]); });
    // Formats store the same colour as different numbers.
    if (extension_of(first) == extension_of(second))
        reveal_fine_differences(pictures[0], pictures[1]);

    const Sprite before{.image = std::move(pictures[0].image)};
    Sprite after{.image = std::move(pictures[1].image)};
    const Rect both = enclosing(rect_of(before), rect_of(after));
    check_image_size(both.width, both.height, second);
    const ImageDiff diff{rect_of(before), rect_of(after), compare(before, after, tolerance)};
    if (!out.empty()) {
        Sprite picture = difference_picture(before, std::move(after), diff.difference.largest);
        write_image(out, make_canvas(std::move(picture.image)));
    }
    return diff;
}

}  // namespace voxrender
