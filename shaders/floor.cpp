#include "shaders/floor.h"

#include <algorithm>

#include "shaders/look.h"
#include "trace/sky.h"

namespace voxrender {

ShadowReach shadow_reach(const Scene& scene) {
    Bounds<glm::dvec3> all;
    for (const PlacedPart& placed : scene.parts) {
        const Transform to_scene = shape_to_scene(placed);
        for (const Box& box : placed.part->shape->boxes)
            all.add(transform_box<double>(to_scene, box.low, box.high));
    }
    if (all.empty()) return {};
    // A sun 18.5 degrees up casts a shadow three times as long as the scene is tall.
    const float height = std::max(all.high.z, 1.0);
    return {{all.low, all.high}, 3 * height, 4.5F * height};
}

float shadow_strength(const ShadowReach& reach, glm::vec2 place) {
    const glm::vec2 outside =
        glm::max(glm::max(reach.footprint.low - place, place - reach.footprint.high), 0.0F);
    if (outside.x + outside.y < reach.clear) return 1;
    return 1 - glm::smoothstep(reach.clear, reach.gone, glm::length(outside));
}

Bounds<glm::dvec3> shadow_bounds(const Bounds<glm::dvec3>& box, const Sun& sun, glm::dvec3 sunlight,
                                 const ShadowReach& reach) {
    Bounds<glm::dvec3> shadow;
    if (box.high.z <= 0) return shadow;
    const double blur = sin_degrees(sun.softness_degrees);
    // A ray that has gone this far over the floor has left the shadow behind.
    const glm::dvec2 far_corner = glm::max(glm::dvec2(box.high) - glm::dvec2(reach.footprint.low),
                                           glm::dvec2(reach.footprint.high) - glm::dvec2(box.low));
    const double longest =
        glm::length(glm::dvec2(reach.gone + glm::length(far_corner), box.high.z));
    for (const double height : {std::max(box.low.z, 0.0), box.high.z}) {
        const double length = std::min(height / std::max(-sunlight.z - blur, 1e-6), longest);
        for (const double along : {length, std::min(length, height / (blur - sunlight.z))}) {
            shadow.add({box.low + sunlight * along - blur * length,
                        box.high + sunlight * along + blur * length});
        }
    }
    shadow.low = glm::max(shadow.low, glm::dvec3(reach.footprint.low - reach.gone, 0));
    shadow.high = glm::min(shadow.high, glm::dvec3(reach.footprint.high + reach.gone, 0));
    shadow.low.z = shadow.high.z = 0;
    if (shadow.low.x > shadow.high.x || shadow.low.y > shadow.high.y) shadow = {};
    if (box.low.z < sky_reach)
        shadow.add({box.low - double{sky_reach}, box.high + double{sky_reach}});
    if (!shadow.empty()) shadow.low.z = shadow.high.z = 0;
    return shadow;
}

float border_strength(const Border& border, glm::ivec2 pixel) {
    const auto& [cell, whole] = border;
    if (whole.width == 0) return 1;
    const auto ramp = [](int from_edge, int width) {
        return glm::smoothstep(0.0F, float(std::max(width, 1)), float(from_edge));
    };
    const glm::ivec2 end(cell.x + cell.width, cell.y + cell.height);
    return ramp(pixel.x - cell.x, whole.x - cell.x) * ramp(pixel.y - cell.y, whole.y - cell.y) *
           ramp(end.x - 1 - pixel.x, end.x - whole.x - whole.width) *
           ramp(end.y - 1 - pixel.y, end.y - whole.y - whole.height);
}

// Only the shadow is drawn, as translucent black, so that it suits any background.
void shade_floor(const Surroundings& around, const Tile& tile, Shaded& shaded) {
    constexpr float sun_shadow = 0.3F;
    constexpr float sky_shadow = 0.6F;
    Lanes<float> sunlight;
    Lanes<float> openness;
    trace_sunlight(around.stage, around.sunbeams, tile, sunlight);
    trace_sky(around.stage, tile, openness);
    float least = 1;
#pragma omp simd reduction(min : least)
    for (int i = 0; i < tile.rays.count; ++i) {
        const float light = sunlight[i] * openness[i];
        least = std::min(least, tile.face[i] == 0 ? 1 : light);
    }
    if (least == 1) return;  // The samples are clear already.

    const auto shade_sample = [&](int i, float strength) {
        float shade = 1 - sunlight[i];
        if (shade > 0) {
            const glm::vec3 place =
                tile.rays.origin_of(i) + tile.rays.direction_of(i) * tile.rays.far[i];
            shade *= shadow_strength(around.reach, place);
        }
        const float light = (1 - sun_shadow * shade) * (1 - sky_shadow * (1 - openness[i]));
        shaded.material[i] = bare_light;
        shaded.light[i] = {
            .a = static_cast<std::uint8_t>((255.5F - 255 * std::min(light, 1.0F)) * strength)};
    };
    for (int pixel = 0; pixel < tile_pixels; ++pixel) {
        const glm::ivec2 in_tile(pixel % tile_side, pixel / tile_side);
        const float strength = border_strength(around.border, glm::ivec2(tile.corner) + in_tile);
        for (int plane = 0; plane < tile.planes; ++plane) {
            const int i = (in_tile.y * tile.planes + plane) * tile_side + in_tile.x;
            if (tile.face[i] != 0) shade_sample(i, strength);
        }
    }
}

}  // namespace voxrender
