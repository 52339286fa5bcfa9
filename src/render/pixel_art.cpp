#include "render/pixel_art.h"

#include "render/outline.h"
#include "render/resolve.h"
#include "shaders/pixel.h"

namespace voxrender {

void color_codes(Sprite& sprite, const Sprite& behind, const Shot& shot,
                 const RenderSettings& settings) {
    constexpr int faintest_shadow = 60;  // Just under the sun's, which is then kept whole.
    constexpr std::uint8_t glass_alpha = 160;
    const std::vector<Rgba> colors = shot_colors(shot, *settings.look);
    const Rgba ink = nearest_color(settings.outline.color, settings.palette);
    Rgba shadow = nearest_color({0, 0, 0, 255}, settings.palette);
    shadow.a = 80;
    std::vector<std::optional<Shades>> known(colors.size());
    const auto shades_in = [&](Rgba code) -> const Shades& {
        std::optional<Shades>& shades = known.at(material_in(code));
        if (!shades) shades = shades_of(colors[material_in(code)], settings.palette);
        return *shades;
    };
    const auto color_of = [&](Rgba code, glm::ivec2 at) {
        if (code.a < 255) return code.a < faintest_shadow ? Rgba{} : shadow;
        if (Shade{code.b} == Shade::ink) return ink;
        const Rgba color = shades_in(code).at(code.b);
        const float transparency = (*shot.scene->materials)[material_in(code)].transparency;
        if (transparency == 0 || Shade{code.b} == Shade::line) return color;
        const Rgba seen = pixel_at(behind, at);
        if (seen.a < 255) return Rgba{color.r, color.g, color.b, glass_alpha};
        return shade_through(shades_in(code), Shade{code.b}, shades_in(seen), Shade{seen.b},
                             transparency);
    };
    for (int y = 0; y < sprite.image.height; ++y) {
        for (int x = 0; x < sprite.image.width; ++x)
            sprite.image.at(x, y) = color_of(sprite.image.at(x, y), {sprite.x + x, sprite.y + y});
    }
}

}  // namespace voxrender
