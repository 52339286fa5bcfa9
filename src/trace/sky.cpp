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

// A corner of the lattice, on one side of a body. All zeros is none.
struct Spot {
    std::uint64_t u_v;
    std::uint64_t plane_side;  // Its plane, and 8 * body + side.
};

struct Region {
    glm::ivec3 low{0};
    std::uint32_t body = UINT32_MAX;

    bool operator==(const Region&) const = default;
};

// Both tables forget. What falls out is worked out again, to the same value.
struct Cache {
    std::vector<Spot> spots;  // Hashed; its size is a power of two.
    std::vector<std::int32_t>
        levels;  // Of each spot. Below 0, minus its place among the new corners.
    std::array<Region, 64> regions;
    std::array<Neighbourhood, 64> neighbourhoods;
    std::size_t regions_made = 0;
    std::size_t last_region = 0;
    std::vector<std::uint32_t> near;
    FanRoom room;
};

constexpr std::size_t most_corners = 4 * (batch_size + 1);

// A tile's corners are numbered 4 * face + 2 * (high v) + (high u).
struct Corners {
    std::array<std::int32_t, most_corners> levels;  // As in the cache.
    // The new ones, from 1 up: their numbers, their slots in the cache, and their levels.
    std::array<std::uint32_t, most_corners> numbers, slots;
    std::array<std::int32_t, most_corners> measured;
    int end = 1;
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

struct QuadBounds {
    Quad low, high;
};

Quad least(Quad a, Quad b) {
    return a < b ? a : b;
}

Quad most(Quad a, Quad b) {
    return a > b ? a : b;
}

// Padded, so that rounding never rules out a box that a ray would meet.
QuadBounds turned_bounds(const QuadTransform& m, const StageBox& box) {
    QuadBounds bounds{m.offset, m.offset};
    const auto add = [&](Quad from_low, Quad from_high) {
        bounds = {bounds.low + least(from_low, from_high), bounds.high + most(from_low, from_high)};
    };
    add(m.x * box.low.x, m.x * box.high.x);
    add(m.y * box.low.y, m.y * box.high.y);
    add(m.z * box.low.z, m.z * box.high.z);
    return {bounds.low - 1e-3F, bounds.high + 1e-3F};
}

void add_to_bunch(const StageBox& box, const QuadBounds& bounds, Neighbourhood& around) {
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
    around.to_body.reserve(std::min<std::size_t>(stage.bodies.size(), 16));
    for (std::vector<Fan>& fans : around.fans) fans.clear();

    const Body* other = nullptr;
    const Body* listed = nullptr;
    QuadTransform from_other{};
    bool aligned = false;
    for (const std::uint32_t number : cache.near) {
        const StageBox& box = stage.boxes[number];
        if (box.glass) continue;
        if (other != &stage.bodies[box.body]) {
            other = &stage.bodies[box.body];
            from_other = to_quads(between(*other, body));
            aligned = other->to_scene == body.to_scene;
        }
        const QuadBounds bounds = aligned ? QuadBounds{to_quad(box.low), to_quad(box.high)}
                                          : turned_bounds(from_other, box);
        const Quad gap = most(
            most(bounds.low - to_quad(region.high), to_quad(region.low) - bounds.high), Quad{});
        const Quad squares = gap * gap;
        constexpr float reach = sky_reach + fan_lift;
        if (squares[0] + squares[1] + squares[2] > reach * reach) continue;
        if (listed != other) around.to_body.push_back(to_quads(between(body, *other)));
        listed = other;
        add_to_bunch(box, bounds, around);
    }
}

// Null if it must be gathered first.
Neighbourhood* find_neighbourhood(Cache& cache, const Region& region) {
    if (cache.regions[cache.last_region] != region) {
        const auto found = std::ranges::find(cache.regions, region);
        if (found == cache.regions.end()) return nullptr;
        cache.last_region = found - cache.regions.begin();
    }
    return &cache.neighbourhoods[cache.last_region];
}

Neighbourhood& add_neighbourhood(const Stage& stage, Cache& cache, const Region& region, int size) {
    cache.last_region = cache.regions_made++ % cache.regions.size();
    cache.regions[cache.last_region] = region;
    Neighbourhood& around = cache.neighbourhoods[cache.last_region];
    gather(stage, stage.bodies[region.body], {region.low, region.low + size - 1}, cache, around);
    return around;
}

void aim_fans(Isa isa, Neighbourhood& around, int side) {
    std::vector<Fan>& fans = around.fans[side];
    fans.resize(around.to_body.size());
    for (std::size_t i = 0; i < fans.size(); ++i) aim_fan(isa, around.to_body[i], side, fans[i]);
}

int open_side(const Face& face) {
    return face.side ^ (face.from_within ? 1 : 0);
}

// Looks up a face's corners, and lists those that are new. It has no branches, since one corner in
// four is new, and nothing foretells which.
void look_up_corners(const Face& face, std::size_t number, Cache& cache, Corners& corners) {
    static constexpr std::array axes = {0, 1, 2, 0, 1};
    const int* cell = &face.cell.x;
    const int axis = face.side >> 1;
    const std::uint32_t low_u = cell[axes[axis + 1]];
    const std::uint32_t low_v = cell[axes[axis + 2]];
    const std::uint32_t plane = cell[axis] + (face.side & 1);
    const std::uint32_t body_side = 8 * face.body + open_side(face);
    const std::uint32_t last_slot = cache.levels.size() - 1;
    int end = corners.end;
#pragma GCC unroll 4
    for (std::uint32_t corner = 0; corner < 4; ++corner) {
        const std::uint32_t u = low_u + corner % 2;
        const std::uint32_t v = low_v + corner / 2;
        const Spot spot{std::uint64_t{v} << 32 | u, std::uint64_t{body_side} << 32 | plane};
        // Neighbours along u are neighbours in the table too.
        const std::uint32_t row = v * 0x8DA6B343U + plane * 0xD8163841U + body_side * 0x9E3779B1U;
        const std::uint32_t slot = ((row >> 14) + u) & last_slot;
        Spot& held = cache.spots[slot];
        const int is_new =
            ((held.u_v ^ spot.u_v) | (held.plane_side ^ spot.plane_side)) != 0 ? 1 : 0;
        const std::int32_t level = (cache.levels[slot] & (is_new - 1)) | (-end & -is_new);
        held = spot;
        cache.levels[slot] = corners.levels[4 * number + corner] = level;
        corners.numbers[end] = 4 * number + corner;
        corners.slots[end] = slot;
        end += is_new;
    }
    corners.end = end;
}

// From a cell to each corner of each of its sides.
constexpr auto corner_steps = [] {
    std::array<std::array<std::array<int, 3>, 4>, 6> steps{};
    for (int side = 0; side < 6; ++side) {
        for (int corner = 0; corner < 4; ++corner) {
            steps[side][corner][side / 2] = side % 2;
            steps[side][corner][(side / 2 + 1) % 3] = corner % 2;
            steps[side][corner][(side / 2 + 2) % 3] = corner / 2;
        }
    }
    return steps;
}();

void measure_corners(const Stage& stage, const Tile& tile, Cache& cache, Corners& corners) {
    static constexpr std::array<Quad, 6> normals = {Quad{-1, 0, 0}, Quad{1, 0, 0},  Quad{0, -1, 0},
                                                    Quad{0, 1, 0},  Quad{0, 0, -1}, Quad{0, 0, 1}};
    const int region_size = stage.boxes.size() <= most_scanned_boxes ? 64 : 8;
    std::array<FanPoint, most_fan_points> points;
    std::size_t waiting = 0;
    const auto measure_up_to = [&](int end) {
        measure_fans(stage, std::span(points).first(waiting), cache.room,
                     &corners.measured[end - waiting]);
        waiting = 0;
    };
    for (int i = 1; i < corners.end; ++i) {
        const Face& face = tile.faces[corners.numbers[i] / 4];
        const auto [x, y, z] = corner_steps[face.side][corners.numbers[i] % 4];
        const glm::ivec3 point = face.cell + glm::ivec3(x, y, z);
        const Region region{point & -region_size, face.body};
        Neighbourhood* around = find_neighbourhood(cache, region);
        // A new neighbourhood may take the place of one that is waited on.
        if (around == nullptr || waiting == points.size()) measure_up_to(i);
        if (around == nullptr) around = &add_neighbourhood(stage, cache, region, region_size);
        const int side = open_side(face);
        if (around->fans[side].empty()) aim_fans(stage.isa, *around, side);
        points[waiting++] = {to_quad(point) + normals[side] * fan_lift, around, side};
    }
    measure_up_to(corners.end);
    for (int i = 1; i < corners.end; ++i) cache.levels[corners.slots[i]] = corners.measured[i];
}

glm::vec4 openness_of(const Corners& corners, std::size_t face) {
    const auto at = [&](int corner) {
        const std::int32_t level = corners.levels[4 * face + corner];
        const std::int32_t is_new = level >> 31;
        return (level & ~is_new) | corners.measured[-level & is_new];
    };
    return glm::vec4(at(0), at(1), at(2), at(3)) / float{fan_size * fan_levels};
}

// A corner that is buried in another part would blacken the part of the face that shows. It takes
// instead what the crease between them would have: a little less than the open corners.
glm::vec4 unburied(glm::vec4 openness) {
    if (openness.x * openness.y * openness.z * openness.w != 0) return openness;
    const glm::bvec4 buried = glm::equal(openness, glm::vec4(0));
    const float open_corners = 4 - glm::dot(glm::vec4(buried), glm::vec4(1));
    const float crease =
        open_corners == 0 ? 0.25F : 0.8F * glm::dot(openness, glm::vec4(1)) / open_corners;
    return glm::mix(openness, glm::vec4(crease), buried);
}

void box_openness(const Stage& stage, const Tile& tile, std::span<glm::vec4> openness) {
    auto& cache = kept<Cache>(stage, Kept::sky);
    const std::size_t boxes = stage_grain(stage) == nullptr ? stage.boxes.size() : 0;
    cache.spots.resize(std::bit_ceil(std::clamp<std::size_t>(32 * boxes, 1 << 13, 1 << 18)));
    cache.levels.resize(cache.spots.size());
    const std::span<const Face> faces = tile.faces;
    Corners corners;
    corners.measured[0] = 0;
    for (std::size_t i = 1; i < faces.size(); ++i) look_up_corners(faces[i], i, cache, corners);
    if (corners.end > 1) measure_corners(stage, tile, cache, corners);
    for (std::size_t i = 1; i < faces.size(); ++i) openness[i] = openness_of(corners, i);
}

}  // namespace

void trace_sky(const Stage& stage, const Tile& tile, Lanes<float>& openness) {
    std::array<glm::vec4, batch_size + 1> at_corners;
    if (const Grain* grain = tile_grain(stage, tile)) {
        grain_openness(stage, *grain, tile, at_corners);
    } else {
        box_openness(stage, tile, at_corners);
    }
    std::array<Quad, batch_size + 1> blends;  // The terms in 1, u, v and uv.
    blends[0] = Quad{};
    for (std::size_t i = 1; i < tile.faces.size(); ++i) {
        const glm::vec4 at = unburied(at_corners[i]);
        blends[i] = Quad{at[0], at[1] - at[0], at[2] - at[0], at[3] - at[2] - at[1] + at[0]};
    }
    blend_on_faces(stage, tile, blends.data(), openness);
}

}  // namespace voxrender
