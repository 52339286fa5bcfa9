#include "render/painted.h"

#include "render/sampling.h"

namespace voxrender {
namespace {

Rgba rounded(glm::vec4 light) {
    const auto alpha = static_cast<std::uint8_t>(light.a * 255 + 0.5F);
    if (alpha == 0) return {};
    light /= light.a;
    return {linear_to_srgb(light.r), linear_to_srgb(light.g), linear_to_srgb(light.b), alpha};
}

}  // namespace

Sprite paint_sprite(const Stage& stage, const Shot& shot, const RenderSettings& settings) {
    const std::vector<Rgba> colors = shot_colors(shot, *settings.look);
    const Rect area = drawn_area(shot, settings);
    const Painting painting{.stage = stage,
                            .camera = shot.camera,
                            .colors = colors,
                            .area = area,
                            .sun = settings.sun,
                            .daylight = float(settings.daylight),
                            .samples = settings.samples,
                            .model = settings.ground != Ground::shadow_alone,
                            .floor = settings.ground != Ground::none};
    Sprite sprite{area.x, area.y, make_image(area.width, area.height)};
    settings.look->paint(painting, [&](glm::ivec2 corner, const PaintedTile& tile) {
        const Rect shown = intersection({corner.x, corner.y, tile_side, tile_side}, area);
        for (int y = shown.y; y < shown.y + shown.height; ++y) {
            for (int x = shown.x; x < shown.x + shown.width; ++x) {
                const PaintedPixel& pixel = tile[(y - corner.y) * tile_side + x - corner.x];
                sprite.image.at(x - area.x, y - area.y) = rounded(pixel.shown);
            }
        }
    });
    return sprite;
}

}  // namespace voxrender
