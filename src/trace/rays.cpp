#include "trace/rays.h"

#include <bit>
#include <cmath>

#include "trace/isa.h"
#include "trace/surface.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/rays.cpp"
#include <hwy/foreach_target.h>

#include "trace/slab-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

HWY_INLINE void move_directions(const glm::mat4& to_body, Rays& rays, int first) {
    for (int i = first; i < first + ray_group; i += lanes) {
        const Floats3 direction = load(rays.direction, i);
        for (int axis = 0; axis < 3; ++axis) {
            const Floats slope = never_zero(turned(to_body, axis, direction));
            Store(slope, floats, &rays.local.direction[axis][i]);
            Store(Set(floats, 1) / slope, floats, &rays.local.inverse[axis][i]);
        }
    }
}

// Brings the groups that hold the candidate's rays into a body's space.
HWY_INLINE void move_rays(const Stage& stage, std::uint32_t body, const Candidate& candidate,
                          Rays& rays) {
    const glm::mat4& to_body = stage.bodies[body].from_scene;
    Rays::Local& local = rays.local;
    if (rays.parallel && local.direction_body != body) move_directions(to_body, rays, 0);
    local.direction_body = body;
    for (int first = candidate.begin & -ray_group; first < candidate.end; first += ray_group) {
        if (local.body[first / ray_group] == body) continue;
        local.body[first / ray_group] = body;
        if (!rays.parallel) move_directions(to_body, rays, first);
        for (int i = first; i < first + ray_group; i += lanes) {
            const Floats3 origin = load(rays.origin, i);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                Floats at = turned(to_body, axis, origin) + Set(floats, to_body[3][axis]);
                // A ray that runs within a plane of the lattice would be in neither neighbour.
                if (rays.parallel && local.direction[axis][0] == flat_slope) {
                    at = IfThenElse(at == Floor(at), at + Set(floats, 1.0F / 256), at);
                }
                Store(at, floats, &local.origin[axis][i]);
            }
        }
    }
}

// Calls visit(ray, crossing) for the candidate's own rays among the lanes of `mask`.
template <class Visit>
HWY_INLINE void each_crossing(const Rays& rays, const Candidate& candidate, int first, Mask mask,
                              Visit visit) {
    const Rays::Local& local = rays.local;
    for (unsigned bits = lane_bits(mask); bits != 0; bits &= bits - 1) {
        const int i = first + std::countr_zero(bits);
        if (i < candidate.begin || i >= candidate.end) continue;
        const int d = rays.parallel ? 0 : i;
        visit(i, Crossing{{local.origin[0][i], local.origin[1][i], local.origin[2][i]},
                          {local.direction[0][d], local.direction[1][d], local.direction[2][d]},
                          {local.inverse[0][d], local.inverse[1][d], local.inverse[2][d]},
                          rays.near});
    }
}

void keep_piercing(const Stage& stage, std::uint32_t number, const Crossing& ray, int i, Rays& rays,
                   Hits& hits) {
    const StageBox& box = stage.boxes[number];
    const auto found = pierce(stage, box, ray);
    if (!found) return;
    const float distance = found->distance + stage.bodies[box.body].bias;
    const std::int32_t box_side = 8 * number + found->side;
    if (distance > rays.far[i] || (distance == rays.far[i] && box_side < hits.box_side[i])) return;
    const glm::vec3 within = ray.origin + ray.direction * found->distance - glm::vec3(found->cell);
    const glm::ivec3 cell = found->cell - glm::ivec3(box.low);
    rays.far[i] = distance;
    hits.box_side[i] = box_side;
    hits.cell[i] = cell.x | cell.y << cell_bits | cell.z << 2 * cell_bits;
    hits.u[i] = within[(found->side / 2 + 1) % 3];
    hits.v[i] = within[(found->side / 2 + 2) % 3];
}

template <class Tag, class T>
HWY_INLINE void store_where(Mask mask, hn::Vec<Tag> value, Tag tag, T& to) {
    Store(IfThenElse(RebindMask(tag, mask), value, Load(tag, &to)), tag, &to);
}

// The cell is clamped to the box, since rounding can put a point on an edge just outside it.
HWY_INLINE Ints cell_along(Floats& point, Floats low, Floats high) {
    const Floats cell = Max(Min(Floor(point), high - Set(floats, 1)), low);
    point = point - cell;
    return ConvertTo(ints, cell - low);
}

HWY_INLINE float farthest_ray(const Rays& rays) {
    Floats most = Set(floats, blocked);
    for (int i = 0; i < rays.count; i += lanes) most = Max(most, Load(floats, &rays.far[i]));
    return GetLane(MaxOfLanes(floats, most));
}

}  // namespace

