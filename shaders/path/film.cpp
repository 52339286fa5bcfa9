#include "shaders/path/film.h"

#include <algorithm>
#include <cmath>

#include "shaders/path/daylight.h"

namespace voxrender {
namespace {

// A bit for each pixel of a tile, spread by two pixels each way.
std::uint64_t widened(std::uint64_t pixels) {
    constexpr std::uint64_t first_column = 0x0101010101010101U;
    for (int step = 0; step < 2; ++step) {
        pixels |= (pixels << 1 & ~first_column) | (pixels & ~first_column) >> 1;
        pixels |= pixels << tile_side | pixels >> tile_side;
    }
    return pixels;
}

std::uint64_t penumbra_of(const Film& film, bool of_floor) {
    std::uint64_t lit = 0;
    std::uint64_t shaded = 0;
    for (int i = 0; i < tile_pixels; ++i) {
        for (const Patch& patch : patches_of(film[i])) {
            if ((patch.plane == floor_plane) != of_floor) continue;
            lit |= std::uint64_t{largest(patch.sun) > 0} << i;
            shaded |= std::uint64_t{patch.sun.a > 0} << i;
        }
    }
    return widened(lit) & widened(shaded);
}

// The variance of a pixel's levels, by how much its soft light differs from the next pixel's.
float grain_of(const Film& film, bool of_floor, int samples) {
    constexpr float unknown = 1e-3F;  // Where planes are so small that few pixels have a neighbour.
    float squares = 0;
    int pairs = 0;
    int alone = 0;
    for (int i = 0; i < tile_pixels; i += 2) {
        for (const Patch& patch : patches_of(film[i])) {
            if ((patch.plane == floor_plane) != of_floor) continue;
            const Patch* next = find_patch(film[i + 1], patch.plane);
            if (next == nullptr) next = find_patch(film[i ^ tile_side], patch.plane);
            ++(next == nullptr ? alone : pairs);
            if (next == nullptr) continue;
            const glm::vec4 color = patch.color / float(samples);
            const glm::vec4 own = patch.light / float(patch.paths);
            const glm::vec4 other = next->light / float(next->paths);
            const glm::vec3 shown =
                color * ((own + other) / 2.0F + patch.sun / float(std::max(patch.sun_rays, 1)));
            // Levels go as the square root of light.
            const glm::vec4 step = color * (own - other);
            squares += glm::dot(step * step, glm::vec4(1.0F / (12.0F * shown + 0.03F), 0.15F)) / 2;
        }
    }
    return alone > pairs ? unknown : squares / (tile_pixels / 2.0F);
}

}  // namespace

Sharing plan_sharing(const Painting& painting, bool plain) {
    const auto one_in = [&](int share) { return (painting.samples + share - 1) / share; };
    const double usual_blur = std::clamp(0.9 * painting.camera.scale - 1.4, 0.9, 4.0);
    const double fewer = std::sqrt(32.0 / painting.samples);
    const bool small = painting.camera.scale < 4;  // Then most pixels are on an edge.
    const bool crisp = small || painting.sun.softness_degrees < 1;
    return {
        .camera_rays = painting.samples * (small && plain && painting.camera.scale > 1.5 ? 2 : 1),
        .least = {one_in(usual_blur < 2 ? 4 : 16), one_in(8)},
        .most = {painting.samples, one_in(crisp ? 1 : 2)},
        .blur_pixels = float(usual_blur * std::sqrt(fewer)),
        .sun_weight = crisp ? 0 : float(std::min(0.8 * fewer, 1.0)),
        .tolerance = float(1.3e-4 * usual_blur * usual_blur * fewer * fewer)};
}

int review_film(Film& film, int samples, const Sharing& sharing) {
    int wanted = 0;
    for (const bool of_floor : {false, true}) {
        const float excess = grain_of(film, of_floor, samples) / sharing.tolerance;
        int paths = sharing.least.paths;
        while (paths < sharing.most.paths && float(paths) < excess * float(sharing.least.paths)) {
            paths = std::min(2 * paths, sharing.most.paths);
        }
        const std::uint64_t penumbra = penumbra_of(film, of_floor);
        for (int i = 0; i < tile_pixels; ++i) {
            const Effort& sun = (penumbra >> i & 1) != 0 ? sharing.most : sharing.least;
            film[i].efforts[of_floor ? 1 : 0] = {paths, sun.sun_rays};
        }
        wanted = std::max({wanted, paths, penumbra != 0 ? sharing.most.sun_rays : 0});
    }
    return wanted;
}

}  // namespace voxrender
