#include "trace/rays.h"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/rays.cpp"
#include <hwy/foreach_target.h>

#include "trace/porous-inl.h"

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
    const glm::mat4 to_body = stage.bodies[body].from_scene;
    Rays::Local& local = rays.local;
    const bool parallel = rays.parallel;
    if (parallel && local.direction_body != body) move_directions(to_body, rays, 0);
    local.direction_body = body;
    std::array<bool, 3> flat{};
    for (int axis = 0; axis < 3; ++axis)
        flat[axis] = parallel && local.direction[axis][0] == flat_slope;
    const int end = candidate.end;
    for (int first = candidate.begin & -ray_group; first < end; first += ray_group) {
        std::uint32_t& last_body = local.body[unsigned(first) / ray_group];
        if (last_body == body) continue;
        last_body = body;
        if (!parallel) move_directions(to_body, rays, first);
        for (int i = first; i < first + ray_group; i += lanes) {
            const Floats3 origin = load(rays.origin, i);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                Floats at = turned(to_body, axis, origin) + Set(floats, to_body[3][axis]);
                // A ray that runs within a plane of the lattice would be in neither neighbour.
                if (flat[axis]) at = IfThenElse(at == Floor(at), at + Set(floats, 1.0F / 256), at);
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
    const auto found = pierce(stage, stage.boxes[number], ray);
    if (!found) return;
    const Hit hit = make_hit(stage, number, ray, *found);
    if (hit.distance < rays.far[i] ||
        (hit.distance == rays.far[i] && hit.box_side >= hits.box_side[i]))
        set_hit(hit, i, rays, hits);
}

HWY_INLINE Meeting meeting(const StageBox& box, const Rays& rays, int i) {
    const int aim = rays.parallel ? 0 : i;
    return {splat(box.low), splat(box.high), load(rays.local.origin, i),
            load(rays.local.direction, aim), load(rays.local.inverse, aim)};
}

HWY_INLINE Floats3 point_at(const Meeting& m, Floats distance) {
    return {m.origin.x + m.direction.x * distance, m.origin.y + m.direction.y * distance,
            m.origin.z + m.direction.z * distance};
}

// The cell is clamped to the box, since rounding can put a point on an edge just outside it.
HWY_INLINE Entry enter_box(const Meeting& m, const Slabs& slabs, Floats distance, Mask met) {
    const Floats3 point = point_at(m, distance);
    const auto cell = [](Floats at, Floats low, Floats high) HWY_ATTR {
        return Max(Min(Floor(at), high - Set(floats, 1)), low) - low;
    };
    return {distance,
            slabs.enter == slabs.enters.x,
            slabs.enter == slabs.enters.y,
            {cell(point.x, m.low.x, m.high.x), cell(point.y, m.low.y, m.high.y),
             cell(point.z, m.low.z, m.high.z)},
            met};
}

HWY_INLINE void keep_entry(const Meeting& m, const Entry& at, Floats bias, Ints number, int i,
                           Rays& rays, Hits& hits) {
    const Floats distance = at.distance + bias;
    const Floats far = Load(floats, &rays.far[i]);
    const Mask later = RebindMask(floats, number > Load(ints, &hits.box_side[i]));
    const Mask won = And(at.met, Or(distance < far, And(distance == far, later)));
    const Mask backwards = at.pick(m.direction.x, m.direction.y, m.direction.z) < Zero(floats);
    const auto side = [&](int axis)
                          HWY_ATTR { return BitCast(floats, number + Set(ints, 2 * axis)); };
    const Ints box_side = BitCast(ints, at.pick(side(0), side(1), side(2))) +
                          IfThenElseZero(RebindMask(ints, backwards), Set(ints, 1));
    const Floats3 point = point_at(m, at.distance);
    const Floats3 within = {point.x - (m.low.x + at.cell.x), point.y - (m.low.y + at.cell.y),
                            point.z - (m.low.z + at.cell.z)};
    // Adding this leaves a small whole number in the lowest bits, in fewer steps than ConvertTo.
    const auto bits = [](Floats whole)
                          HWY_ATTR { return BitCast(ints, whole + Set(floats, 1 << 23)); };
    const Ints cell = (bits(at.cell.x) & Set(ints, (1 << cell_bits) - 1)) |
                      hn::ShiftLeft<cell_bits>(bits(at.cell.y)) |
                      hn::ShiftLeft<2 * cell_bits>(bits(at.cell.z));
    store_where(won, distance, floats, rays.far[i]);
    store_where(won, box_side, ints, hits.box_side[i]);
    store_where(won, cell, ints, hits.cell[i]);
    store_where(won, at.pick(within.y, within.z, within.x), floats, hits.u[i]);
    store_where(won, at.pick(within.z, within.x, within.y), floats, hits.v[i]);
}

// The two below are rare, and kept apart so that the kernels' loops stay in registers.
HWY_NOINLINE void hit_through_holes(const Stage& stage, const Candidate& candidate, int i,
                                    Rays& rays, Hits& hits) {
    const StageBox& box = stage.boxes[candidate.box];
    const Meeting m = meeting(box, rays, i);
    const Slabs slabs = cross_slabs(m.low, m.high, m.origin, m.inverse);
    const Floats near = Set(floats, rays.near);
    const Floats far = Load(floats, &rays.far[i]);
    const Mask met =
        And(touches(slabs, near, Set(floats, unlimited)), Max(slabs.enter, near) <= far);
    if (box.box->cut_out) {
        return each_crossing(rays, candidate, i, met, [&](int ray, const Crossing& crossing) {
            keep_piercing(stage, candidate.box, crossing, ray, rays, hits);
        });
    }
    Entry at = enter_box(m, slabs, Max(slabs.enter, near), met);
    walk(cell_grid(stage, box), m, near, far, slabs.leave, at);
    keep_entry(m, at, Set(floats, stage.bodies[box.body].bias), Set(ints, 8 * candidate.box), i,
               rays, hits);
}

HWY_NOINLINE void block_through_holes(const Stage& stage, const Candidate& candidate, int i,
                                      Mask met, Rays& rays) {
    const StageBox& box = stage.boxes[candidate.box];
    if (box.box->cut_out) {
        return each_crossing(rays, candidate, i, met, [&](int ray, Crossing crossing) {
            crossing.shadow = true;
            const auto found = pierce(stage, box, crossing);
            if (found && found->distance < rays.far[ray]) rays.far[ray] = blocked;
        });
    }
    const Meeting m = meeting(box, rays, i);
    const Slabs slabs = cross_slabs(m.low, m.high, m.origin, m.inverse);
    const Floats far = Load(floats, &rays.far[i]);
    Entry at = enter_box(m, slabs, Max(slabs.enter, Set(floats, rays.near)), met);
    walk(cell_grid(stage, box), m, Set(floats, blocked), far, slabs.leave,
         at);  // Its first cell counts too.
    store_where(And(at.met, at.distance < far), Set(floats, blocked), floats, rays.far[i]);
}

HWY_INLINE float farthest_ray(const Rays& rays) {
    Floats most = Set(floats, blocked);
    for (int i = 0; i < rays.count; i += lanes) most = Max(most, Load(floats, &rays.far[i]));
    return GetLane(MaxOfLanes(floats, most));
}

// Calls visit(i, meeting, slabs) for each vector of the candidate's rays. Parallel rays all enter
// by the same three planes, so the slab test need not sort them.
template <bool Parallel, class Visit>
HWY_INLINE void cross_rays(const StageBox& box, const Candidate& candidate, const Rays& rays,
                           Visit visit) {
    Meeting m{splat(box.low),
              splat(box.high),
              {},
              load(rays.local.direction, 0),
              load(rays.local.inverse, 0)};
    const auto by_heading = [&](const Floats3& rising, const Floats3& falling) HWY_ATTR {
        return Floats3{IfThenElse(m.inverse.x > Zero(floats), rising.x, falling.x),
                       IfThenElse(m.inverse.y > Zero(floats), rising.y, falling.y),
                       IfThenElse(m.inverse.z > Zero(floats), rising.z, falling.z)};
    };
    const auto distances_to = [&](const Floats3& planes) HWY_ATTR {
        return Floats3{(planes.x - m.origin.x) * m.inverse.x, (planes.y - m.origin.y) * m.inverse.y,
                       (planes.z - m.origin.z) * m.inverse.z};
    };
    const Floats3 front = by_heading(m.low, m.high);
    const Floats3 back = by_heading(m.high, m.low);
    for (int i = candidate.begin & -lanes, end = candidate.end; i < end; i += lanes) {
        m.origin = load(rays.local.origin, i);
        if constexpr (Parallel) {
            visit(i, m, overlap(distances_to(front), distances_to(back)));
        } else {
            m.direction = load(rays.local.direction, i);
            m.inverse = load(rays.local.inverse, i);
            visit(i, m, cross_slabs(m.low, m.high, m.origin, m.inverse));
        }
    }
}

template <class Visit>
HWY_INLINE void each_vector(const StageBox& box, const Candidate& candidate, const Rays& rays,
                            Visit visit) {
    if (rays.parallel) return cross_rays<true>(box, candidate, rays, visit);
    cross_rays<false>(box, candidate, rays, visit);
}

// Returns false if the rays are to be walked instead.
HWY_NOINLINE HWY_FLATTEN bool hit_listed_voxels(const Stage& stage, const Candidate& candidate,
                                                Rays& rays, Hits& hits) {
    const StageBox& box = stage.boxes[candidate.box];
    if (box.box->voxel_list == 0 || !rays.parallel ||
        candidate.end - candidate.begin <= ray_group) {
        return false;
    }
    const auto of_ray = [](const Vectors& vectors, int i) {
        return glm::vec3(vectors[0][i], vectors[1][i], vectors[2][i]);
    };
    const auto sum = [](glm::vec3 v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
    const glm::vec3 start = of_ray(rays.local.origin, candidate.begin);
    const glm::vec3 row = of_ray(rays.local.origin, candidate.begin + 1) - start;
    const glm::vec3 along = of_ray(rays.local.direction, 0);
    const glm::vec3 extent = glm::abs(box.low) + glm::abs(box.low - start) + 16 * sum(row) + 32.0F;
    const float doubt = walk_doubt(rays, std::max({extent.x, extent.y, extent.z}));
    const float slack = doubt * sum(along);
    if (slack > 1.0F / 64) return false;
    const auto across = [&](glm::vec3 axis) {
        return Across{axis, sum(axis) * (0.51F + slack), start};
    };
    const Across down = across(glm::cross(along, row));
    Voxels voxels;
    select_voxels(stage, candidate, rays, across(glm::cross(down.axis, along)), down, voxels);
    if (voxels.count == 0) return true;
    const Floats bias = Set(floats, stage.bodies[box.body].bias);
    cross_rays<true>(
        box, candidate, rays, [&](int i, const Meeting& m, const Slabs& slabs) HWY_ATTR {
            const Mask met =
                And(slabs.enter <= slabs.leave, slabs.enter + bias <= Load(floats, &rays.far[i]));
            if (AllFalse(floats, met)) return;
            Entry at;
            if (!enter_voxel(voxels, down.span(rays, i, i + lanes), m, Set(floats, rays.near),
                             Set(floats, doubt), at)) {
                return hit_through_holes(stage, candidate, i, rays, hits);
            }
            keep_entry(m, at, bias, Set(ints, 8 * candidate.box), i, rays, hits);
        });
    return true;
}

}  // namespace

void move_kernel(const Stage& stage, std::uint32_t body, Rays& rays) {
    move_rays(stage, body, {.end = rays.count}, rays);
}

HWY_FLATTEN void hit_kernel(const Stage& stage, std::span<const Candidate> candidates, Rays& rays,
                            Hits& hits) {
    float farthest = unlimited;
    int tested = 0;
    for (const Candidate& candidate : candidates) {
        if (candidate.distance > farthest) continue;
        const StageBox& box = stage.boxes[candidate.box];
        move_rays(stage, box.body, candidate, rays);
        const Floats near = Set(floats, rays.near);
        const Floats bias = Set(floats, stage.bodies[box.body].bias);
        const Ints number = Set(ints, 8 * candidate.box);
        const auto meets = [&](int i, const Slabs& slabs) HWY_ATTR {
            return And(slabs.enter <= slabs.leave,
                       slabs.enter + bias <= Load(floats, &rays.far[i]));
        };
        if (box.has_holes) [[unlikely]] {
            if (!hit_listed_voxels(stage, candidate, rays, hits)) {
                each_vector(box, candidate, rays,
                            [&](int i, const Meeting&, const Slabs& slabs) HWY_ATTR {
                                if (!AllFalse(floats, meets(i, slabs)))
                                    hit_through_holes(stage, candidate, i, rays, hits);
                            });
            }
        } else {
            each_vector(
                box, candidate, rays, [&](int i, const Meeting& m, const Slabs& slabs) HWY_ATTR {
                    const Mask met = meets(i, slabs);
                    if (AllFalse(floats, met)) return;
                    keep_entry(m, enter_box(m, slabs, slabs.enter, And(met, slabs.enter > near)),
                               bias, number, i, rays, hits);
                });
        }
        if (candidates.size() > 2 && ++tested % 2 == 0) farthest = farthest_ray(rays);
    }
}

HWY_FLATTEN void blocker_kernel(const Stage& stage, std::span<const Candidate> candidates,
                                Rays& rays) {
    for (const Candidate& candidate : candidates) {
        const StageBox& box = stage.boxes[candidate.box];
        move_rays(stage, box.body, candidate, rays);
        const Floats near = Set(floats, rays.near);
        if (box.has_holes) [[unlikely]] {
            each_vector(box, candidate, rays,
                        [&](int i, const Meeting&, const Slabs& slabs) HWY_ATTR {
                            const Floats far = Load(floats, &rays.far[i]);
                            const Mask touched = And(touches(slabs, near, far), far > near);
                            if (!AllFalse(floats, touched))
                                block_through_holes(stage, candidate, i, touched, rays);
                        });
        } else {
            each_vector(
                box, candidate, rays, [&](int i, const Meeting&, const Slabs& slabs) HWY_ATTR {
                    const Floats far = Load(floats, &rays.far[i]);
                    const Mask touched = And(touches(slabs, near, far), far > near);
                    Store(IfThenElse(touched, Set(floats, blocked), far), floats, &rays.far[i]);
                });
        }
    }
}

void crossing_kernel(const Stage& stage, std::span<const Candidate> candidates, Rays& rays,
                     const VisitCrossing& visit) {
    for (const Candidate& candidate : candidates) {
        const StageBox& box = stage.boxes[candidate.box];
        move_rays(stage, box.body, candidate, rays);
        const Floats bias = Set(floats, stage.bodies[box.body].bias);
        for (int i = candidate.begin & -lanes; i < candidate.end; i += lanes) {
            const Meeting m = meeting(box, rays, i);
            const Mask met = touches(cross_slabs(m.low, m.high, m.origin, m.inverse),
                                     Set(floats, rays.near), Load(floats, &rays.far[i]) - bias);
            each_crossing(rays, candidate, i, met, [&](int ray, const Crossing& crossing) {
                visit(candidate.box, ray, crossing);
            });
        }
    }
}

void length_kernel(const Stage& stage, std::span<const Candidate> candidates, Rays& rays,
                   Lengths& lengths) {
    for (const Candidate& candidate : candidates) {
        const StageBox& box = stage.boxes[candidate.box];
        move_rays(stage, box.body, candidate, rays);
        const Floats bias = Set(floats, stage.bodies[box.body].bias);
        const Floats3 low = splat(box.low);
        const Floats3 high = splat(box.high);
        for (int i = candidate.begin & -lanes; i < candidate.end; i += lanes) {
            const Slabs slabs = cross_slabs(low, high, load(rays.local.origin, i),
                                            load(rays.local.inverse, rays.parallel ? 0 : i));
            const Mask met =
                touches(slabs, Set(floats, rays.near), Load(floats, &rays.far[i]) - bias);
            store_where(met, Load(floats, &lengths.within[i]) + (slabs.leave - slabs.enter), floats,
                        lengths.within[i]);
            store_where(met, Min(Load(floats, &lengths.first[i]), slabs.enter), floats,
                        lengths.first[i]);
            store_where(met, Max(Load(floats, &lengths.last[i]), slabs.leave), floats,
                        lengths.last[i]);
        }
    }
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {

Hit make_hit(const Stage& stage, std::uint32_t box, const Crossing& ray, const Piercing& at) {
    const glm::vec3 within = ray.origin + ray.direction * at.distance - glm::vec3(at.cell);
    const glm::ivec3 cell = at.cell - glm::ivec3(stage.boxes[box].low);
    return {at.distance + stage.bodies[stage.boxes[box].body].bias, std::int32_t(8 * box + at.side),
            cell.x | cell.y << cell_bits | cell.z << 2 * cell_bits, within[(at.side / 2 + 1) % 3],
            within[(at.side / 2 + 2) % 3]};
}

void move_rays(const Stage& stage, std::uint32_t body, Rays& rays) {
    VOXRENDER_DISPATCH(stage.isa, move_kernel)(stage, body, rays);
}

float walk_doubt(const Rays& rays, float extent) {
    float steepest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        // A ray that runs flat along an axis keeps its place on it exactly.
        if (rays.local.direction[axis][0] == HWY_STATIC_DISPATCH(flat_slope)) continue;
        steepest = std::max(steepest, std::abs(rays.local.inverse[axis][0]));
    }
    constexpr float eight_roundings = 8.0F / (1 << 24);
    return eight_roundings * extent * steepest;
}

void find_crossings(const Stage& stage, std::span<const Candidate> candidates, Rays& rays,
                    const VisitCrossing& visit) {
    VOXRENDER_DISPATCH(stage.isa, crossing_kernel)(stage, candidates, rays, visit);
}

Lengths find_lengths(const Stage& stage, std::span<const Candidate> candidates, Rays& rays) {
    Lengths lengths{};
    lengths.first.fill(unlimited);
    lengths.last.fill(blocked);
    VOXRENDER_DISPATCH(stage.isa, length_kernel)(stage, candidates, rays, lengths);
    return lengths;
}

void find_hits(const Stage& stage, std::span<const Candidate> candidates, Rays& rays, Hits& hits) {
    VOXRENDER_DISPATCH(stage.isa, hit_kernel)(stage, candidates, rays, hits);
}

void find_blockers(const Stage& stage, std::span<const Candidate> candidates, Rays& rays) {
    VOXRENDER_DISPATCH(stage.isa, blocker_kernel)(stage, candidates, rays);
}

}  // namespace voxrender
#endif
