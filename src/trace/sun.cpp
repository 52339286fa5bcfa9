#include "trace/sun.h"

#include <algorithm>
#include <cmath>

#include "trace/bvh.h"

namespace voxrender {
namespace {

// Shadow rays start this far back towards the eye, clear of any surface that a bias passed over.
constexpr float step_back = max_bias + 1.0F / 256;
constexpr float shadow_near = 1.0F / 64;
// With more boxes than this in a tile's way, Embree's hierarchy is the quicker.
constexpr std::size_t most_listed_boxes = 96;

Beam make_beam(const Stage& stage, const View& view) {
    std::vector<Footprint> boxes = footprints(stage, view, Seen::opaque);
    sort_nearest_first(boxes);
    Bounds<glm::vec2> all;
    all.add(glm::vec2(0));
    for (const Footprint& box : boxes) all.add(Bounds<glm::vec2>{box.low, box.high});
    const glm::vec2 size = all.high - all.low + 1.0F;
    const float cell_size = std::max(
        {2.0F, std::sqrt(size.x * size.y / (boxes.size() + 1)), std::max(size.x, size.y) / 1024});
    Beam beam{view, {}, make_bins(boxes, all.low, cell_size, glm::ivec2(size / cell_size) + 1)};
    for (const Body& body : stage.bodies)
        beam.body_to_view.emplace_back(to_view(view, body.to_scene));
    return beam;
}

void aim_shadows(const Tile& tile, const View& light, Rays& rays) {
    const Rays& eye = tile.rays;
    rays.count = eye.count;
    rays.near = shadow_near;
    rays.set_parallel(-light.forward);
    begin_rays(rays);
    for (int first = 0; first < eye.count; first += ray_group) {
        const int aim = eye.parallel ? 0 : first;
#pragma omp simd
        for (int lane = 0; lane < ray_group; ++lane) {
            const int i = first + lane;
            const bool hit = eye.far[i] < unlimited;
            const float depth = hit ? eye.far[i] - step_back : 0.0F;
            rays.origin[0][i] = eye.origin[0][i] + eye.direction[0][aim + lane] * depth;
            rays.origin[1][i] = eye.origin[1][i] + eye.direction[1][aim + lane] * depth;
            rays.origin[2][i] = eye.origin[2][i] + eye.direction[2][aim + lane] * depth;
            rays.far[i] = hit ? unlimited : blocked;
        }
    }
}

// Whether the box may stand between the sun and some point of a face.
bool may_shade(const StageBox& box, const Face& face) {
    if (box.body != face.body || face.from_within) return true;
    const int axis = face.side / 2;
    return face.side % 2 == 0 ? box.low[axis] < face.cell[axis]
                              : box.high[axis] > face.cell[axis] + 1;
}

// Lists the boxes over the tile's sunward faces. Returns false if there are too many.
bool list_blockers(const Stage& stage, const Beam& beam, const Tile& tile,
                   std::vector<Candidate>& candidates) {
    candidates.clear();
    const glm::vec3 forward(beam.view.forward);
    for (const Face& face : tile.faces) {
        if (glm::dot(face.normal, forward) >= 0) continue;
        // Whole groups, so that the same rays are tested whatever the width of a vector.
        const int begin = face.begin & -ray_group;
        const int end = (face.end + ray_group - 1) & -ray_group;
        glm::vec3 low(face.cell);
        glm::vec3 high = low + 1.0F;
        low[face.side / 2] = high[face.side / 2] = face.cell[face.side / 2] + face.side % 2;
        Bounds<glm::vec3> lit = transform_box(beam.body_to_view[face.body], low, high);
        lit = {lit.low - 2 * step_back, lit.high + 2 * step_back};
        each_cell(beam.bins, lit.low, lit.high, [&](int x, int y) {
            for (const Footprint& over : beam.bins.list(x, y)) {
                if (over.low.z > lit.high.z) break;
                if ((over.low.x > lit.high.x) | (over.high.x < lit.low.x) |
                    (over.low.y > lit.high.y) | (over.high.y < lit.low.y)) {
                    continue;
                }
                if (!may_shade(stage.boxes[over.box], face)) continue;
                const auto listed = std::ranges::find(candidates, over.box, &Candidate::box);
                if (listed == candidates.end()) {
                    candidates.push_back({over.box, begin, end});
                } else {
                    listed->begin = std::min(listed->begin, begin);
                    listed->end = std::max(listed->end, end);
                }
            }
        });
        if (candidates.size() > most_listed_boxes) return false;
    }
    std::ranges::sort(candidates, {}, &Candidate::box);  // Keeps each body's boxes together.
    return true;
}

}  // namespace

View sun_view(const Sun& sun, const Camera& camera) {
    return make_view({.angle_degrees = camera.angle_degrees - sun.azimuth_degrees,
                      .elevation_degrees = sun.elevation_degrees});
}

std::vector<Beam> make_beams(const Stage& stage, const Sun& sun, const Camera& camera) {
    const View centre = sun_view(sun, camera);
    if (sun.softness_degrees == 0) return {make_beam(stage, centre)};

    constexpr int points = 48;
    constexpr double golden_angle = 137.50776405003785;
    const double radius = sin_degrees(sun.softness_degrees) / cos_degrees(sun.softness_degrees);
    std::vector<Beam> beams;
    for (int k = 0; k < points; ++k) {
        const glm::dvec3 outwards = centre.right * cos_degrees(k * golden_angle) +
                                    centre.down * sin_degrees(k * golden_angle);
        View view = centre;
        view.forward =
            glm::normalize(centre.forward + outwards * (radius * std::sqrt((k + 0.5) / points)));
        view.right = glm::normalize(glm::cross(centre.down, view.forward));
        view.down = glm::cross(view.forward, view.right);
        beams.push_back(make_beam(stage, view));
    }
    return beams;
}

void trace_sunlight(const Stage& stage, std::span<const Beam> beams, const Tile& tile,
                    Lanes<float>& sunlight) {
    thread_local std::vector<Candidate> candidates;
    Rays rays;
    const int count = tile.rays.count;
    const float share = 1.0F / beams.size();
    std::fill_n(sunlight.begin(), count, 1.0F);
    for (const Beam& beam : beams) {
        const bool listed = list_blockers(stage, beam, tile, candidates);
        if (listed && candidates.empty()) continue;
        aim_shadows(tile, beam.view, rays);
        if (listed) {
            find_blockers(stage, candidates, rays);
        } else {
            trace_blockers(stage, Seen::opaque, rays);
        }
#pragma omp simd
        for (int i = 0; i < count; ++i) sunlight[i] -= rays.far[i] == blocked ? share : 0.0F;
    }
}

}  // namespace voxrender
