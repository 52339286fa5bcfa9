// Batches of rays, and the SIMD kernel that tests them against boxes. The kernel alone decides a
// hit, and its answer does not depend on the order of the boxes or on extra ones, so any way of
// finding candidates gives the same pixels.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "trace/surface.h"

namespace voxrender {

inline constexpr int batch_size = 256;
inline constexpr int ray_group = 16;  // The widest vector.

template <class T>
struct alignas(64) Lanes : std::array<T, batch_size> {};

using Vectors = std::array<Lanes<float>, 3>;

inline constexpr float unlimited = 1e30F;
inline constexpr float blocked = -1e30F;  // As `far`: the ray is unused, or in shadow.

struct Rays {
    Vectors origin;
    Vectors direction;  // Of parallel rays, only the first group is read.
    Lanes<float> far;   // Shrinks to each hit.
    float near = 0;
    int count = 0;  // A multiple of ray_group.
    bool parallel = false;

    // The kernel's copy of each group of rays, in the space of the body that it last met.
    struct Local {
        Vectors origin;
        Vectors direction;
        Vectors inverse;
        std::array<std::uint32_t, batch_size / ray_group> body;
        std::uint32_t direction_body;
    } local;

    [[nodiscard]] glm::vec3 origin_of(int i) const {
        return {origin[0][i], origin[1][i], origin[2][i]};
    }
    [[nodiscard]] glm::vec3 direction_of(int i) const {
        const int lane = parallel ? 0 : i;
        return {direction[0][lane], direction[1][lane], direction[2][lane]};
    }
    void set_parallel(glm::vec3 along) {
        parallel = true;
        for (int axis = 0; axis < 3; ++axis) {
            std::fill_n(direction[axis].begin(), ray_group, along[axis]);
        }
    }
};

inline constexpr std::int32_t no_hit = -1;
inline constexpr int cell_bits = 10;
static_assert(max_box_side <= 1 << cell_bits);

struct Hits {
    Lanes<std::int32_t> box_side;  // 8 * box + side, or no_hit.
    Lanes<std::int32_t> cell;      // From the box's low corner, cell_bits an axis, x lowest.
    Lanes<float> u;                // Across the cell's face, along axis (side / 2 + 1) % 3.
    Lanes<float> v;
};

// One ray's lane of Hits, and its `far`.
struct Hit {
    float distance = unlimited;
    std::int32_t box_side = no_hit;
    std::int32_t cell = 0;
    float u = 0;
    float v = 0;
};

[[nodiscard]] Hit make_hit(const Stage& stage, std::uint32_t box, const Crossing& ray,
                           const Piercing& at);

inline void set_hit(const Hit& hit, int i, Rays& rays, Hits& hits) {
    rays.far[i] = hit.distance;
    hits.box_side[i] = hit.box_side;
    hits.cell[i] = hit.cell;
    hits.u[i] = hit.u;
    hits.v[i] = hit.v;
}

// Call these after writing new rays, before tracing them.
inline void begin_rays(Rays& rays) {
    rays.local.body.fill(UINT32_MAX);
    rays.local.direction_body = UINT32_MAX;
}

inline void begin_rays(Rays& rays, Hits& hits) {
    begin_rays(rays);
    std::fill_n(hits.box_side.begin(), rays.count, no_hit);
}

// A box that the rays from `begin` up to `end` may hit, none of them before `distance`.
struct Candidate {
    std::uint32_t box = 0;
    int begin = 0;
    int end = 0;
    float distance = blocked;
};

// Brings all of the rays into a body's space, in `local`.
void move_rays(const Stage& stage, std::uint32_t body, Rays& rays);

// For parallel rays that have been moved. The walk through a porous box agrees with the slab test
// of a cell, unless a ray passes an edge of it by less than this distance along the ray. `extent`
// is the largest coordinate of the cell plus the way to it.
[[nodiscard]] float walk_doubt(const Rays& rays, float extent);

// Keeps, for each ray, the nearest box that it enters. `far` includes the body's bias.
void find_hits(const Stage& stage, std::span<const Candidate> candidates, Rays& rays, Hits& hits);

// Sets `far` to `blocked` where a ray touches a box between `near` and `far`.
void find_blockers(const Stage& stage, std::span<const Candidate> candidates, Rays& rays);

// Calls `visit` for every box that a ray passes through between `near` and `far`.
using VisitCrossing = std::function<void(std::uint32_t box, int ray, const Crossing&)>;
void find_crossings(const Stage& stage, std::span<const Candidate> candidates, Rays& rays,
                    const VisitCrossing& visit);

// Of the boxes that find_crossings would visit: where each ray enters the first and leaves the
// last, and how far it runs in them all.
struct Lengths {
    Lanes<float> first, last, within;
};

[[nodiscard]] Lengths find_lengths(const Stage& stage, std::span<const Candidate> candidates,
                                   Rays& rays);

}  // namespace voxrender
