#include "shaders/path/emitters.h"

#include <algorithm>
#include <numeric>

#include "shaders/path/sampler.h"
#include "trace/bvh.h"
#include "trace/surface.h"

namespace voxrender {
namespace {

using Lamp = Emitters::Lamp;
using Node = Emitters::Node;

constexpr std::size_t most_lamps = 500'000;
constexpr float clearance = 1.0F / 128;
// Where the lamps can give less light than this, they are sampled less often.
constexpr float faint_light = 0.02F;
constexpr float below_one = 1 - 0x1p-24F;

float sum(glm::vec3 v) {
    return v.x + v.y + v.z;
}

// Takes the lamps of `found` that have a corner in the open.
void keep_exposed(const Stage& stage, std::vector<Lamp>& found, std::vector<Lamp>& lamps) {
    Rays rays;
    rays.count = batch_size;
    rays.far.fill(blocked);
    for (int axis = 0; axis < 3; ++axis) {
        rays.origin[axis].fill(0);
        rays.direction[axis].fill(1);
    }
    for (std::size_t i = 0; i < 4 * found.size(); ++i) {
        const Lamp& lamp = found[i / 4];
        const glm::vec3 corner = box_corner(glm::vec3(-0.45F), glm::vec3(0.45F), i % 4);
        const glm::vec3 origin =
            lamp.centre + lamp.across * corner.x + lamp.along * corner.y + lamp.normal * clearance;
        set_ray(rays, i, origin, lamp.normal, clearance);
    }
    begin_rays(rays);
    trace_blockers(stage, Seen::opaque, rays);
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (std::count(&rays.far[4 * i], &rays.far[4 * i] + 4, blocked) < 4) {
            lamps.push_back(found[i]);
        }
    }
    found.clear();
}

// Calls visit(side, cell) for each face of a box that may show.
template <class Visit>
void each_face(const StageBox& box, Visit visit) {
    for (int side = 0; side < 6; ++side) {
        glm::ivec3 low(box.low);
        glm::ivec3 high(box.high);
        const int axis = side / 2;
        if (box.box->fill != Fill::porous) {
            if (side % 2 == 1) low[axis] = std::max(high[axis] - 1, low[axis]);
            high[axis] = low[axis] + 1;
        }
        for (int z = low.z; z < high.z; ++z) {
            for (int y = low.y; y < high.y; ++y) {
                for (int x = low.x; x < high.x; ++x) visit(side, glm::ivec3(x, y, z));
            }
        }
    }
}

Lamp make_lamp(const Body& body, const StageBox& box, int side, glm::ivec3 cell, glm::vec3 glow) {
    const int axis = side / 2;
    glm::vec3 centre = glm::vec3(cell) + 0.5F;
    centre[axis] = std::min(float(cell[axis] + side % 2), box.high[axis]);
    const glm::vec3 across(body.to_scene[(axis + 1) % 3]);
    const glm::vec3 along(body.to_scene[(axis + 2) % 3]);
    return {transform_point(body.to_scene, centre), across, along, body.normals[side],
            glow * glm::length(glm::cross(across, along))};
}

std::vector<Lamp> find_lamps(const Stage& stage, std::span<const glm::vec3> glows) {
    std::vector<Lamp> lamps;
    std::vector<Lamp> found;
    for (const StageBox& box : stage.boxes) {
        each_face(box, [&](int side, glm::ivec3 cell) {
            const glm::vec3 glow = glows[material_at(stage, box, side, cell)];
            if (sum(glow) == 0) return;
            found.push_back(make_lamp(stage.bodies[box.body], box, side, cell, glow));
            if (found.size() == batch_size / 4) keep_exposed(stage, found, lamps);
        });
        if (lamps.size() > most_lamps) return {};
    }
    if (!found.empty()) keep_exposed(stage, found, lamps);
    return lamps;
}

// The order is total, so the tree does not depend on how the library partitions.
Node add_nodes(std::span<const Lamp> lamps, std::span<std::uint32_t> order,
               std::vector<Node>& nodes) {
    Bounds<glm::vec3> bounds;
    for (const std::uint32_t number : order) {
        const Lamp& lamp = lamps[number];
        const glm::vec3 reach = (glm::abs(lamp.across) + glm::abs(lamp.along)) / 2.0F;
        bounds.add(Bounds<glm::vec3>{lamp.centre - reach, lamp.centre + reach});
    }
    const glm::vec3 reach = (bounds.high - bounds.low) / 2.0F;
    const glm::vec3 facing = lamps[order[0]].normal * (sum(lamps[order[0]].power) / 3);
    const std::size_t own = nodes.size();
    nodes.push_back({bounds.low + reach, reach, glm::max(facing, 0.0F), glm::max(-facing, 0.0F)});
    if (order.size() == 1) return nodes[own];

    const int axis = std::max_element(&reach.x, &reach.x + 3) - &reach.x;
    const std::size_t half = order.size() / 2;
    std::ranges::nth_element(order, order.begin() + half, {}, [&](std::uint32_t number) {
        return std::pair(lamps[number].centre[axis], number);
    });
    const Node first = add_nodes(lamps, order.first(half), nodes);
    const Node second = add_nodes(lamps, order.subspan(half), nodes);
    nodes[own].forwards = first.forwards + second.forwards;
    nodes[own].backwards = first.backwards + second.backwards;
    return nodes[own];
}

// Roughly the light that a node's lamps give, times pi. It is 0 only where they give none.
float importance(const Node& node, const Spot& lit) {
    const glm::vec3 away = lit.place - node.centre;
    const float sent = glm::dot(node.forwards, glm::max(node.reach + away, 0.0F)) +
                       glm::dot(node.backwards, glm::max(node.reach - away, 0.0F));
    const float taken = glm::dot(glm::abs(lit.normal), node.reach) - glm::dot(lit.normal, away);
    const float squared = glm::dot(away, away) + glm::dot(node.reach, node.reach);
    return sent * std::max(taken, 0.0F) / (squared * squared);
}

// The share of a spot's view that a lamp of area 1 fills.
float view_factor(const Spot& lit, const Spot& lamp) {
    const glm::vec3 gap = lamp.place - lit.place;
    const float squared = glm::dot(gap, gap) + 1e-8F;
    return std::max(glm::dot(gap, lit.normal), 0.0F) * std::max(-glm::dot(gap, lamp.normal), 0.0F) /
           (pi * squared * squared);
}

float share_of_bounces(float factor) {
    constexpr float even_at = 0.25F;
    return factor * factor / (factor * factor + even_at * even_at);
}

}  // namespace

