// How metal and glass turn light. Directions are of length 1; `incoming` travels towards the
// surface, and `normal` points against it.
#pragma once

#include "core/maths.h"

namespace voxrender {

// The share that glass reflects. `ratio` is the refractive index beyond the surface over that
// before it.
[[nodiscard]] float glass_reflectance(float cosine, float ratio);
[[nodiscard]] glm::vec3 metal_reflectance(float cosine, glm::vec3 color);

// The normal of one of a rough surface's facets, picked by how much of it the ray sees.
[[nodiscard]] glm::vec3 sample_facet(glm::vec3 incoming, glm::vec3 normal, float roughness,
                                     glm::vec2 square);

// These keep to the right side of the surface, whatever the facet, so no light is lost.
[[nodiscard]] glm::vec3 reflected(glm::vec3 incoming, glm::vec3 facet, glm::vec3 normal);
[[nodiscard]] glm::vec3 refracted(glm::vec3 incoming, glm::vec3 facet, glm::vec3 normal,
                                  float ratio);

// The sun's highlight, in units where a white matt surface facing the sun gives 1.
[[nodiscard]] float highlight(glm::vec3 incoming, glm::vec3 to_sun, glm::vec3 normal,
                              float roughness);

}  // namespace voxrender
