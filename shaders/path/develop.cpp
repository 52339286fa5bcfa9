#include "shaders/path/develop.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "shaders/path/daylight.h"

namespace voxrender {
namespace {

// A slope is fitted at each corner of a grid of blocks, to the 4 x 4 blocks around it.
struct BlockGrid {
    int shift;  // A block is 2^shift pixels a side.
    float side;
    float outer_weight;
};

BlockGrid block_grid(const Sharing& sharing) {
    const float variance = sharing.blur_pixels * sharing.blur_pixels;
    const int shift = int(variance >= 2) + int(variance >= 8);
    const auto side = float(1 << shift);
    const float spread = std::clamp(variance / (side * side), 0.5F, 1.5F);
    return {shift, side, (spread - 0.5F) / (2.5F - spread)};
}

glm::ivec2 place_in_tile(unsigned pixel) {
    return {pixel % tile_side, pixel / tile_side};
}

[[gnu::always_inline]] inline void add_moments(Moments& sums, const Moments& more, float weight) {
    sums.light += more.light * weight;
    sums.light_x += more.light_x * weight;
    sums.light_y += more.light_y * weight;
    sums.places += more.places * weight;
    sums.squares += more.squares * weight;
}

[[gnu::always_inline]] inline Moments moved(const Moments& sums, glm::vec2 by) {
    const glm::vec4 from = sums.places;
    const glm::vec4 to = from + glm::vec4(by, 0, 0) * from.z;
    return {sums.light, sums.light_x + sums.light * by.x, sums.light_y + sums.light * by.y, to,
            sums.squares + glm::vec4(by.x * (from.x + to.x), by.y * (from.y + to.y),
                                     by.x * from.y + by.y * to.x, 0)};
}

// Light that changes evenly across a tile.
struct Slope {
    glm::vec4 at_corner, across, down;
};

// By least squares. A mean would wash out the shade in a crease, where all neighbours are lighter.
Slope fit_slope(const Moments& sums, float stiffness) {
    const float each = 1 / sums.places.z;
    const glm::vec4 centre = sums.places * each;
    const glm::vec4 mean = sums.light * each;
    const float xx = sums.squares.x * each - centre.x * centre.x + stiffness;
    const float yy = sums.squares.y * each - centre.y * centre.y + stiffness;
    const float xy = sums.squares.z * each - centre.x * centre.y;
    const glm::vec4 with_x = sums.light_x * each - mean * centre.x;
    const glm::vec4 with_y = sums.light_y * each - mean * centre.y;
    const float inverse = 1 / (xx * yy - xy * xy);
    const glm::vec4 across = (with_x * yy - with_y * xy) * inverse;
    const glm::vec4 down = (with_y * xx - with_x * xy) * inverse;
    return {mean - across * centre.x - down * centre.y, across, down};
}

template <class Item>
std::span<const Item> on_plane(const std::vector<Item>& items, std::uint32_t plane) {
    return {std::ranges::lower_bound(items, plane, {}, &Item::plane),
            std::ranges::upper_bound(items, plane, {}, &Item::plane)};
}

template <class T>
using Corners = std::array<std::array<T, tile_side + 1>, tile_side + 1>;

// The sums of a plane's blocks, at each corner of the middle tile's from `first` to `last`.
void sum_corners(const Negatives& tiles, std::uint32_t plane, const BlockGrid& grid,
                 glm::ivec2 first, glm::ivec2 last, Corners<Moments>& corners) {
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) corners[y][x] = {};
    }
    const std::array weights = {grid.outer_weight, 1.0F, 1.0F, grid.outer_weight};
    for (int i = 0; i < 9; ++i) {
        if (tiles[i] == nullptr) continue;
        const glm::ivec2 offset = glm::ivec2(i % 3 - 1, i / 3 - 1) * tile_side;
        for (const Negative::Block& block : on_plane(tiles[i]->blocks, plane)) {
            const glm::ivec2 reach = block.place + (offset >> grid.shift) - 1;
            const glm::ivec2 low = glm::max(reach, first);
            const glm::ivec2 high = glm::min(reach + 3, last);
            if (low.x > high.x || low.y > high.y) continue;
            const Moments sums = moved(block.sums, offset);
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) {
                    add_moments(corners[y][x], sums, weights[x - reach.x] * weights[y - reach.y]);
                }
            }
        }
    }
}

float shade_of(const Patch& patch) {
    return patch.sun.a / float(std::max(patch.sun_rays, 1));
}

