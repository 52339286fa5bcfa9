#include "trace/sky.h"

#include <algorithm>
#include <numeric>

#include "trace/bvh.h"
#include "trace/fan.h"

namespace voxrender {
namespace {

// Above a face, so that the parts that share its plane are not in its way.
constexpr float lift = 1.0F / 32;
// Up to this many boxes, looking at each is quicker than building a hierarchy.
constexpr std::size_t most_scanned_boxes = 512;

// Along each axis; two more spare the remainder when counting on from one.
const std::array<glm::ivec3, 5> unit_steps = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};

// A corner of the lattice on one side of a body.
struct Spot {
    glm::ivec3 point{0};
    std::uint32_t body_side = 0;  // 8 * body + side.

    bool operator==(const Spot&) const = default;
};

struct Corner {
    Spot spot;
    std::uint32_t stage = 0;
    float openness = 0;
};

// Both tables forget. What falls out is worked out again, to the same value.
struct Cache {
    std::uint32_t stage = 0;
    std::vector<Corner> corners;   // Hashed.
    std::array<Spot, 64> regions;  // The lowest corner and the body of each neighbourhood.
    std::array<Neighbourhood, 64> neighbourhoods;
    std::size_t regions_made = 0;
    std::size_t last_region = 0;
    std::vector<std::uint32_t> near;
};

Cache& cache_for(const Stage& stage) {
    thread_local Cache cache;
    if (cache.stage == static_cast<std::uint32_t>(stage.id)) return cache;
    cache.stage = stage.id;
    cache.regions.fill({.body_side = UINT32_MAX});
    cache.regions_made = 0;
    const std::size_t corners = std::clamp<std::size_t>(32 * stage.boxes.size(), 1 << 13, 1 << 18);
    if (cache.corners.size() < corners) cache.corners.resize(corners);
    return cache;
}

Corner& slot_for(Cache& cache, const Spot& spot) {
    const glm::uvec3 point(spot.point);
    const std::uint32_t hash = point.x * 0x8DA6B343U + point.y * 0xD8163841U +
                               point.z * 0xCB1AB31FU + spot.body_side * 0x9E3779B1U;
    return cache.corners[std::uint64_t{hash} * cache.corners.size() >> 32];
}

glm::mat4 between(const Body& from, const Body& to) {
    return from.to_scene == to.to_scene ? glm::mat4(1) : to.from_scene * glm::mat4(from.to_scene);
}

// Each body's boxes come together.
void find_boxes_near(const Stage& stage, const Body& body, const Bounds<glm::vec3>& region,
                     std::vector<std::uint32_t>& boxes) {
    if (stage.boxes.size() <= most_scanned_boxes) {
        boxes.resize(stage.boxes.size());
        return std::iota(boxes.begin(), boxes.end(), 0);
    }
    const glm::mat4 to_scene(body.to_scene);
    const float stretch =
        std::max({glm::length(to_scene[0]), glm::length(to_scene[1]), glm::length(to_scene[2])});
    const float radius = (sky_reach + 1 + glm::distance(region.low, region.high) / 2) * stretch;
    boxes.clear();
    add_boxes_near(stage, to_scene * glm::vec4((region.low + region.high) / 2.0F, 1), radius,
                   boxes);
    std::ranges::sort(boxes);
}

void add_to_bunch(const StageBox& box, const Bounds<glm::vec3>& bounds, Neighbourhood& around) {
    if (around.bunches.empty() || around.bunches.back().count == bunch_size) {
        for (auto& lows : around.bunches.emplace_back().low) lows.fill(1e9F);
    }
    Bunch& bunch = around.bunches.back();
    const int place = bunch.count++;
    for (int axis = 0; axis < 3; ++axis) {
        bunch.low[axis][place] = bounds.low[axis];
        bunch.high[axis][place] = bounds.high[axis];
    }
    bunch.box[place] = &box;
    bunch.body[place] = around.to_body.size() - 1;
    bunch.cut_out |= std::uint64_t{box.box->cut_out} << place;
    bunch.porous |= std::uint64_t{box.box->fill == Fill::porous} << place;
}

void gather(const Stage& stage, const Body& body, Bounds<glm::vec3> region, Cache& cache,
            Neighbourhood& around) {
    if (!body.bounds.empty()) {
        region = {glm::max(region.low, body.bounds.low), glm::min(region.high, body.bounds.high)};
    }
    find_boxes_near(stage, body, region, cache.near);
    around.bunches.clear();
    around.to_body.clear();
    for (std::vector<Fan>& fans : around.fans) fans.clear();

    const Body* other = nullptr;
    const Body* listed = nullptr;
    glm::mat4 from_other(1);
    bool aligned = false;
    for (const std::uint32_t number : cache.near) {
        const StageBox& box = stage.boxes[number];
        if (box.glass) continue;
        if (other != &stage.bodies[box.body]) {
            other = &stage.bodies[box.body];
            from_other = between(*other, body);
            aligned = other->to_scene == body.to_scene;
        }
        Bounds<glm::vec3> bounds{box.low, box.high};
        if (!aligned) {
            bounds = transform_box(from_other, box.low, box.high);
            // So that rounding never rules out a box that a ray would meet.
            bounds = {bounds.low - 1e-3F, bounds.high + 1e-3F};
        }
        const glm::vec3 gap =
            glm::max(glm::max(bounds.low - region.high, region.low - bounds.high), 0.0F);
        if (glm::length(gap) > sky_reach + lift) continue;
        if (listed != other) around.to_body.push_back(to_quads(between(body, *other)));
        listed = other;
        add_to_bunch(box, bounds, around);
    }
    around.origins.resize(around.to_body.size());
}

Neighbourhood& neighbourhood_of(const Stage& stage, Cache& cache, const Spot& corner) {
    const int side = stage.boxes.size() <= most_scanned_boxes ? 64 : 8;
    const Spot region{corner.point & -side, corner.body_side / 8};
    if (cache.regions[cache.last_region] != region) {
        cache.last_region = std::ranges::find(cache.regions, region) - cache.regions.begin();
    }
    if (cache.last_region == cache.regions.size()) {
        cache.last_region = cache.regions_made++ % cache.regions.size();
        cache.regions[cache.last_region] = region;
        gather(stage, stage.bodies[region.body_side], {region.point, region.point + side - 1},
               cache, cache.neighbourhoods[cache.last_region]);
    }
    return cache.neighbourhoods[cache.last_region];
}

float measure_corner(const Stage& stage, Cache& cache, const Spot& corner) {
    Neighbourhood& around = neighbourhood_of(stage, cache, corner);
    const int side = corner.body_side % 8;
    for (std::vector<Fan>& fans = around.fans[side]; fans.size() < around.to_body.size();) {
        const QuadTransform& to_body = around.to_body[fans.size()];
        aim_fan(to_body, side, fans.emplace_back());
    }
    const glm::vec3 up = glm::vec3(unit_steps[side / 2]) * (side % 2 == 0 ? -lift : lift);
    return fan_openness(stage, around, glm::vec3(corner.point) + up, side);
}

// At low u and v, high u, high v, and both.
glm::vec4 face_corners(const Stage& stage, Cache& cache, const Face& face) {
    const int axis = face.side / 2;
    glm::vec4 openness;
    for (int k = 0; k < 4; ++k) {
        Spot corner{face.cell, 8 * face.body + (face.from_within ? face.side ^ 1 : face.side)};
        corner.point += unit_steps[axis] * (face.side % 2) + unit_steps[axis + 1] * (k & 1) +
                        unit_steps[axis + 2] * (k >> 1);
        Corner& slot = slot_for(cache, corner);
        if (slot.stage != cache.stage || slot.spot != corner) {
            slot = {corner, cache.stage, measure_corner(stage, cache, corner)};
        }
        openness[k] = slot.openness;
    }
    // A corner that is buried in another part would blacken the part of the face that shows. It
    // takes instead what the crease between them would have: a little less than the open corners.
    const glm::bvec4 buried = glm::equal(openness, glm::vec4(0));
    if (!glm::any(buried)) return openness;
    const float open_corners = 4 - glm::dot(glm::vec4(buried), glm::vec4(1));
    const float crease =
        open_corners == 0 ? 0.25F : 0.8F * glm::dot(openness, glm::vec4(1)) / open_corners;
    return glm::mix(openness, glm::vec4(crease), buried);
}

}  // namespace

void trace_sky(const Stage& stage, const Tile& tile, Lanes<float>& openness) {
    Cache& cache = cache_for(stage);
    std::array<glm::vec4, batch_size + 1> blends;  // The terms in 1, u, v and uv.
    blends[0] = glm::vec4(0);
    for (std::size_t face = 1; face < tile.faces.size(); ++face) {
        const glm::vec4 at = face_corners(stage, cache, tile.faces[face]);
        blends[face] = {at[0], at[1] - at[0], at[2] - at[0], at[3] - at[2] - at[1] + at[0]};
    }
    for (int i = 0; i < tile.rays.count; ++i) {
        const glm::vec4& blend = blends[tile.face[i]];
        const float u = tile.hits.u[i];
        openness[i] = blend[0] + blend[1] * u + (blend[2] + blend[3] * u) * tile.hits.v[i];
    }
}

}  // namespace voxrender
