// Paths that miss the model: they end on the floor, in the sky or on the backdrop.
#include <algorithm>

#include "shaders/path/steps.h"
#include "trace/sky.h"

namespace voxrender {
namespace {

// One alpha cannot tint what is behind it, so coloured glass is taken to stand before this grey.
constexpr float backdrop = 0.7F;
// For a floor that shows only what falls on it.
constexpr float floor_sun_shadow = 0.28F;
constexpr float floor_sky_shadow = 0.45F;
constexpr float floor_lamp_light = 0.4F;

bool falls(const LightPath& path) {
    return path.direction.z < -1e-4F;
}

// A camera's ray may start beyond the floor.
Spot floor_spot(const LightPath& path) {
    const float distance = -path.origin.z / path.direction.z;
    const glm::vec3 place =
        path.origin + path.direction * (path.steps == 0 ? distance : std::max(distance, 0.0F));
    return {{place.x, place.y, skin}, {0, 0, 1}};
}

void shade_floor_under(const World& world, LightPath path, float clearness, Queues& queues) {
    Patch* patch = patch_on(*path.pixel, floor_plane);
    const Spot spot = floor_spot(path);
    const auto take_shadow = [&](glm::vec4 weight, glm::vec4* sum) {
        const float shadow = floor_sun_shadow * shadow_strength(world.reach, spot.place);
        queues.sun_probes.emplace_back(spot.place, sample_sun(world, path), unlimited,
                                       weight * shadow, sum);
    };
    if (patch == nullptr) return take_shadow({0, 0, 0, -clearness}, &path.pixel->sharp);
    const float pool =
        world.emitters.lamps.empty() ? 0 : shadow_strength(world.lamp_reach, spot.place);
    patch->color += glm::vec4(glm::vec3(pool * floor_lamp_light), 1) * clearness;
    if (!world.broad_sun && joins_sun_rays(world, path, *patch)) {
        take_shadow(glm::vec4(1), &patch->sun);
    }
    if (!joins_paths(world, path, *patch)) return;
    if (world.broad_sun) take_shadow({0, 0, 0, 1}, &patch->light);
    queues.other_probes.emplace_back(
        spot.place, cosine_direction(spot.normal, draw(path, for_bounce)), sky_reach,
        glm::vec4(0, 0, 0, floor_sky_shadow), &patch->light);
    if (pool == 0) return;
    if (const auto lamp =
            sample_emitters(world.emitters, spot, draw(path, for_luck).x, draw(path, for_lamp))) {
        queues.other_probes.emplace_back(spot.place, lamp->direction, lamp->distance,
                                         glm::vec4(lamp->light, 0), &patch->light);
    }
}

void meet_floor(const World& world, LightPath path, Queues& queues) {
    const Spot spot = floor_spot(path);
    path.origin = spot.place;
    path.route = mix_bits(path.route, floor_plane);
    path.weight *= *world.lighting.floor;
    scatter(world, path, spot.normal, queues);
}

}  // namespace

float show_backdrop(const LightPath& path) {
    const float clearness = -largest(-path.weight);
    *sum_of(path) += glm::vec4((path.weight - clearness) * backdrop, clearness);
    return path.patch == nullptr ? clearness
                                 : -clearness * path.patch->color.a / float(path.patch->paths);
}

void escape(const World& world, const LightPath& path, Queues& queues) {
    if (world.lighting.floor && falls(path)) return meet_floor(world, path, queues);
    if (path.sight != Sight::clear) {
        *sum_of(path) += glm::vec4(path.weight * sky_light(world.daylight, path.direction), 0);
    } else if (world.lighting.floor) {
        *sum_of(path) += glm::vec4(path.weight * world.horizon, 0);
    } else {
        const float clearness = show_backdrop(path) * path.pixel->floor_strength;
        if (clearness > 0 && falls(path)) shade_floor_under(world, path, clearness, queues);
    }
}

}  // namespace voxrender
