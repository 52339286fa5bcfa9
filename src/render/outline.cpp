#include "render/outline.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "shaders/pixel.h"

namespace voxrender {
namespace {

// Left and up come first.
constexpr std::array<glm::ivec2, 4> sides = {{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}};

Rgba& pixel_in(Sprite& sprite, glm::ivec2 at) {
    return sprite.image.at(at.x - sprite.x, at.y - sprite.y);
}

template <class Visit>
void each_shown_pixel(const Sprite& sprite, Visit visit) {
    for (int y = 0; y < sprite.image.height; ++y) {
        for (int x = 0; x < sprite.image.width; ++x) {
            const Rgba pixel = sprite.image.at(x, y);
            if (pixel.a > 0) visit(glm::ivec2(sprite.x + x, sprite.y + y), pixel);
        }
    }
}

// A radius of 1 leaves out the corners, as pixel artists do.
std::vector<glm::ivec2> disc(int radius) {
    std::vector<glm::ivec2> steps;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            if (x * x + y * y <= radius * radius + radius / 2) steps.emplace_back(x, y);
        }
    }
    return steps;
}

bool same_part(Rgba first, Rgba second) {
    return first.r == second.r && first.g == second.g && first.b == second.b;
}

bool is_geometry_map(const RenderSettings& settings) {
    return settings.look == &normal_look || settings.look == &depth_look ||
           settings.look == &distance_look;
}

bool ink_follows_model(const RenderSettings& settings) {
    return is_geometry_map(settings) ||
           (settings.look == &pixel_look && !settings.outline.color_chosen);
}

// The colour of a line that runs along a pixel of the model.
Rgba ink_beside(Rgba pixel, const RenderSettings& settings) {
    if (is_geometry_map(settings)) return pixel;
    if (settings.look != &pixel_look) return settings.outline.color;
    return shade_code(material_in(pixel), settings.outline.color_chosen ? Shade::ink : Shade::line);
}

void draw_over(Rgba& pixel, const RenderSettings& settings) {
    const Rgba ink = ink_beside(pixel, settings);
    if (pixel.a > 0) pixel = {ink.r, ink.g, ink.b, pixel.a};
}

// Where a surface passes in front of another, on the farther. A steep slope is no such step.
void draw_inner_edges(Sprite& sprite, const Sprite& distance, const RenderSettings& settings) {
    constexpr float least_step_voxels = 2.5F;
    // Two pixels wider all round. A rise to or from nothing is not a number, and counts as none.
    const Rect area = grown(rect_of(distance), 2);
    std::vector<float> depths(std::size_t(area.width) * area.height, NAN);
    const auto index = [&](glm::ivec2 step) {
        return std::ptrdiff_t(step.y) * area.width + step.x;
    };
    const glm::ivec2 corner(area.x, area.y);
    each_shown_pixel(distance, [&](glm::ivec2 at, Rgba depth) {
        depths[index(at - corner)] = distance_in(depth);
    });
    each_shown_pixel(distance, [&](glm::ivec2 at, Rgba /*depth*/) {
        const float* here = &depths[index(at - corner)];
        const auto is_step = [&](glm::ivec2 side) {
            const std::ptrdiff_t step = index(side);
            const float rise = here[0] - here[step];
            return rise > least_step_voxels &&
                   rise - std::fmax(std::fmax(here[step] - here[2 * step], here[-step] - here[0]),
                                    0.0F) >
                       least_step_voxels;
        };
        if (holds(sprite, at) && std::ranges::any_of(sides, is_step))
            draw_over(pixel_in(sprite, at), settings);
    });
}

// A line lies on the farther of two parts, so that it reads as the nearer one's outline.
void draw_part_lines(Sprite& sprite, const OutlinePasses& passes, const RenderSettings& settings) {
    const std::vector<glm::ivec2> brush = disc(settings.outline.part_width);
    each_shown_pixel(passes.parts, [&](glm::ivec2 at, Rgba part) {
        for (std::size_t side = 0; side < sides.size(); ++side) {
            const Rgba other = pixel_at(passes.parts, at + sides[side]);
            if (other.a == 0 || same_part(part, other)) continue;
            const float gap = distance_in(pixel_at(passes.distance, at + sides[side])) -
                              distance_in(pixel_at(passes.distance, at));
            if (gap < 0 || (gap == 0 && side < 2)) continue;
            for (const glm::ivec2 step : brush) {
                if (!holds(sprite, at + step) ||
                    !same_part(pixel_at(passes.parts, at + step), other))
                    continue;
                draw_over(pixel_in(sprite, at + step), settings);
            }
        }
    });
}

