// The quick ways for foliage and for a soft sun, against the plain ones: they must agree exactly.
#include <gtest/gtest.h>

#include <cmath>

#include "trace/grain.h"
#include "trace/scenes.h"

namespace voxrender {
namespace {

// Two clouds that overlap, one of them mirrored, with loose voxels and a wall beside them.
std::vector<TestPart> foliage(std::mt19937& random) {
    std::vector parts = {random_part(random, 32, 0.12), random_part(random, 32, 0.15),
                         random_part(random, 32, 0.04), TestPart{block({3, 20, 30}, 7)}};
    for (TestPart& part : parts) part.to_scene = translation({0.5, -3, 2});
    return parts;
}

// The same to the eye, but with too much space for a grain, and with no voxels listed.
Scene without_shortcuts(std::vector<TestPart> parts) {
    parts.push_back({block({1, 1, 1}, 1), parts[0].to_scene, {.offset = {9000, 0, -9000}}});
    Scene scene = make_scene(parts);
    for (PlacedPart& placed : scene.parts) {
        Part part = *placed.part;
        Shape shape = *part.shape;
        for (Box& box : shape.boxes) box.voxel_list = 0;
        part.shape = std::make_shared<Shape>(shape);
        placed.part = std::make_shared<Part>(part);
    }
    return scene;
}

}  // namespace

TEST(Shortcuts, FoliageLooksTheSameAsBitsAndAsBoxes) {
    for (int seed = 0; seed < 4; ++seed) {
        std::mt19937 random(seed);
        const std::vector<TestPart> parts = foliage(random);
        const Scene quick = make_scene(parts);
        const Scene plain = without_shortcuts(parts);
        ASSERT_NE(stage_grain(*make_stage(quick)), nullptr);
        ASSERT_EQ(stage_grain(*make_stage(plain)), nullptr);
        ASSERT_FALSE(quick.parts[0].part->shape->voxel_lists.empty());
        const Camera camera{.angle_degrees = 105.0 * seed,
                            .elevation_degrees = 25.0 * (seed - 1),
                            .distance = seed == 3 ? 90.0 : 0.0,
                            .scale = 1.0 + seed % 2};
        const Image expected = picture(plain, camera, {});
        EXPECT_GT(std::ranges::count(expected.pixels, 255, &Rgba::a), 800) << seed;
        for (const auto& [name, isa] : isas) {
            EXPECT_TRUE(picture(quick, camera, {.isa = isa}).pixels == expected.pixels)
                << seed << ", " << name;
        }
    }
}

TEST(Shortcuts, ASoftSunIsTheSumOfItsPoints) {
    int in_penumbra = 0;
    for (int seed = 0; seed < 4; ++seed) {
        std::mt19937 random(seed);
        // The last has boxes enough for bins.
        const auto stage = make_stage(make_scene(
            {random_part(random, 7, 0.9), random_part(random, seed == 3 ? 28 : 14, 0.04)}));
        const Camera camera{.angle_degrees = between(random, 0, 360), .scale = 2};
        const std::vector<Beam> beams =
            make_beams(*stage, {.softness_degrees = 2.0 + 4 * seed}, camera);
        const View view = make_view(camera);
        const std::vector<Footprint> boxes = footprints(*stage, view, Seen::all);
        Tile tile;
        for (int corner = 0; corner < 16; ++corner) {
            aim_tile(*stage, view, glm::ivec2(corner % 4 - 2, corner / 4 - 2) * tile_side,
                     sample_places(1), tile);
            trace_tile(*stage, boxes, Seen::all, tile);
            find_faces(*stage, tile);
            Lanes<float> sunlight;
            Lanes<float> points{};
            for (int k = 1; k <= soft_beams; ++k) {
                trace_sunlight(*stage, std::span(beams).subspan(k, 1), tile, sunlight);
                for (int i = 0; i < tile_pixels; ++i) points[i] += sunlight[i];
            }
            trace_sunlight(*stage, beams, tile, sunlight);
            for (int i = 0; i < tile_pixels; ++i) {
                const glm::dvec3 normal = tile.faces[tile.face[i]].normal;
                if (glm::dot(normal, beams[0].view.forward) >= 0) continue;
                EXPECT_EQ(std::round(sunlight[i] * soft_beams), points[i]) << seed;
                in_penumbra += points[i] > 0 && points[i] < soft_beams ? 1 : 0;
            }
        }
    }
    EXPECT_GT(in_penumbra, 50);
}

}  // namespace voxrender