void hit_kernel(const Stage& stage, std::span<const Candidate> candidates, Rays& rays, Hits& hits) {
    const int own_direction = rays.parallel ? 0 : -1;
    const Floats near = Set(floats, rays.near);
    float farthest = unlimited;
    int tested = 0;
    for (const Candidate& candidate : candidates) {
        if (candidate.distance > farthest) continue;
        const StageBox& box = stage.boxes[candidate.box];
        move_rays(stage, box.body, candidate, rays);
        const Floats3 low = splat(box.low);
        const Floats3 high = splat(box.high);
        const Floats bias = Set(floats, stage.bodies[box.body].bias);
        const Ints number = Set(ints, 8 * candidate.box);
        for (int i = candidate.begin & -lanes; i < candidate.end; i += lanes) {
            const Floats3 origin = load(rays.local.origin, i);
            const Slabs slabs =
                cross_slabs(low, high, origin, load(rays.local.inverse, i & own_direction));
            const Floats far = Load(floats, &rays.far[i]);
            const Floats distance = slabs.enter + bias;
            Mask won = And(slabs.enter <= slabs.leave, distance <= far);
            if (AllFalse(floats, won)) continue;
            if (box.has_holes) {
                each_crossing(rays, candidate, i, And(won, slabs.leave > near),
                              [&](int ray, const Crossing& crossing) {
                                  keep_piercing(stage, candidate.box, crossing, ray, rays, hits);
                              });
                continue;
            }
            const Mask later = RebindMask(floats, number > Load(ints, &hits.box_side[i]));
            won = And(And(won, slabs.enter > near), Or(distance < far, later));

            const Floats3 direction = load(rays.local.direction, i & own_direction);
            const Mask on_x = slabs.enter == slabs.enters.x;
            const Mask on_y = slabs.enter == slabs.enters.y;
            const auto pick = [&](Floats x, Floats y, Floats z)
                                  HWY_ATTR { return IfThenElse(on_x, x, IfThenElse(on_y, y, z)); };
            const Mask backwards = pick(direction.x, direction.y, direction.z) < Zero(floats);
            const Floats side = pick(Zero(floats), Set(floats, 2), Set(floats, 4)) +
                                IfThenElseZero(backwards, Set(floats, 1));
            Floats3 point = {origin.x + direction.x * slabs.enter,
                             origin.y + direction.y * slabs.enter,
                             origin.z + direction.z * slabs.enter};
            const Ints cell = cell_along(point.x, low.x, high.x) |
                              hn::ShiftLeft<cell_bits>(cell_along(point.y, low.y, high.y)) |
                              hn::ShiftLeft<2 * cell_bits>(cell_along(point.z, low.z, high.z));
            store_where(won, distance, floats, rays.far[i]);
            store_where(won, number + ConvertTo(ints, side), ints, hits.box_side[i]);
            store_where(won, cell, ints, hits.cell[i]);
            store_where(won, pick(point.y, point.z, point.x), floats, hits.u[i]);
            store_where(won, pick(point.z, point.x, point.y), floats, hits.v[i]);
        }
        if (candidates.size() > 2 && ++tested % 2 == 0) farthest = farthest_ray(rays);
    }
}

void blocker_kernel(const Stage& stage, std::span<const Candidate> candidates, Rays& rays) {
    const int own_direction = rays.parallel ? 0 : -1;
    const Floats near = Set(floats, rays.near);
    for (const Candidate& candidate : candidates) {
        const StageBox& box = stage.boxes[candidate.box];
        move_rays(stage, box.body, candidate, rays);
        const Floats3 low = splat(box.low);
        const Floats3 high = splat(box.high);
        for (int i = candidate.begin & -lanes; i < candidate.end; i += lanes) {
            const Floats far = Load(floats, &rays.far[i]);
            const Slabs slabs = cross_slabs(low, high, load(rays.local.origin, i),
                                            load(rays.local.inverse, i & own_direction));
            const Mask touched = And(touches(slabs, near, far), far > near);
            if (!box.has_holes) {
                Store(IfThenElse(touched, Set(floats, blocked), far), floats, &rays.far[i]);
                continue;
            }
            each_crossing(rays, candidate, i, touched, [&](int ray, Crossing crossing) {
                crossing.shadow = true;
                const auto found = pierce(stage, box, crossing);
                if (found && found->distance < rays.far[ray]) rays.far[ray] = blocked;
            });
        }
    }
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {

void find_hits(const Stage& stage, std::span<const Candidate> candidates, Rays& rays, Hits& hits) {
    VOXRENDER_DISPATCH(hit_kernel)(stage, candidates, rays, hits);
}

void find_blockers(const Stage& stage, std::span<const Candidate> candidates, Rays& rays) {
    VOXRENDER_DISPATCH(blocker_kernel)(stage, candidates, rays);
}

}  // namespace voxrender
#endif
