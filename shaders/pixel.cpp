// A face has one shade, from the way that it points and from the cells around it, as if the shadows
// were painted on the model. Those of the sun would creep over it from frame to frame.
#include "shaders/pixel.h"

#include <algorithm>
#include <climits>

#include "shaders/look.h"
#include "trace/nearby.h"

namespace voxrender {
namespace {

glm::ivec3 step_out(int side) {
    glm::ivec3 step(0);
    step[side / 2] = side % 2 == 0 ? -1 : 1;
    return step;
}

// Steps of a pixel or two would be stripes. The views for tiles show every edge.
bool smooths_steps(const Camera& camera) {
    return camera.scale < 3 && camera.stretch == glm::dvec2(1.0);
}

// Where a face's level ends in one direction, if it does so soon.
struct LevelEnd {
    int cells = 0;  // Of the level, counting the face's.
    int wall = 0;   // Its height; 0 for a drop.
};

std::optional<LevelEnd> level_end(const Face& face, glm::ivec3 along, const Nearby& cells) {
    constexpr int longest_tread = 4;
    const glm::ivec3 out = step_out(face.side);
    for (LevelEnd end{1}; end.cells <= longest_tread; ++end.cells) {
        const glm::ivec3 next = face.cell + end.cells * along;
        while (end.wall < nearby_reach && cells.filled(next + (end.wall + 1) * out)) ++end.wall;
        if (end.wall > 0 || !cells.filled(next)) return end;
    }
    return std::nullopt;
}

// A level between a drop and a low wall is a step, and leans as its stairs do. One of the two must
// be a single cell, or the steps are large enough to see.
glm::vec3 slope_normal(const Body& body, const Face& face, const Nearby& cells) {
    glm::vec3 normal = face.normal;
    for (const int side : {(face.side / 2 + 1) % 3 * 2, (face.side / 2 + 2) % 3 * 2}) {
        const auto ahead = level_end(face, step_out(side), cells);
        const auto behind = ahead ? level_end(face, -step_out(side), cells) : std::nullopt;
        if (!ahead || !behind || (ahead->wall > 0) == (behind->wall > 0)) continue;
        const int run = ahead->cells + behind->cells - 1;
        const int rise = behind->wall - ahead->wall;
        if (std::abs(rise) < nearby_reach && std::min(run, std::abs(rise)) == 1)
            normal += body.normals[side] * (float(rise) / float(run));
    }
    return glm::normalize(normal);
}

// An overhang shades two cells of wall for each that it juts out.
bool is_overhung(const Body& body, const Face& face, const Nearby& cells) {
    const int top = std::ranges::max_element(body.normals, {}, [](glm::vec3 n) { return n.z; }) -
                    body.normals.begin();
    const auto filled = [&](int out, int up) {
        return cells.filled(face.cell + out * step_out(face.side) + up * step_out(top));
    };
    if (face.side / 2 == top / 2) return filled(2, 0) || filled(3, 0) || filled(4, 0);
    return filled(1, 1) || filled(1, 2) || filled(2, 2) || filled(2, 3) || filled(2, 4);
}

// The limits lie clear of the directions that faces have when a model turns in steps of 45 degrees.
Shade shade_facing(glm::vec3 normal, glm::vec3 sun) {
    const float to_sun = glm::dot(normal, sun);
    // A roof's pitches are lighter or darker than a flat top, or its ridge would not show.
    if (normal.z > 0.8F) return to_sun > sun.z - 0.2F ? Shade::light : Shade::plain;
    if (normal.z > 0.5F && to_sun > sun.z + 0.08F) return Shade::light;
    if (normal.z < -0.8F) return Shade::dark;
    if (to_sun > 0.2F + 0.25F * std::max(normal.z, 0.0F)) return Shade::plain;
    return to_sun > -0.3F ? Shade::dim : Shade::dark;
}

Shade shade_of(const Surroundings& around, const Face& face, NearbyCache& cache) {
    const Material& material = (*around.stage.scene.materials)[face.material];
    if (material.emission > 0) return Shade::light;
    if (material.transparency > 0 || face.from_within)
        return shade_facing(face.normal, around.to_sun);
    const Body& body = around.stage.bodies[face.body];
    const Nearby& cells = cells_near(around.stage, face, cache);
    const Shade shade = shade_facing(
        smooths_steps(around.view.camera) ? slope_normal(body, face, cells) : face.normal,
        around.to_sun);
    if (!is_overhung(body, face, cells)) return shade;
    return shade < Shade::dim ? Shade::dim : Shade::dark;
}

template <bool ShowsGlass>
void shade_pixel(const Surroundings& around, const Tile& tile, Shaded& shaded) {
    auto& cache = kept<NearbyCache>(around.stage, Kept::paths);  // No job has both looks.
    shade_faces(tile, shaded, [&](const Face& face) {
        if (!ShowsGlass && (*around.stage.scene.materials)[face.material].transparency > 0)
            return FaceShade{};
        return FaceShade{.light = shade_code(face.material, shade_of(around, face, cache))};
    });
}

// A level becomes  level * percent / 100 + added.
struct Tint {
    glm::ivec3 percent;
    glm::ivec3 added;
    int richer = 0;  // The percent that a channel loses, the weaker it is beside the strongest.
};

// Light is warm and shade is cool and rich, as pixel artists paint them.
constexpr std::array<Tint, 5> tints = {{{{110, 108, 103}, {20, 19, 14}},
                                        {{100, 100, 100}, {0, 0, 0}},
                                        {{80, 76, 81}, {0, 0, 8}, 20},
                                        {{59, 54, 62}, {0, 0, 12}, 20},
                                        {{32, 25, 33}, {2, 0, 12}, 8}}};

glm::ivec3 levels_of(Rgba color) {
    return {color.r, color.g, color.b};
}

int chroma(Rgba color) {
    return std::max({color.r, color.g, color.b}) - std::min({color.r, color.g, color.b});
}

int luma(Rgba color) {
    return 3 * color.r + 6 * color.g + color.b;
}

Rgba tinted(Rgba color, const Tint& tint) {
    const glm::ivec3 levels = levels_of(color);
    const int most = std::max({levels.r, levels.g, levels.b, 1});
    glm::ivec3 made = levels * (tint.percent - tint.richer * (most - levels) / most) / 100;
    // The blue that is added would make the shades of black lighter than it is.
    made += tint.richer > 0 ? tint.added * std::min(most, 64) / 64 : tint.added;
    // Darkened yellow looks green, so it turns towards orange.
    const int yellow = std::max(std::min(levels.r, levels.g) - levels.b, 0);
    made.g = std::max(made.g - yellow * tint.richer / 300, 0);
    // What cannot be brighter gets paler, but never white.
    const glm::ivec3 spilt = glm::max(made - 255, 0);
    made = glm::min(made + (spilt.r + spilt.g + spilt.b) / 3, levels + (255 - levels) * 3 / 5);
    return {std::uint8_t(made.r), std::uint8_t(made.g), std::uint8_t(made.b), 255};
}

// Hue counts for much: a shade of the wrong lightness passes, and one of the wrong hue is a stain.
inline int distance(Rgba first, Rgba second) {
    const glm::ivec3 step = levels_of(first) - levels_of(second);
    const int light = (luma(first) - luma(second)) / 5;
    const int red = step.r - step.g;
    const int blue = step.b - (step.r + step.g) / 2;
    return light * light + 2 * red * red + blue * blue;
}

// The match for a shade that is lighter (1) or darker (-1) than its neighbour in the ramp. It is
// the neighbour again if nothing else comes near. Without the darker ones the form is lost, so they
// may lie farther off.
Rgba next_shade(Rgba wanted, Rgba neighbour, int direction, std::span<const Rgba> palette) {
    Rgba best = neighbour;
    int least = distance(wanted, neighbour) * (direction > 0 ? 1 : 2);
    for (const Rgba color : palette) {
        if ((luma(color) - luma(neighbour)) * direction <= 0) continue;
        const int apart = distance(wanted, color);
        if (apart >= least) continue;
        best = color;
        least = apart;
    }
    return best;
}

}  // namespace

Rgba nearest_color(Rgba color, std::span<const Rgba> palette) {
    Rgba best = color;
    int least = INT_MAX;
    for (const Rgba other : palette) {
        const int apart = distance(color, other);
        if (apart >= least && other != color) continue;
        best = other;
        least = apart;
    }
    return best;
}

Shades shades_of(Rgba color, std::span<const Rgba> palette) {
    Shades shades;
    for (std::size_t i = 0; i < shades.size(); ++i) shades[i] = tinted(color, tints[i]);
    if (palette.empty()) return shades;
    shades[1] = nearest_color(shades[1], palette);
    shades[0] = next_shade(shades[0], shades[1], 1, palette);
    for (std::size_t i = 2; i < shades.size(); ++i)
        shades[i] = next_shade(shades[i], shades[i - 1], -1, palette);
    return shades;
}

Rgba shade_through(const Shades& glass, Shade own, const Shades& behind, Shade seen,
                   float transparency) {
    // Never so little that nothing shows: the glass has few shades to show it in.
    const int percent = 30 + int(50 * std::min(transparency, 1.0F));
    const int plain = int(Shade::plain);
    if (chroma(behind[plain]) * percent > chroma(glass[plain]) * (100 - percent))
        return behind.at(int(seen));
    const int wanted =
        luma(glass.at(int(own))) * (100 - percent) + luma(behind.at(int(seen))) * percent;
    return std::ranges::min(glass, {},
                            [&](Rgba shade) { return std::abs(100 * luma(shade) - wanted); });
}

const Look behind_glass_look{.shade = shade_pixel<false>, .lit = true, .data = true};

const Look pixel_look{.name = "pixel",
                      .summary = "pixel art: five shades of each colour, and hard edges",
                      .shade = shade_pixel<true>,
                      .data = true};

}  // namespace voxrender
