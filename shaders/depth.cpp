#include <algorithm>

#include "shaders/look.h"

namespace voxrender {
namespace {

// The scale is fixed in pixels, so that sprites of one scale can be depth-tested with each other.
constexpr float pixels_per_level = 2;

void shade(const Surroundings& around, const Tile& tile, Shaded& shaded) {
    const View& view = around.view;
    const float origin_depth = -glm::dot(view.camera.target, view.forward);
    const float levels_per_voxel = view.camera.scale / pixels_per_level;
    for (int i = 0; i < tile.rays.count; ++i) {
        const float bias = around.stage.bodies[tile.faces[tile.face[i]].body].bias;
        const float depth = tile.rays.far[i] - bias - origin_depth;
        const std::uint8_t level = std::clamp(128.5F - depth * levels_per_voxel, 0.0F, 255.0F);
        shaded.material[i] = bare_light;
        shaded.light[i] = tile.face[i] == 0 ? Rgba{} : Rgba{level, level, level, 255};
    }
}

}  // namespace

const Look depth_look{.name = "depth",
                      .summary = "lighter is nearer: 128 at the floor origin, 2 pixels a level",
                      .shade = shade,
                      .data = true};

}  // namespace voxrender