// The model's coverage, spread outwards, so that the line's edge is as smooth as the model's.
Sprite outer_line(const Sprite& model, const OutlinePasses& passes,
                  const RenderSettings& settings) {
    const Sprite& values = passes.values.image.pixels.empty() ? model : passes.values;
    const Sprite& coverage = passes.parts;
    const int width = settings.outline.outer_width;
    const Rect area = intersection(grown(rect_of(coverage), width), settings.window);
    Sprite line{area.x, area.y, make_image(area.width, area.height)};
    const std::vector<glm::ivec2> brush = disc(width);
    each_shown_pixel(coverage, [&](glm::ivec2 at, Rgba covered) {
        const auto fainter = [&](glm::ivec2 side) {
            return pixel_at(coverage, at + side).a < covered.a;
        };
        if (std::ranges::none_of(sides, fainter)) return;
        Rgba ink = ink_beside(pixel_at(values, at), settings);
        ink.a = covered.a;
        for (const glm::ivec2 step : brush) {
            if (holds(line, at + step) && pixel_in(line, at + step).a < ink.a)
                pixel_in(line, at + step) = ink;
        }
    });
    return line;
}

}  // namespace

OutlinePasses outline_passes(const RenderSettings& settings, bool has_glass,
                             const std::function<Sprite(const RenderSettings&)>& render) {
    const Outline& outline = settings.outline;
    const int reach = std::max({outline.outer_width, outline.part_width, int{outline.inner_edges}});
    OutlinePasses passes;
    if (settings.ground == Ground::shadow_alone) return passes;
    if (has_glass && settings.look == &pixel_look) {
        passes.behind_glass = render({.look = &behind_glass_look,
                                      .aa = 1,
                                      .sun = settings.sun,
                                      .window = settings.window,
                                      .isa = settings.isa});
    }
    if (reach == 0) return passes;
    RenderSettings pass{.look = &parts_look,
                        .aa = settings.aa,
                        .window = grown(settings.window, reach + 1),
                        .isa = settings.isa};
    if (outline.outer_width > 0 || outline.part_width > 0) passes.parts = render(pass);
    pass.look = &distance_look;
    if ((outline.part_width > 0 || outline.inner_edges) && !is_geometry_map(settings))
        passes.distance = render(pass);
    const bool cropped = enclosing(settings.window, rect_of(passes.parts)) != settings.window;
    if (outline.outer_width > 0 && ink_follows_model(settings) && cropped) {
        RenderSettings wider = settings;
        wider.window = pass.window;
        passes.values = render(wider);
    }
    return passes;
}

Sprite outlined(Sprite sprite, const OutlinePasses& passes, const RenderSettings& settings) {
    if (!passes.distance.image.pixels.empty()) {
        if (settings.outline.part_width > 0) draw_part_lines(sprite, passes, settings);
        if (settings.outline.inner_edges) draw_inner_edges(sprite, passes.distance, settings);
    }
    if (settings.outline.outer_width == 0 || passes.parts.image.pixels.empty()) return sprite;

    const Sprite line = outer_line(sprite, passes, settings);
    const Rect area = enclosing(rect_of(sprite), rect_of(line));
    Sprite result{area.x, area.y, flatten({.sprites = {std::move(sprite)}}, area)};
    each_shown_pixel(line, [&](glm::ivec2 at, Rgba ink) {
        // The line is behind the model, but not behind its glass, and in front of its shadow.
        const int covered = pixel_at(passes.parts, at).a;
        Rgba& pixel = pixel_in(result, at);
        if (covered == 255) return;
        const Rgba mixed = covered == 0 ? over(ink, pixel) : over(pixel, ink);
        const bool unmixed = settings.look->data && covered > 0;
        pixel = unmixed ? Rgba{pixel.r, pixel.g, pixel.b, mixed.a} : mixed;
    });
    return result;
}

}  // namespace voxrender
