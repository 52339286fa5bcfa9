// The integer noise behind blotches and grain, and the seeds that it is given.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/maths.h"

namespace voxrender::ashfox {

[[nodiscard]] std::uint32_t lattice_value(glm::uvec3 corner, std::uint32_t seed,
                                          std::uint32_t stream);

// Lattice values `scale` apart, blended. Requires a point that is not negative.
[[nodiscard]] std::uint32_t noise(glm::ivec3 point, glm::ivec3 scale, std::uint32_t seed,
                                  std::uint32_t stream);

// `path` is that of the file that declares the surface, from the root.
[[nodiscard]] std::string texture_id(const std::string& package, const std::string& path,
                                     std::string_view surface);

[[nodiscard]] std::uint32_t chart_seed(std::uint32_t recipe_seed, const std::string& texture,
                                       std::string_view chart);

}  // namespace voxrender::ashfox
