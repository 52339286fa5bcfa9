// The tracer against the slow, obvious way: each ray against each voxel, in double.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "trace/bvh.h"
#include "trace/scenes.h"

namespace voxrender {
namespace {

struct Ray {
    glm::dvec3 origin;
    glm::dvec3 direction;
};

struct Answer {
    int slot = 0;
    double distance = 1e30;
    glm::dvec3 normal{0.0};
};

Answer reference_hit(const std::vector<TestPart>& parts, const Ray& ray, double near) {
    Answer best;
    for (const TestPart& part : parts) {
        const Transform placed = part.to_scene * translation(part.lattice.offset) *
                                 Transform(glm::dmat3(part.lattice.axes));
        const glm::dvec3 from = transform_point(glm::inverse(placed), ray.origin);
        const glm::dvec3 along = glm::inverse(glm::dmat3(placed)) * ray.direction;
        const double origin[] = {from.x, from.y, from.z};
        const double direction[] = {along.x, along.y, along.z};
        for (const Voxel& voxel : part.voxels) {
            const int cell[] = {voxel.x, voxel.y, voxel.z};
            double enter = -1e30;
            double leave = 1e30;
            int entered_by = 0;
            for (int axis = 0; axis < 3 && enter <= leave; ++axis) {
                const int backwards = direction[axis] < 0 ? 1 : 0;
                const double in = (cell[axis] + backwards - origin[axis]) / direction[axis];
                const double out = (cell[axis] + 1 - backwards - origin[axis]) / direction[axis];
                if (in > enter) entered_by = axis;
                if (in > enter) enter = in;
                if (out < leave) leave = out;
            }
            if (enter > leave || enter <= near || enter >= best.distance) continue;
            const glm::dvec3 normal = placed[entered_by];
            best = {voxel.slot, enter, direction[entered_by] < 0 ? normal : -normal};
        }
    }
    return best;
}

// From the contract alone: the model turns anticlockwise, and 0 shows its front, which is +Y.
Ray reference_ray(const Camera& camera, glm::dvec2 pixel) {
    const double a = glm::radians(camera.angle_degrees);
    const double e = glm::radians(camera.elevation_degrees);
    const glm::dvec3 to_eye(std::sin(a) * std::cos(e), std::cos(a) * std::cos(e), std::sin(e));
    const glm::dvec3 right(-std::cos(a), std::sin(a), 0);
    const glm::dvec3 through =
        (right * pixel.x - glm::cross(to_eye, right) * pixel.y) / camera.scale;
    if (camera.distance == 0) return {through + 100.0 * to_eye, -to_eye};
    return {camera.distance * to_eye, glm::normalize(through - camera.distance * to_eye)};
}

Camera random_camera(std::mt19937& random, int seed) {
    return {.angle_degrees = between(random, 0, 360),
            .elevation_degrees = between(random, -90, 90),
            .distance = seed % 3 == 0 ? 40.0 : 0.0,
            .scale = between(random, 1.5, 3)};
}

std::vector<TestPart> random_parts(std::mt19937& random, int seed) {
    if (seed % 4 == 3) return {random_part(random, 16, 0.35)};  // Noise enough to be walked.
    return {random_part(random, 7, 0.9), random_part(random, 6, 0.5), random_part(random, 8, 0.2)};
}

}  // namespace

TEST(Reference, EveryPixelShowsTheVoxelThatItsRayMeetsFirst) {
    constexpr int side = 40;
    int covered = 0;
    int walked = 0;
    for (int seed = 0; seed < 12; ++seed) {
        std::mt19937 random(seed);
        const std::vector<TestPart> parts = random_parts(random, seed);
        const Camera camera = random_camera(random, seed);
        const Scene scene = make_scene(parts);
        walked += scene.parts[0].part->shape->boxes[0].fill == Fill::porous ? 1 : 0;
        const Image image = picture(scene, camera, {.look = &flat_look, .aa = 1}, side);
        for (int i = 0; i < side * side; ++i) {
            const int row = i / side;
            const glm::dvec2 pixel =
                glm::dvec2(i % side, row) - side / 2.0 + glm::dvec2(sample_places(1)[0]);
            const auto slot_at = [&](glm::dvec2 offset) {
                return reference_hit(parts, reference_ray(camera, pixel + offset), 0).slot;
            };
            covered += image.pixels[i].a / 255;
            if (image.pixels[i].r == slot_at({0, 0})) continue;
            // Only a ray within a float's rounding of an edge may fall either way.
            const std::array beside = {slot_at({1e-4, 0}), slot_at({-1e-4, 0}), slot_at({0, 1e-4}),
                                       slot_at({0, -1e-4})};
            EXPECT_GT(std::ranges::count(beside, image.pixels[i].r), 0) << seed << ", pixel " << i;
        }
    }
    EXPECT_GT(covered, 6000);
    EXPECT_GT(walked, 0);
}

TEST(Reference, ShadowsFallWhereVoxelsHideTheSun) {
    int lit = 0;
    int shadowed = 0;
    int wrong = 0;
    for (int seed = 0; seed < 8; ++seed) {
        std::mt19937 random(seed);
        const std::vector<TestPart> parts = random_parts(random, seed);
        const Camera camera = random_camera(random, seed);
        const auto stage = make_stage(make_scene(parts));
        const View view = make_view(camera);
        const std::vector<Beam> beams = make_beams(*stage, {}, camera);
        const glm::dvec3 to_sun = -beams[0].view.forward;
        Tile tile;
        Lanes<float> sunlight;
        for (int corner = 0; corner < 16; ++corner) {
            const glm::ivec2 first = glm::ivec2(corner % 4 - 2, corner / 4 - 2) * tile_side;
            aim_tile(*stage, view, first, sample_places(1), tile);
            trace_tile(*stage, footprints(*stage, view, Seen::all), Seen::all, tile);
            find_faces(*stage, tile);
            trace_sunlight(*stage, beams, tile, sunlight);
            for (int i = 0; i < tile_pixels; ++i) {
                const glm::ivec2 pixel = first + glm::ivec2(i % tile_side, i / tile_side);
                const Ray ray = reference_ray(camera, glm::vec2(pixel) + sample_places(1)[0]);
                const Answer seen = reference_hit(parts, ray, 0);
                if (seen.slot == 0 || glm::dot(seen.normal, to_sun) < 0.1) continue;
                const glm::dvec3 point = ray.origin + ray.direction * seen.distance;
                const bool open = reference_hit(parts, {point, to_sun}, 1e-6).slot == 0;
                ++(open ? lit : shadowed);
                wrong += open != (sunlight[i] == 1) ? 1 : 0;
            }
        }
    }
    EXPECT_GT(lit, 500);
    EXPECT_GT(shadowed, 500);
    // Shadow rays start a hair off the surface, which moves the odd sample on a shadow's edge.
    EXPECT_LT(wrong, (lit + shadowed) / 100);
}

TEST(Reference, EmbreeFindsTheSameHitsAsTestingEveryBox) {
    int hit_count = 0;
    for (int seed = 0; seed < 12; ++seed) {
        std::mt19937 random(seed);
        const auto stage = make_stage(make_scene(random_parts(random, seed)));
        std::vector<Candidate> every_box;
        every_box.reserve(stage->boxes.size());
        for (std::uint32_t box = 0; box < stage->boxes.size(); ++box) {
            every_box.push_back({box, 0, batch_size});
        }
        Rays fresh{};
        fresh.count = batch_size;
        fresh.far.fill(unlimited);
        for (int axis = 0; axis < 3; ++axis) {
            for (float& value : fresh.origin[axis]) value = between(random, -8, 8);
            for (float& value : fresh.direction[axis]) value = between(random, -1, 1);
        }
        Hits expected{};
        begin_rays(fresh, expected);
        Hits found = expected;
        Rays listed = fresh;
        Rays walked = fresh;
        find_hits(*stage, every_box, listed, expected);
        trace_hits(*stage, Seen::all, walked, found);
        EXPECT_EQ(walked.far, listed.far);
        EXPECT_EQ(found.box_side, expected.box_side);
        EXPECT_EQ(found.cell, expected.cell);
        hit_count += batch_size - std::ranges::count(found.box_side, no_hit);

        listed = walked = fresh;
        find_blockers(*stage, every_box, listed);
        trace_blockers(*stage, Seen::all, walked);
        EXPECT_EQ(walked.far, listed.far);
    }
    EXPECT_GT(hit_count, 300);
}

// From one face to one for each sample: many faces share slots of the table that numbers them.
TEST(Faces, EachSampleShowsItsOwnCellHoweverManyThereAre) {
    std::mt19937 random(5);
    for (const NamedIsa& named : isas) {
        const auto stage = make_stage({}, named.isa);
        for (const int run : {256, 32, 4, 3, 2, 1}) {
            Tile tile{};
            tile.rays.count = batch_size;
            tile.rays.set_parallel({0, 0, -1});
            std::vector<glm::ivec2> cells(batch_size);
            for (int i = 0; i < batch_size; ++i) {
                cells[i] =
                    i % run == 0 ? glm::ivec2(random() % 999, random() % 999) - 500 : cells[i - 1];
                for (const int axis : {0, 1}) tile.rays.origin[axis][i] = cells[i][axis] + 0.25F;
            }
            begin_rays(tile.rays, tile.hits);
            trace_floor(*stage, tile);
            ASSERT_TRUE(find_faces(*stage, tile));
            for (int i = 0; i < batch_size; ++i) {
                const Face& face = tile.faces[tile.face[i]];
                ASSERT_EQ(face.cell, glm::ivec3(cells[i], -1)) << named.name << ", runs of " << run;
                ASSERT_TRUE(face.begin <= i && i < face.end);
                ASSERT_EQ(tile.hits.u[i], 0.25F);
            }
        }
    }
}

}  // namespace voxrender
