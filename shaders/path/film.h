// Where samples add up. Light is kept apart from the colour that it falls on, plane by plane, so
// that neighbouring pixels can share it without blurring an edge or a texture.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "shaders/look.h"

namespace voxrender {

// The samples of one pixel that landed on one plane. Alpha is for the floor's shadow, and for
// what frosted glass lets through.
struct Patch {
    glm::vec4 color{0.0F};  // A sum over all of them.
    glm::vec4 light{0.0F};  // Over the `paths` of them that gathered soft light.
    glm::vec4 sun{0.0F};    // Over the `sun_rays` of them. Alpha is what was in the way.
    int paths = 0;
    int sun_rays = 0;
    std::uint32_t plane = 0;
};

inline constexpr std::uint32_t floor_plane = 0;  // Of a floor that shows only what falls on it.
inline constexpr int most_patches = 6;

// How many of a patch's samples go on to look for light.
struct Effort {
    int paths = 1;
    int sun_rays = 1;
};

struct FilmPixel {
    glm::vec4 sharp{0.0F};  // All that is in no patch. Alpha is what it lacks of being opaque.
    glm::vec3 glare{0.0F};
    glm::vec3 halo{0.0F};
    float floor_strength = 0;       // How much shows of a floor's shadows and pools of light.
    std::uint32_t number = 0;       // See pixel_number.
    std::array<Effort, 2> efforts;  // The model's, and the floor's.
    int patch_count = 0;
    std::array<Patch, most_patches> patches;
};

using Film = std::array<FilmPixel, tile_pixels>;

[[nodiscard]] inline std::span<const Patch> patches_of(const FilmPixel& pixel) {
    return std::span(pixel.patches).first(pixel.patch_count);
}

[[nodiscard]] inline Effort effort_for(const FilmPixel& pixel, const Patch& patch) {
    return pixel.efforts[patch.plane == floor_plane ? 1 : 0];
}

[[nodiscard]] inline int samples_wanted(const FilmPixel& pixel) {
    const auto& [model, floor] = pixel.efforts;
    return std::max(std::max(model.paths, model.sun_rays), std::max(floor.paths, floor.sun_rays));
}

[[nodiscard]] inline const Patch* find_patch(const FilmPixel& pixel, std::uint32_t plane) {
    for (const Patch& patch : patches_of(pixel)) {
        if (patch.plane == plane) return &patch;
    }
    return nullptr;
}

// The pixel's patch on a plane, made if need be; null if it has no room for another.
[[nodiscard]] inline Patch* patch_on(FilmPixel& pixel, std::uint32_t plane) {
    if (const Patch* found = find_patch(pixel, plane)) return const_cast<Patch*>(found);
    if (pixel.patch_count == most_patches) return nullptr;
    return &(pixel.patches[pixel.patch_count++] = {.plane = plane});
}

// The larger a voxel is drawn, the more pixels share their light, and the less each must gather.
struct Sharing {
    int camera_rays = 1;  // For each pixel.
    Effort least;
    Effort most;
    float blur_pixels = 1;  // The standard deviation of the area that shares soft light.
    float sun_weight = 0;   // Of the next pixel's sunlight, in a penumbra.
    float tolerance = 0;    // The variance of a pixel's levels, out of 1, that sharing hides.
};

// A `plain` picture has no glass, lens or edge lines, so most of its camera rays cost little.
[[nodiscard]] Sharing plan_sharing(const Painting& painting, bool plain);

// After `samples` at the least effort, raises it where the light is grainy or a shadow ends.
// Returns the most samples that a pixel now wants.
[[nodiscard]] int review_film(Film& film, int samples, const Sharing& sharing);

}  // namespace voxrender
