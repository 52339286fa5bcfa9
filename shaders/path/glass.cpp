#include "shaders/path/glass.h"

#include "shaders/path/clouds.h"

namespace voxrender {

GlassExit glass_exit(const World& world, const LightPath& path) {
    const Stage& stage = world.painting.stage;
    const auto is_alike = [&](glm::ivec3, float, int next) {
        return next != 0 && has_met(world, path, next) && medium_of(stage, next) == path.medium;
    };
    return walk_glass(stage, path.glass_box, path.origin, path.direction, is_alike);
}

}  // namespace voxrender