Emitters find_emitters(const Stage& stage, std::span<const glm::vec3> glows) {
    if (std::ranges::none_of(glows, [](glm::vec3 glow) { return sum(glow) > 0; })) return {};
    const std::vector<Lamp> lamps = find_lamps(stage, glows);
    if (lamps.empty()) return {};
    std::vector<std::uint32_t> order(lamps.size());
    std::iota(order.begin(), order.end(), 0);
    Emitters emitters;
    add_nodes(lamps, order, emitters.nodes);
    for (const std::uint32_t number : order) emitters.lamps.push_back(lamps[number]);
    return emitters;
}

std::optional<LampSample> sample_emitters(const Emitters& emitters, const Spot& lit, float choice,
                                          glm::vec2 square) {
    const Node* node = emitters.nodes.data();
    float chance = std::min(importance(*node, lit) / (pi * faint_light), 1.0F);
    if (choice >= chance) return std::nullopt;
    choice /= chance;
    const Lamp* lamp = emitters.lamps.data();
    for (std::size_t count = emitters.lamps.size(); count > 1;) {
        const std::size_t half = count / 2;
        const float first = importance(node[1], lit);
        const float both = first + importance(node[2 * half], lit);
        if (both == 0) return std::nullopt;
        const float split = first / both;
        const bool later = std::min(choice, below_one) >= split;
        const float share = later ? 1 - split : split;
        choice = (later ? choice - split : choice) / share;
        chance *= share;
        node += later ? 2 * half : 1;
        lamp += later ? half : 0;
        count = later ? count - half : half;
    }
    const glm::vec3 place =
        lamp->centre + lamp->across * (square.x - 0.5F) + lamp->along * (square.y - 0.5F);
    const float factor = view_factor(lit, {place, lamp->normal});
    if (factor == 0) return std::nullopt;
    const glm::vec3 gap = place + lamp->normal * clearance - lit.place;
    const float distance = glm::length(gap) + 1e-8F;
    return LampSample{gap / distance, distance,
                      lamp->power * (factor * (1 - share_of_bounces(factor)) / chance)};
}

float share_of_bounces(const Spot& lit, const Spot& lamp) {
    return share_of_bounces(view_factor(lit, lamp));
}

}  // namespace voxrender
