#include "trace/sky.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

#include "trace/bvh.h"
#include "trace/fan.h"

namespace voxrender {
namespace {

// Above a face, so that the parts that share its plane are not in its way.
constexpr float lift = 1.0F / 32;
constexpr int patch_side = 4;  // Corners share one list of neighbours, this many each way.
// Up to this many boxes, looking at each is quicker than building a hierarchy.
constexpr std::size_t most_scanned_boxes = 400;

// Along each axis; two more spare the remainder when counting on from one.
const std::array<glm::ivec3, 5> unit_steps = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};

// A corner of the lattice on one side of a body.
struct Spot {
    glm::ivec3 point{0};
    std::uint32_t body_side = 0;  // 8 * body + side.

    bool operator==(const Spot&) const = default;
};

// A table that forgets: whatever falls out of it is worked out again, to the same value.
template <class Value>
struct Slot {
    Spot spot;
    std::uint32_t stage = 0;
    Value value{};
};

template <class Value>
Slot<Value>& slot_for(std::vector<Slot<Value>>& table, const Spot& spot) {
    const glm::uvec3 point(spot.point);
    const std::uint32_t hash = point.x * 0x8DA6B343U + point.y * 0xD8163841U +
                               point.z * 0xCB1AB31FU + spot.body_side * 0x9E3779B1U;
    return table[std::uint64_t{hash} * table.size() >> 32];
}

struct Cache {
    std::uint32_t stage = 0;
    std::vector<Slot<float>> corners;
    std::vector<Slot<std::vector<Neighbour>>> patches{512};
    std::unordered_map<std::uint64_t, Fan> fans;
    std::vector<std::uint32_t> near;
    std::vector<Bounds<glm::vec3>> scanned;  // The boxes of a small stage, in scene space.
};

Cache& cache_for(const Stage& stage) {
    thread_local Cache cache;
    if (cache.stage == static_cast<std::uint32_t>(stage.id)) return cache;
    cache.stage = stage.id;
    cache.fans.clear();
    const std::size_t corners = std::clamp<std::size_t>(16 * stage.boxes.size(), 1 << 13, 1 << 18);
    if (cache.corners.size() < corners) cache.corners.resize(corners);
    cache.scanned.clear();
    if (stage.boxes.size() > most_scanned_boxes) return cache;
    for (const StageBox& box : stage.boxes) {
        cache.scanned.push_back(
            transform_box(glm::mat4(stage.bodies[box.body].to_scene), box.low, box.high));
    }
    return cache;
}

const Fan& fan_between(const Stage& stage, Cache& cache, std::uint32_t body_side,
                       std::uint32_t other) {
    const auto [found, added] = cache.fans.try_emplace(std::uint64_t{body_side} << 32 | other);
    if (added) {
        const Transform& from = stage.bodies[body_side / 8].to_scene;
        const Transform& to = stage.bodies[other].to_scene;
        const Transform between = from == to ? Transform(1.0) : glm::inverse(to) * from;
        aim_fan(between, body_side % 8, found->second);
        found->second.from_other = glm::inverse(between);
    }
    return found->second;
}

void find_boxes_near(const Stage& stage, Cache& cache, const Body& body, glm::vec3 centre) {
    const glm::mat4 to_scene(body.to_scene);
    const float stretch =
        std::max({glm::length(to_scene[0]), glm::length(to_scene[1]), glm::length(to_scene[2])});
    const float radius = (sky_reach + 0.75F * patch_side) * stretch;
    centre = to_scene * glm::vec4(centre, 1);
    cache.near.clear();
    if (cache.scanned.empty()) return add_boxes_near(stage, centre, radius, cache.near);
    for (std::uint32_t box = 0; box < cache.scanned.size(); ++box) {
        const glm::vec3 gap =
            glm::clamp(centre, cache.scanned[box].low, cache.scanned[box].high) - centre;
        if (glm::dot(gap, gap) <= radius * radius) cache.near.push_back(box);
    }
}

void list_neighbours(const Stage& stage, Cache& cache, const Spot& patch,
                     std::vector<Neighbour>& neighbours) {
    const std::uint32_t body = patch.body_side / 8;
    const int axis = patch.body_side % 8 / 2;
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const float plane = patch.point[axis];
    glm::vec3 centre = glm::vec3(patch.point) + 0.5F * (patch_side - 1);
    centre[axis] = plane;
    find_boxes_near(stage, cache, stage.bodies[body], centre);

    neighbours.clear();
    const Fan* fan = nullptr;
    std::uint32_t fan_body = 0;
    for (const std::uint32_t number : cache.near) {
        const StageBox& box = stage.boxes[number];
        if (box.glass) continue;
        if (box.body != fan_body) fan = &fan_between(stage, cache, patch.body_side, box.body);
        fan_body = box.body;
        const auto [low, high] = box.body == body
                                     ? Bounds<glm::vec3>{box.low, box.high}
                                     : transform_box(fan->from_other, box.low, box.high);
        const bool up = patch.body_side % 2 == 1;
        const float bottom = up ? low[axis] - plane : plane - high[axis];
        const float top = up ? high[axis] - plane : plane - low[axis];
        if (top <= lift || bottom >= sky_reach) continue;
        neighbours.push_back(
            {&box, fan, {low[u], low[v]}, {high[u], high[v]}, std::max(bottom - lift, 0.0F)});
    }
}

float measure_corner(const Stage& stage, Cache& cache, const Spot& corner) {
    const int side = corner.body_side % 8;
    Spot patch{corner.point & -patch_side, corner.body_side};
    patch.point[side / 2] = corner.point[side / 2];
    auto& slot = slot_for(cache.patches, patch);
    if (slot.stage != cache.stage || slot.spot != patch) {
        list_neighbours(stage, cache, patch, slot.value);
        slot.spot = patch;
        slot.stage = cache.stage;
    }
    if (slot.value.empty()) return 1;
    glm::vec3 point(corner.point);
    point[side / 2] += side % 2 == 0 ? -lift : lift;
    return fan_openness(stage, slot.value, point, side);
}

// At low u and v, high u, high v, and both.
glm::vec4 face_corners(const Stage& stage, Cache& cache, const Face& face) {
    const int axis = face.side / 2;
    glm::vec4 openness;
    for (int k = 0; k < 4; ++k) {
        Spot corner{face.cell, 8 * face.body + (face.from_within ? face.side ^ 1 : face.side)};
        corner.point += unit_steps[axis] * (face.side % 2) + unit_steps[axis + 1] * (k & 1) +
                        unit_steps[axis + 2] * (k >> 1);
        Slot<float>& slot = slot_for(cache.corners, corner);
        if (slot.stage != cache.stage || slot.spot != corner) {
            slot = {corner, cache.stage, measure_corner(stage, cache, corner)};
        }
        openness[k] = slot.value;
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
