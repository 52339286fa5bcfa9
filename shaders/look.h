// A look turns what the camera sees into light. Its `shade` never reads a colour that a recolor can
// change, so one trace serves every palette. A look that must read them has `paint` instead.
#pragma once

#include <span>
#include <string_view>

#include "shaders/floor.h"
#include "shaders/painting.h"
#include "trace/sun.h"
#include "trace/tile.h"

namespace voxrender {

// A sample shows  its material's colour * light / full_light,  truncated, on 8-bit sRGB values.
// The game's factors are all whole at this unit.
inline constexpr int full_light = 200;

// Its colour is full_light in every channel, so the sample shows its light as it is.
inline constexpr std::uint16_t bare_light = 0;

struct Shaded {
    Lanes<std::uint16_t> material;
    Lanes<Rgba> light;  // Alpha is the sample's opacity.
};

// What a look can ask about, and trace rays in.
struct Surroundings {
    const Stage& stage;
    const View& view;
    std::span<const Beam> sunbeams;
    glm::vec3 to_sun;
    glm::vec3 to_fill;  // Level, and a little to the viewer's right.
    ShadowReach reach;
    Border border;
    bool green_down = false;
};

struct Look {
    std::string_view name;
    std::string_view summary;
    int version = 1;  // Raise it whenever the look's pixels change: golden reports say so.
    void (*shade)(const Surroundings&, const Tile&, Shaded&) = nullptr;
    void (*paint)(const Painting&, const TakeTile&) = nullptr;
    Rgba (*tone)(Rgba color) = nullptr;  // Adjusts the palette before it is lit.
    bool lit = false;                    // It wants the sun, and sees through glass.
    bool data = false;                   // A pixel takes one sample's colour, never a blend.
};

extern const Look studio_look;
extern const Look game_look;
extern const Look flat_look;
extern const Look path_look;
extern const Look pixel_look;
extern const Look parts_look;
extern const Look slots_look;
extern const Look normal_look;
extern const Look depth_look;

// The scale of `depth` is fixed in pixels, so that sprites of one scale can be tested against each
// other.
inline constexpr float depth_pixels_per_level = 2;

// Not one for people: its pixels hold how many voxels a surface lies beyond the floor origin.
extern const Look distance_look;
[[nodiscard]] float distance_in(Rgba pixel);

[[nodiscard]] std::span<const Look* const> all_looks();

// The floor's shadow, for the samples of a tile that landed on it.
void shade_floor(const Surroundings& around, const Tile& tile, Shaded& shaded);

// The colours of `parts` and `slots`, for their legends.
[[nodiscard]] Rgba part_color(std::string_view name);
[[nodiscard]] Rgba slot_color(int slot);

struct FaceShade {
    std::uint16_t material = bare_light;
    Rgba light;
};

// For the looks in which a whole face has one shade, given by shade_of(face).
template <class ShadeOf>
void shade_faces(const Tile& tile, Shaded& shaded, ShadeOf shade_of) {
    std::array<FaceShade, batch_size + 1> shades;
    for (std::size_t face = 1; face < tile.faces.size(); ++face) {
        shades[face] = shade_of(tile.faces[face]);
    }
    for (int i = 0; i < tile.rays.count; ++i) {
        shaded.material[i] = shades[tile.face[i]].material;
        shaded.light[i] = shades[tile.face[i]].light;
    }
}

[[nodiscard]] inline FaceShade evenly_lit(const Face& face, std::uint8_t light) {
    return {static_cast<std::uint16_t>(face.material), {light, light, light, 255}};
}

}  // namespace voxrender
