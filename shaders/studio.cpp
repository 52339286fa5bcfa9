// A warm sun, a cool sky and a soft fill from the viewer's side. A face in the sun shows very
// nearly its palette colour, and one in shade about two thirds of it.
#include <algorithm>
#include <bit>
#include <cmath>

#include "shaders/look.h"
#include "trace/quad.h"
#include "trace/sky.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shaders/studio.cpp"
#include <hwy/foreach_target.h>

#include "trace/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

// Red, green and blue.
using Light = Quad;

// In linear light.
constexpr Light sun_color = {0.66F, 0.62F, 0.55F, 0};
constexpr Light sky_color = {0.96F, 1.0F, 1.10F, 0};
constexpr float sky_from_all_round = 0.37F;
constexpr float sky_from_above = 0.23F;
constexpr float bounce_from_below = 0.06F;
constexpr float fill_from_viewer = 0.23F;
// What is left of a shaded face's brightness when it is wholly enclosed.
constexpr float enclosed_brightness = 0.46F;

// A sample's light is  enclosed + sky * openness + sun * sunlight.
struct FaceLight {
    Light enclosed, sky,
        sun;  // The fourth place of `sky` has the bits of its opacity and material.
};

// A square root is close enough to sRGB's curve, and the same on every machine.
HWY_INLINE Light brightness(Light linear) {
    constexpr hn::CappedTag<float, 4> quad;
    auto* channels = reinterpret_cast<float*>(&linear);
    for (int i = 0; i < 4; i += hn::MaxLanes(quad))
        Store(Sqrt(Load(quad, channels + i)), quad, channels + i);
    return linear * float{full_light};
}

HWY_INLINE FaceLight light_face(const Surroundings& around, const Face& face) {
    const Material& material = (*around.stage.scene.materials)[face.material];
    const float to_viewer = std::max(-glm::dot(face.normal, glm::vec3(around.view.forward)), 0.0F);
    const float to_sun = std::max(glm::dot(face.normal, around.to_sun), 0.0F);
    const float to_fill = std::max(glm::dot(face.normal, around.to_fill), 0.0F);
    const float up = face.normal.z * (face.normal.z > 0 ? sky_from_above : bounce_from_below);
    const Light ambient = sky_color * (sky_from_all_round + up + fill_from_viewer * to_fill);
    const Light shaded = brightness(ambient);
    Light enclosed = shaded * enclosed_brightness;
    Light sky = shaded * (1 - enclosed_brightness);
    Light sun = brightness(ambient + sun_color * to_sun) - shaded;
    if (material.emission > 0) {
        const float glow = std::min(material.emission, 1.0F);
        enclosed += (1.08F * full_light - enclosed) * glow;
        sky *= 1 - glow;
        sun *= 1 - glow;
    }
    // Glass is never quite clear, and shows more at a glance, as Fresnel has it.
    const float glance = (1 - to_viewer) * (1 - to_viewer);
    const float opacity = 255 * (1 - material.transparency * (0.75F - 0.3F * glance)) + 0.5F;
    sky[3] = std::bit_cast<float>(int(opacity) << 16 | face.material);
    return {enclosed + 0.5F, sky, sun};
}

}  // namespace

HWY_FLATTEN void studio_kernel(const Surroundings& around, const Tile& tile, Shaded& shaded) {
    Lanes<float> sunlight;
    Lanes<float> openness;
    trace_sunlight(around.stage, around.sunbeams, tile, sunlight);
    trace_sky(around.stage, tile, openness);
    std::array<Light, batch_size + 1> enclosed_lights, sky_lights, sun_lights;
    enclosed_lights[0] = sky_lights[0] = sun_lights[0] = Light{};
    for (std::size_t face = 1; face < tile.faces.size(); ++face) {
        const FaceLight light = light_face(around, tile.faces[face]);
        enclosed_lights[face] = light.enclosed;
        sky_lights[face] = light.sky;
        sun_lights[face] = light.sun;
    }

    constexpr hn::Rebind<std::uint16_t, IntTag> halves;
    const auto shade = [&](int i, const Floats4& enclosed, const Floats4& sky,
                           const Floats4& sun) HWY_ATTR {
        const Floats open = Load(floats, &openness[i]);
        const Floats lit = Load(floats, &sunlight[i]);
        const Ints light =
            ConvertTo(ints, enclosed.x + sky.x * open + sun.x * lit) |
            hn::ShiftLeft<8>(ConvertTo(ints, enclosed.y + sky.y * open + sun.y * lit)) |
            hn::ShiftLeft<16>(ConvertTo(ints, enclosed.z + sky.z * open + sun.z * lit)) |
            hn::ShiftLeft<24>(hn::ShiftRight<16>(BitCast(ints, sky.w)));
        Store(light, ints, reinterpret_cast<std::int32_t*>(&shaded.light[i]));
        Store(DemoteTo(halves, BitCast(ints, sky.w) & Set(ints, 0xFFFF)), halves,
              &shaded.material[i]);
    };
    with_face_quads(tile, shade, enclosed_lights.data(), sky_lights.data(), sun_lights.data());
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {
namespace {

void shade_studio(const Surroundings& around, const Tile& tile, Shaded& shaded) {
    VOXRENDER_DISPATCH(around.stage.isa, studio_kernel)(around, tile, shaded);
}

// Black reflects nothing, so it would show no form. Real black cloth is a dark grey.
Rgba lift_black(Rgba color) {
    constexpr int lift = 30;
    constexpr int unchanged_from = 80;
    const int darkness = std::max(unchanged_from - std::max({color.r, color.g, color.b}), 0);
    const int more = lift * darkness * darkness / (unchanged_from * unchanged_from);
    return {std::uint8_t(color.r + more), std::uint8_t(color.g + more),
            std::uint8_t(color.b + more), color.a};
}

}  // namespace

const Look studio_look{.name = "studio",
                       .summary = "sun, shadows and sky",
                       .shade = shade_studio,
                       .tone = lift_black,
                       .lit = true};

}  // namespace voxrender
#endif