// A penumbra is smoothed with the pixels on either side, unless an edge runs between them.
glm::vec4 sunlight_on(const Film& film, int pixel, const Patch& patch, const Sharing& sharing) {
    glm::vec4 sum = patch.sun;
    auto rays = float(patch.sun_rays);
    if (sharing.sun_weight > 0 &&
        effort_for(film[pixel], patch).sun_rays > sharing.least.sun_rays) {
        const glm::ivec2 place = place_in_tile(pixel);
        for (const glm::ivec2 step : {glm::ivec2(1, 0), {0, 1}, {1, 1}, {-1, 1}}) {
            if ((step.x != 0 && place.x % (tile_side - 1) == 0) ||
                (step.y != 0 && place.y % (tile_side - 1) == 0)) {
                continue;
            }
            const Patch* before =
                find_patch(film[pixel - step.x - step.y * tile_side], patch.plane);
            const Patch* after = find_patch(film[pixel + step.x + step.y * tile_side], patch.plane);
            if (before == nullptr || after == nullptr) continue;
            const float change = std::abs(shade_of(*before) - shade_of(*after));
            const float weight = sharing.sun_weight * std::max(1 - 3 * change, 0.0F);
            sum += (before->sun + after->sun) * weight;
            rays += float(before->sun_rays + after->sun_rays) * weight;
        }
    }
    sum /= std::max(rays, 1.0F);
    return patch.plane == floor_plane ? glm::vec4(0, 0, 0, sum.a) : glm::vec4(glm::vec3(sum), 0);
}

}  // namespace

std::unique_ptr<Negative> make_negative(const Film& film, int samples, const Sharing& sharing) {
    auto negative = std::make_unique<Negative>();
    const float each = 1 / float(samples);
    const int shift = block_grid(sharing).shift;
    // Each key is a plane, a block, and which of the film's patches it is.
    std::array<std::uint64_t, tile_pixels * most_patches> keys;
    std::size_t count = 0;
    for (int turn = 0; turn < tile_pixels; ++turn) {  // Along a Z curve, so block by block.
        const int i =
            (turn & 33) | (turn & 2) << 2 | (turn & 4) >> 1 | (turn & 8) << 1 | (turn & 16) >> 2;
        const FilmPixel& pixel = film[i];
        negative->pixels[i] = {{glm::vec3(pixel.sharp) * each, 1 - pixel.sharp.a / float(samples)},
                               pixel.glare * each,
                               pixel.halo * each};
        for (int k = 0; k < pixel.patch_count; ++k) {
            keys[count++] = std::uint64_t{pixel.patches[k].plane} << 32 | turn << 16 | i << 8 | k;
        }
    }
    const std::span order = std::span(keys).first(count);
    if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
    negative->tints.reserve(count);
    negative->blocks.reserve(count >> shift);
    std::uint64_t last_block = UINT64_MAX;
    for (const std::uint64_t key : order) {
        const int pixel = int(key >> 8 & 255);
        const Patch& patch = film[pixel].patches[key & 255];
        const glm::vec4 color = patch.color * each;
        negative->pixels[pixel].shown += color * sunlight_on(film, pixel, patch, sharing);
        negative->tints.push_back({color, patch.plane, pixel});
        const glm::ivec2 place = place_in_tile(pixel);
        const std::uint64_t block = key >> (16 + 2 * shift);
        if (std::exchange(last_block, block) != block) {
            negative->blocks.push_back({{}, patch.plane, place >> shift});
        }
        add_moments(negative->blocks.back().sums,
                    moved({.light = patch.light, .places = {0, 0, patch.paths, 0}}, place), 1);
    }
    return negative;
}

PaintedTile develop(const Negatives& tiles, const Sharing& sharing) {
    const BlockGrid grid = block_grid(sharing);
    PaintedTile painted = tiles[4]->pixels;
    Corners<Moments> sums;
    Corners<Slope> slopes;
    for (std::span<const Negative::Tint> left = tiles[4]->tints; !left.empty();) {
        const std::uint32_t plane = left[0].plane;
        const std::span own = on_plane(tiles[4]->tints, plane);
        left = left.subspan(own.size());
        Bounds<glm::ivec2> used;
        for (const Negative::Tint& tint : own) used.add(place_in_tile(tint.pixel) >> grid.shift);
        sum_corners(tiles, plane, grid, used.low, used.high + 1, sums);
        for (int y = used.low.y; y <= used.high.y + 1; ++y) {
            for (int x = used.low.x; x <= used.high.x + 1; ++x) {
                if (sums[y][x].places.z == 0) continue;
                slopes[y][x] = fit_slope(sums[y][x], 0.05F * grid.side * grid.side);
            }
        }
        for (const Negative::Tint& tint : own) {
            const glm::ivec2 block = place_in_tile(tint.pixel) >> grid.shift;
            const glm::vec2 at = place_in_tile(tint.pixel);
            const glm::vec2 along = (at + 0.5F) / grid.side - glm::vec2(block);
            glm::vec4 light(0.0F);
            for (int i = 0; i < 4; ++i) {
                const Slope& slope = slopes[block.y + i / 2][block.x + i % 2];
                light += (slope.at_corner + slope.across * at.x + slope.down * at.y) *
                         ((i % 2 == 0 ? 1 - along.x : along.x) * (i < 2 ? 1 - along.y : along.y));
            }
            light = glm::max(light, 0.0F) * tint.color;
            // A pool of lamp light covers the backdrop by as much as it is bright.
            if (plane == floor_plane) light.a += largest(light);
            painted[tint.pixel].shown += light;
        }
    }
    for (PaintedPixel& pixel : painted) pixel.shown.a = std::clamp(pixel.shown.a, 0.0F, 1.0F);
    return painted;
}

}  // namespace voxrender
