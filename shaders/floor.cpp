#include <algorithm>

#include "shaders/look.h"
#include "trace/sky.h"

namespace voxrender {

// Only the shadow is drawn, as translucent black, so that it suits any background.
void shade_floor(const Surroundings& around, const Tile& tile, Shaded& shaded) {
    constexpr float sun_shadow = 0.3F;
    constexpr float sky_shadow = 0.6F;
    Lanes<float> sunlight;
    Lanes<float> openness;
    trace_sunlight(around.stage, around.sunbeams, tile, sunlight);
    trace_sky(around.stage, tile, openness);
    for (int i = 0; i < tile.rays.count; ++i) {
        if (tile.face[i] == 0) continue;
        const float light =
            (1 - sun_shadow * (1 - sunlight[i])) * (1 - sky_shadow * (1 - openness[i]));
        shaded.material[i] = bare_light;
        shaded.light[i] = {.a = static_cast<std::uint8_t>(255.5F - 255 * std::min(light, 1.0F))};
    }
}

}  // namespace voxrender
