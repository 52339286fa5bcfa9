// The path tracer against answers known on paper.
#include "shaders/path/path.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "shaders/path/optics.h"
#include "shaders/path/sampler.h"
#include "shaders/path/tone.h"
#include "trace/scenes.h"

namespace voxrender {
namespace {

constexpr Rgba white{255, 255, 255, 255};
constexpr Rgba black{0, 0, 0, 255};
constexpr Rgba grey{188, 188, 188, 255};
constexpr glm::vec3 none(0.0F);
constexpr glm::vec3 one(1.0F);
constexpr Daylight furnace{.above = one, .below = one};
constexpr Daylight night{.above = none, .below = none};
constexpr Camera from_above{.elevation_degrees = 90, .scale = 4};

// Slot 1 is the first of `materials`.
Scene scene_of(const std::vector<TestPart>& parts, std::vector<Material> materials) {
    materials.insert(materials.begin(), Material{});
    return make_scene(parts, materials);
}

Material cloud(Rgba color, float density) {
    return {.color = color,
            .roughness = 0,
            .transparency = 1,
            .refractive_index = 1,
            .density = density,
            .scatters = true};
}

// Centred on the Z axis, from `z` up.
TestPart slab(glm::ivec3 size, int z, int slot) {
    return {block(size, slot), translation({-size.x / 2.0, -size.y / 2.0, z})};
}

// The mean of the 16 x 16 pixels around the anchor.
glm::dvec4 mean_light(const Scene& scene, const Camera& camera, const Daylight& daylight,
                      int samples = 64) {
    std::vector<Rgba> colors;
    for (const Material& material : *scene.materials) colors.push_back(material.color);
    const auto stage = make_stage(scene);
    const Lighting plain;
    Painting painting{*stage, camera, colors, {-8, -8, 16, 16}, {}, 1, samples};
    painting.lighting = &plain;
    glm::dvec4 sum(0.0);
    std::mutex mutex;
    trace_picture(painting, daylight, [&](glm::ivec2, const PaintedTile& tile) {
        const std::scoped_lock lock(mutex);
        for (const PaintedPixel& pixel : tile) sum += pixel.shown + glm::vec4(pixel.glare, 0);
    });
    return sum / 256.0;
}

// The share of a point's view that a parallel square fills, when it is straight above.
double square_view_factor(double side, double height) {
    const double x = side / 2 / std::hypot(side / 2, height);
    return 4 / pi * x * std::atan(x);
}

}  // namespace

TEST(Furnace, WhiteThingsOfAnyShapeAndMaterialAreAsBrightAsTheSky) {
    for (const Material& material :
         {Material{white}, Material{.color = white, .roughness = 0.5F, .metalness = 1},
          Material{.color = white, .roughness = 0, .metalness = 0.5F},
          Material{.color = white, .roughness = 0.1F, .transparency = 0.7F}, cloud(white, 0.5F)}) {
        std::mt19937 random(5);
        std::vector parts = {random_part(random, 5, 0.3)};
        for (Voxel& voxel : parts[0].voxels) voxel.slot = 1;
        parts[0].to_scene[3] = {0, 0, 0, 1};
        const glm::dvec4 mean =
            mean_light(scene_of(parts, {material}), {20, 30, 0, 0, 1.5}, furnace);
        ASSERT_GT(mean.a, 0.05);
        EXPECT_NEAR(mean.g / mean.a, 1, 0.01);
    }
}

TEST(Furnace, AnOpenMattFaceShowsItsColor) {
    const glm::dvec4 mean =
        mean_light(scene_of({slab({8, 8, 1}, 0, 1)}, {{grey}}), from_above, furnace);
    EXPECT_NEAR(mean.r, srgb_to_linear(grey.r), 1e-5);
    EXPECT_EQ(mean.a, 1);
}

// Each bounce keeps the share a of the light, so the walls show  e (1 + a + a^2 + ...).
TEST(Furnace, AClosedRoomOfGlowingWallsAddsUpEveryBounce) {
    TestPart room{block({8, 8, 8}, 1), translation({-4, -4, -4})};
    std::erase_if(room.voxels, [](Voxel v) {
        return std::min({v.x, v.y, v.z}) > 0 && std::max({v.x, v.y, v.z}) < 7;
    });
    const Scene scene = scene_of({room}, {{.color = grey, .emission = 1}});
    const double a = srgb_to_linear(grey.r);
    EXPECT_NEAR(mean_light(scene, {20, 30, 0, 2, 8}, night, 256).r, a / (1 - a), 0.01);
}

TEST(Sun, LightsAFaceByTheCosineOfItsAngle) {
    Daylight daylight = night;
    daylight.sun.light = one;
    daylight.sun.towards = {0.8F, 0, 0.6F};
    EXPECT_NEAR(mean_light(scene_of({slab({8, 8, 1}, 0, 1)}, {{white}}), from_above, daylight).r,
                0.6, 1e-5);
}

TEST(Fill, LightsAFaceByTheMeanCosineOfItsDisc) {
    Daylight daylight = night;
    daylight.fill = {one, {0, 0, 1}, {{0.75F, 0, 0}, {0, 0.75F, 0}}};
    // Over a disc of radius r at a height of 1, that is  2 (sqrt(1 + r^2) - 1) / r^2.
    EXPECT_NEAR(mean_light(scene_of({slab({8, 8, 1}, 0, 1)}, {{white}}), from_above, daylight).r,
                0.5 / 0.5625, 0.002);
}

TEST(Emitters, LightAFloorByTheShareOfItsViewThatTheyFill) {
    constexpr Camera under_the_lamp{.elevation_degrees = 3, .scale = 4000};
    for (const auto& [side, height] : {std::pair(1, 1), {1, 8}, {6, 3}}) {
        const Scene scene = scene_of({slab({2, 2, 1}, -1, 1), slab({side, side, 1}, height, 2)},
                                     {{{40, 40, 40, 255}}, {.color = white, .emission = 20}});
        const double expected = srgb_to_linear(40) * 20 * square_view_factor(side, height);
        // At 16 samples, only direct sampling can find the small far lamp this well.
        EXPECT_NEAR(mean_light(scene, under_the_lamp, night, 16).r / expected, 1, 0.02) << height;
    }
}

TEST(Glass, ReflectsAsFresnelSays) {
    EXPECT_NEAR(glass_reflectance(1, 1.5F), 0.04, 1e-6);
    // At Brewster's angle one polarisation passes whole, and ((n^2 - 1) / (n^2 + 1))^2 of the other
    // is reflected.
    EXPECT_NEAR(glass_reflectance(1 / std::sqrt(3.25F), 1.5F), 0.147929 / 2, 1e-5);
    EXPECT_EQ(glass_reflectance(0.7F, 1 / 1.5F), 1);

    const Material glass{
        .color = white, .roughness = 0, .transparency = 1, .refractive_index = 1.5F};
    const Scene on_black =
        scene_of({slab({8, 8, 2}, 0, 1), slab({8, 8, 1}, -1, 2)}, {glass, {black}});
    EXPECT_NEAR(mean_light(on_black, from_above, furnace).r, 0.04, 1e-4);
}

TEST(Glass, HasNoSurfacesBetweenItsBoxesAndLetsTheBackdropThrough) {
    const Material glass{
        .color = white, .roughness = 0, .transparency = 1, .refractive_index = 1.5F};
    const Scene pane = scene_of({slab({8, 8, 1}, 0, 1), slab({8, 8, 2}, 1, 1)}, {glass});
    // Two surfaces pass (1 - R) / (1 + R) of the light.
    EXPECT_NEAR(mean_light(pane, from_above, furnace).a, 1 - 0.96 / 1.04, 0.003);
}

TEST(Glass, IsTintedOnceByEachMaterialWithinIt) {
    const Material clear{.color = white, .roughness = 0, .transparency = 1, .refractive_index = 1};
    Material red = clear;
    red.color = {255, 0, 0, 255};
    TestPart striped = slab({8, 8, 5}, 0, 1);
    for (Voxel& voxel : striped.voxels) voxel.slot = 1 + voxel.z % 2;
    const std::vector stacked = {slab({8, 8, 1}, 0, 1), slab({8, 8, 3}, 1, 2),
                                 slab({8, 8, 1}, 4, 1)};
    // A red pane passes a fifth of the green, and so that much of the backdrop.
    for (const std::vector<TestPart>& parts : {std::vector{striped}, stacked}) {
        EXPECT_NEAR(mean_light(scene_of(parts, {clear, red}), from_above, furnace).a, 0.8, 0.003);
    }
}

TEST(Glass, TintsTheSunlightThatCrossesIt) {
    const Material glass{.color = {255, 0, 0, 255}, .roughness = 0, .transparency = 1};
    const Scene scene = scene_of({slab({2, 2, 1}, -1, 2), slab({2, 2, 1}, 9, 1)}, {glass, {white}});
    Daylight daylight = night;
    daylight.sun.light = one;
    const glm::dvec4 mean = mean_light(scene, {.elevation_degrees = 30, .scale = 400}, daylight);
    EXPECT_NEAR(mean.r, 1, 0.01);
    EXPECT_NEAR(mean.g, 0.2, 0.01);
}

TEST(Clouds, HideTheBackdropByBeersLawHoweverTheyAreCutUp) {
    TestPart two_kinds = slab({8, 8, 4}, 0, 1);
    for (Voxel& voxel : two_kinds.voxels) voxel.slot = 1 + voxel.z % 2;
    const auto hidden = [](const std::vector<TestPart>& parts) {
        const Scene scene = scene_of(parts, {cloud(white, 0.25F), cloud(white, 0.75F)});
        return mean_light(scene, from_above, furnace).a;
    };
    EXPECT_NEAR(hidden({slab({8, 8, 4}, 0, 1)}), 1 - std::exp(-1), 0.01);
    EXPECT_NEAR(hidden({slab({8, 8, 1}, 0, 1), slab({8, 8, 3}, 1, 1)}), 1 - std::exp(-1), 0.01);
    EXPECT_NEAR(hidden({two_kinds}), 1 - std::exp(-2), 0.01);
}

TEST(Clouds, OfManyColorsAreAsThinAsOfOne) {
    TestPart striped = slab({8, 8, 80}, 0, 1);
    for (Voxel& voxel : striped.voxels) voxel.slot = 1 + voxel.z % 8;
    const Scene scene = scene_of({striped}, std::vector(8, cloud(white, 0.001F)));
    EXPECT_NEAR(mean_light(scene, from_above, furnace, 8).a, 1 - std::exp(-0.08), 0.01);
}

TEST(Clouds, CastShadowsAsDeepAsTheyAre) {
    const Scene scene = scene_of({slab({2, 2, 1}, -1, 2), slab({2, 2, 1}, 9, 1),
                                  slab({2, 2, 1}, 10, 1), slab({2, 2, 2}, 14, 1)},
                                 {cloud(black, 0.25F), {white}});
    Daylight daylight = night;
    daylight.sun.light = one;
    EXPECT_NEAR(mean_light(scene, {.elevation_degrees = 30, .scale = 400}, daylight).r,
                std::exp(-1), 0.01);
}

TEST(Dye, TakesTheLightThatItsColorLacksByDepth) {
    Material dye = cloud({255, 0, 0, 255}, 0.25F);
    dye.scatters = false;
    const Scene scene = scene_of({slab({8, 8, 4}, 0, 1), slab({8, 8, 1}, -1, 2)}, {dye, {white}});
    Daylight daylight = night;
    daylight.sun.light = one;
    const glm::dvec4 mean = mean_light(scene, from_above, daylight);
    EXPECT_NEAR(mean.r, 1, 0.01);
    EXPECT_NEAR(mean.g, std::exp(-2), 0.01);  // Down to the floor, and up again.
}

TEST(Tone, RisesWithLightStaysBelowWhiteAndKeepsHue) {
    const Lighting lighting{.contrast = 0.4F, .saturation = 1.3F};
    const auto hue = [](glm::vec3 light) {
        const glm::vec3 levels = glm::sqrt(light);
        return (levels.r - levels.g) / (levels.b - levels.g);
    };
    const glm::vec3 purple(0.35F, 0.08F, 0.75F);
    float last = 0;
    for (int stops = 0; stops < 12; ++stops) {
        const glm::vec3 shown = toned(lighting, purple * float(1 << stops) / 128.0F);
        EXPECT_GT(shown.b, last);
        EXPECT_LE(shown.b, 1);
        EXPECT_NEAR(hue(shown), hue(purple), 1e-4);
        last = shown.b;
    }
}

TEST(Tone, MovesTheHueOfSandByUnderFifteenDegrees) {
    const auto hue_degrees = [](glm::vec3 light) {
        const glm::vec3 levels = glm::sqrt(light);
        return 60 * (levels.g - levels.b) / (levels.r - levels.b);
    };
    for (const glm::vec3 warm : {glm::vec3(0.5F, 0.39F, 0.26F), {0.9F, 0.2F, 0.01F}}) {
        EXPECT_NEAR(hue_degrees(toned({}, warm * 0.5F)), hue_degrees(warm), 1e-3);
        EXPECT_NEAR(hue_degrees(toned({}, warm * 100.0F)), hue_degrees(warm), 15);
    }
}

TEST(CutOuts, LetSunlightThroughTheirHoles) {
    Daylight daylight = night;
    daylight.sun.light = one;
    for (const Texel texel : {0, 1}) {
        Scene scene = scene_of({slab({2, 2, 1}, -1, 1)}, {{white}});
        const Box sheet{
            .low = {-1, -1, 30}, .high = {1, 1, 30}, .fill = Fill::painted, .cut_out = true};
        const auto shape = std::make_shared<Shape>(Shape{{sheet}, std::vector<Texel>(8, texel)});
        scene.parts.push_back({std::make_shared<Part>(Part{.shape = shape})});
        EXPECT_NEAR(mean_light(scene, {.elevation_degrees = 30, .scale = 400}, daylight).r,
                    1 - texel, 0.01);
    }
}

TEST(Glass, BendsLightAsSnellSays) {
    const glm::vec3 up(0, 0, 1);
    const glm::vec3 bent = refracted({0.6F, 0, -0.8F}, up, up, 1.5F);
    EXPECT_NEAR(bent.x, 0.4, 1e-6);
    EXPECT_NEAR(bent.z, -std::sqrt(0.84), 1e-6);
}

TEST(Metal, MirrorsTheSkyInItsOwnColor) {
    const Scene scene = scene_of({slab({8, 8, 1}, 0, 1)},
                                 {{.color = {255, 188, 0, 255}, .roughness = 0, .metalness = 1}});
    Daylight daylight = night;
    daylight.above = glm::vec3(0.5F);
    const glm::dvec4 mean = mean_light(scene, from_above, daylight);
    EXPECT_NEAR(mean.r, 0.5, 1e-4);
    EXPECT_NEAR(mean.g, 0.5 * srgb_to_linear(188), 1e-4);
    EXPECT_NEAR(mean.b, 0, 1e-4);
}

TEST(Sampler, FourNeighbouringPixelsPutOneSampleInEachStrip) {
    std::array<int, 64> in_column{};
    std::array<int, 64> in_row{};
    for (int i = 0; i < 64; ++i) {
        const SampleId id = sample_id(pixel_number({-6 + i % 2, 10 + i / 2 % 2}), 16, i / 4);
        const glm::ivec2 strip(lattice_place(shuffled(id, 3)) * 64.0F);
        ++in_column[strip.x];
        ++in_row[strip.y];
    }
    EXPECT_EQ(std::ranges::count(in_column, 1), 64);
    EXPECT_EQ(std::ranges::count(in_row, 1), 64);
}

}  // namespace voxrender
