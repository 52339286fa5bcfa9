#include "trace/sky.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "trace/bvh.h"
#include "trace/fan.h"
#include "trace/grain.h"

namespace voxrender {
namespace {

// Up to this many boxes, looking at each is quicker than building a hierarchy.
constexpr std::size_t most_scanned_boxes = 512;

// A corner of the lattice, on one side of a body.
struct Spot {
    std::int32_t u = 0;
    std::int32_t v = 0;
    std::int32_t plane = 0;
    std::uint32_t body_side = UINT32_MAX;  // 8 * body + side.
};

struct Corner {
    Spot spot;
    float openness = 0;
};

struct Region {
    glm::ivec3 low{0};
    std::uint32_t body = UINT32_MAX;

    bool operator==(const Region&) const = default;
};

// Both tables forget. What falls out is worked out again, to the same value.
struct Cache {
    std::vector<Corner> corners;  // Hashed; its size is a power of two.
    std::array<Region, 64> regions;
    std::array<Neighbourhood, 64> neighbourhoods;
    std::size_t regions_made = 0;
    std::size_t last_region = 0;
    std::vector<std::uint32_t> near;
};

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
    bunch.corners[place] = {to_quad(box.low), to_quad(box.high)};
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
        if (glm::length(gap) > sky_reach + fan_lift) continue;
        if (listed != other) around.to_body.push_back(to_quads(between(body, *other)));
        listed = other;
        add_to_bunch(box, bounds, around);
    }
    around.origins.resize(around.to_body.size());
}

Neighbourhood& neighbourhood_of(const Stage& stage, Cache& cache, std::uint32_t body,
                                glm::ivec3 point) {
    const int side = stage.boxes.size() <= most_scanned_boxes ? 64 : 8;
    const Region region{point & -side, body};
    if (cache.regions[cache.last_region] != region) {
        cache.last_region = std::ranges::find(cache.regions, region) - cache.regions.begin();
    }
    if (cache.last_region == cache.regions.size()) {
        cache.last_region = cache.regions_made++ % cache.regions.size();
        cache.regions[cache.last_region] = region;
        gather(stage, stage.bodies[body], {region.low, region.low + side - 1}, cache,
               cache.neighbourhoods[cache.last_region]);
    }
    return cache.neighbourhoods[cache.last_region];
}

[[gnu::noinline]] float measure_corner(const Stage& stage, Cache& cache, Spot corner) {
    const int side = corner.body_side % 8;
    const auto in_body = [side, corner](auto height) {
        using Point = glm::vec<3, decltype(height)>;
        if (side < 2) return Point(height, corner.u, corner.v);
        return side < 4 ? Point(corner.v, height, corner.u) : Point(corner.u, corner.v, height);
    };
    Neighbourhood& around =
        neighbourhood_of(stage, cache, corner.body_side / 8, in_body(corner.plane));
    for (std::vector<Fan>& fans = around.fans[side]; fans.size() < around.to_body.size();) {
        const QuadTransform& to_body = around.to_body[fans.size()];
        aim_fan(stage.isa, to_body, side, fans.emplace_back());
    }
    return fan_openness(stage, around,
                        in_body(corner.plane + (side % 2 == 0 ? -fan_lift : fan_lift)), side);
}

float corner_openness(const Stage& stage, Cache& cache, Spot spot) {
    // Neighbours along u are neighbours in the table too.
    const std::uint32_t row =
        spot.v * 0x8DA6B343U + spot.plane * 0xD8163841U + spot.body_side * 0x9E3779B1U;
    Corner& slot = cache.corners[((row >> 14) + spot.u) & (cache.corners.size() - 1)];
    const std::uint32_t difference = (slot.spot.u ^ spot.u) | (slot.spot.v ^ spot.v) |
                                     (slot.spot.plane ^ spot.plane) |
                                     (slot.spot.body_side ^ spot.body_side);
    if (difference != 0) slot = {spot, measure_corner(stage, cache, spot)};
    return slot.openness;
}

// At low u and v, high u, high v, and both.
glm::vec4 face_corners(const Stage& stage, Cache& cache, const Grain* grain, const Face& face) {
    const std::array cell = {face.cell.x, face.cell.y, face.cell.z, face.cell.x, face.cell.y};
    const int axis = face.side / 2;
    const std::uint32_t body_side = 8 * face.body + (face.from_within ? face.side ^ 1 : face.side);
    const auto at = [&](int du, int dv) {
        return corner_openness(
            stage, cache,
            {cell[axis + 1] + du, cell[axis + 2] + dv, cell[axis] + face.side % 2, body_side});
    };
    const glm::vec4 openness = grain != nullptr && face.body != 0
                                   ? grain_openness(stage, *grain, face)
                                   : glm::vec4{at(0, 0), at(1, 0), at(0, 1), at(1, 1)};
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
    auto& cache = kept<Cache>(stage, Kept::sky);
    const Grain* grain = stage_grain(stage);
    const std::size_t boxes = grain == nullptr ? stage.boxes.size() : 0;
    cache.corners.resize(std::bit_ceil(std::clamp<std::size_t>(32 * boxes, 1 << 13, 1 << 18)));
    std::array<Quad, batch_size + 1> blends;  // The terms in 1, u, v and uv.
    blends[0] = Quad{};
    for (std::size_t face = 1; face < tile.faces.size(); ++face) {
        const glm::vec4 at = face_corners(stage, cache, grain, tile.faces[face]);
        blends[face] = Quad{at[0], at[1] - at[0], at[2] - at[0], at[3] - at[2] - at[1] + at[0]};
    }
    blend_on_faces(stage, tile, blends.data(), openness);
}

}  // namespace voxrender
