// What the steps of a path have in common, whatever it meets.
#pragma once

#include "shaders/path/paths.h"

namespace voxrender {

enum Purpose : std::uint8_t {
    for_sun,
    for_fill,
    for_bounce,
    for_branch,
    for_luck,
    for_lamp,
    for_facet,
    for_depth,
    for_lens,
    purposes
};

[[nodiscard]] inline glm::vec2 draw(const LightPath& path, Purpose purpose) {
    return lattice_place(shuffled(path.sample, path.steps * purposes + purpose));
}

[[nodiscard]] inline unsigned draw_point(const LightPath& path, Purpose purpose) {
    return shuffled(path.sample, path.steps * purposes + purpose) >> (32 - sun_bits);
}

[[nodiscard]] inline glm::vec3 sample_sun(const World& world, const LightPath& path) {
    return world.sun_points[draw_point(path, for_sun)];
}

[[nodiscard]] inline glm::vec4* sum_of(const LightPath& path) {
    return path.patch != nullptr ? &path.patch->light : &path.pixel->sharp;
}

[[nodiscard]] inline std::uint32_t route_by(std::uint32_t route, const Face& face) {
    return mix_bits(mix_bits(route, face.body * 8 + face.side), face.cell[face.side / 2]);
}

// Whether the path's pixel wants another sun ray, or path, for a patch. If so, it becomes that one.
[[nodiscard]] inline bool joins_sun_rays(const World& world, LightPath& path, Patch& patch) {
    if (patch.sun_rays >= effort_for(*path.pixel, patch).sun_rays) return false;
    path.sample = sample_id(path.pixel->number, world.sharing.most.sun_rays, patch.sun_rays++);
    return true;
}

[[nodiscard]] inline bool joins_paths(const World& world, LightPath& path, Patch& patch) {
    if (patch.paths >= effort_for(*path.pixel, patch).paths) return false;
    const Sharing& sharing = world.sharing;
    path.sample =
        sample_id(path.pixel->number, sharing.most.paths, sharing.least.paths, patch.paths++);
    return true;
}

// From here on the path gathers light for the patch of its route.
void open_patch(LightPath& path);

// `path` is at a matt surface, and its weight includes the surface's colour.
void scatter(const World& world, LightPath& path, glm::vec3 normal, Queues& queues);

// Returns how much of the path's light is left out, for whatever the picture is laid over.
float show_backdrop(const LightPath& path);

}  // namespace voxrender
