#include "trace/fan.h"

#include <bit>
#include <cmath>

#include "trace/sky.h"
#include "trace/surface.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/fan.cpp"
#include <hwy/foreach_target.h>

#include "trace/slab-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

struct alignas(64) Directions : std::array<std::array<float, fan_size>, 3> {};

// A Fibonacci lattice on a quarter of the disc, lifted to the hemisphere, which weights it by the
// cosine; then turned to fill the other quarters. Components are u, v and height.
Directions make_directions() {
    Directions directions{};
    for (int k = 0; k < ray_group; ++k) {
        const double area = (k + 0.5) / ray_group;
        const double degrees = 90 * ((k * 7 + 3) % ray_group + 0.5) / ray_group;
        glm::dvec2 flat = glm::dvec2(cos_degrees(degrees), sin_degrees(degrees)) * std::sqrt(area);
        for (const int group : {3, 2, 0, 1}) {
            directions[0][group * ray_group + k] = flat.x;
            directions[1][group * ray_group + k] = flat.y;
            directions[2][group * ray_group + k] = std::sqrt(1 - area);
            flat = {-flat.y, flat.x};
        }
    }
    return directions;
}

// As whole numbers, positive floats keep their order and lie above all the negative ones, whose
// own order never matters here. Processors compare those twice as fast.
HWY_INLINE Ints ordered(Floats value) {
    return BitCast(ints, value);
}

// Which of a bunch's boxes the rays may meet. The rest need no test.
struct Reachable {
    std::uint64_t by_any = 0;
    std::array<std::uint64_t, 4> by_group{};
};

HWY_INLINE Reachable reachable(const Bunch& bunch, glm::vec3 point, int side) {
    // A little under the squared slope of the lowest ray.
    const Floats least_slope_squared = Set(floats, 0.5F / ray_group);
    const Floats zero = Zero(floats);
    std::uint64_t near = 0, low_u = 0, high_u = 0, low_v = 0, high_v = 0;
    const int axis = side / 2;
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const Floats3 from = splat({point[u], point[v], point[axis]});
    for (int i = 0; i < bunch.count; i += lanes) {
        const Floats past_u = from.x - Load(floats, &bunch.high[u][i]);
        const Floats past_v = from.y - Load(floats, &bunch.high[v][i]);
        const Floats past_height = from.z - Load(floats, &bunch.high[axis][i]);
        const Floats to_u = Load(floats, &bunch.low[u][i]) - from.x;
        const Floats to_v = Load(floats, &bunch.low[v][i]) - from.y;
        const Floats to_height = Load(floats, &bunch.low[axis][i]) - from.z;
        const auto gap = [](Floats past, Floats to) HWY_ATTR {
            return BitCast(floats, Max(Max(ordered(past), ordered(to)), Zero(ints)));
        };
        const Floats gap_u = gap(past_u, to_u);
        const Floats gap_v = gap(past_v, to_v);
        const Floats gap_height = gap(past_height, to_height);
        const Floats across = gap_u * gap_u + gap_v * gap_v;
        const Floats top = Max(Neg(side % 2 == 0 ? to_height : past_height), zero);
        const Mask within = across + gap_height * gap_height < Set(floats, sky_reach * sky_reach);
        const auto add = [i](std::uint64_t& bits, Mask mask)
                             HWY_ATTR { bits |= std::uint64_t{lane_bits(mask)} << i; };
        add(near, And(within, top * top > across * least_slope_squared));
        add(low_u, to_u < zero);
        add(high_u, past_u < zero);
        add(low_v, to_v < zero);
        add(high_v, past_v < zero);
    }
    return {near,
            {near & low_u & low_v, near & high_u & low_v, near & low_u & high_v,
             near & high_u & high_v}};
}

struct alignas(64) Distances : std::array<float, fan_size> {};

void pierce_lanes(const Stage& stage, const StageBox& box, const Fan& fan, glm::vec3 origin,
                  int first, unsigned bits, Distances& distances) {
    for (; bits != 0; bits &= bits - 1) {
        const int i = first + std::countr_zero(bits);
        const glm::vec3 inverse(fan.inverse[0][i], fan.inverse[1][i], fan.inverse[2][i]);
        const auto found = pierce(stage, box, {origin, 1.0F / inverse, inverse, fan_near, true});
        if (found) distances[i] = std::min(distances[i], found->distance);
    }
}

// Noise is costly to walk and hides the sky evenly, so it is only probed: along one ray in four,
// which speaks for the rest, at a few distances.
void probe_noise(const Stage& stage, const StageBox& box, const Fan& fan, glm::vec3 origin,
                 Distances& distances) {
    const CellGrid grid = cell_grid(stage, box);
    const Floats3 from = splat(origin - box.low);
    const Floats3 size = splat(box.high - box.low);
    alignas(64) std::array<float, ray_group> found;
    for (int i = 0; i < ray_group; i += lanes) {
        const Floats3 direction = load(fan.sparse, i);
        Floats nearest = Set(floats, sky_reach);
        for (const float distance : probe_distances) {
            const Floats along = Set(floats, distance);
            const Floats3 cell = {Floor(from.x + direction.x * along),
                                  Floor(from.y + direction.y * along),
                                  Floor(from.z + direction.z * along)};
            const Mask inside = And(Min(Min(cell.x, cell.y), cell.z) >= Zero(floats),
                                    And(And(cell.x < size.x, cell.y < size.y), cell.z < size.z));
            if (AllFalse(floats, inside)) continue;
            nearest = IfThenElse(is_filled(grid, cell, inside), along, nearest);
        }
        Store(nearest, floats, &found[i]);
    }
    for (int ray = 0; ray < ray_group; ++ray) {
#pragma omp simd
        for (int i = 4 * ray; i < 4 * ray + 4; ++i)
            distances[i] = std::min(distances[i], found[ray]);
    }
}

HWY_INLINE glm::vec3 to_vec3(const Quad& quad) {
    return {quad[0], quad[1], quad[2]};
}

// A box's planes, from the rays' origin.
struct Obstacle {
    Floats3 low, high;
};

HWY_INLINE Obstacle obstacle_at(const Bunch& bunch, int place, const Quad& origin) {
    const auto from_origin = [&](const Quad& corner) HWY_ATTR {
        const Floats3 to = splat(to_vec3(corner));
        const Floats3 from = splat(to_vec3(origin));
        return Floats3{to.x - from.x, to.y - from.y, to.z - from.z};
    };
    return {from_origin(bunch.corners[place][0]), from_origin(bunch.corners[place][1])};
}

// The slab test. A ray that starts within the box gets some negative distance.
HWY_INLINE Ints stop_rays(const Obstacle& box, const Floats3& inverse, Ints far) {
    const Ints ax = ordered(box.low.x * inverse.x), bx = ordered(box.high.x * inverse.x);
    const Ints ay = ordered(box.low.y * inverse.y), by = ordered(box.high.y * inverse.y);
    const Ints az = ordered(box.low.z * inverse.z), bz = ordered(box.high.z * inverse.z);
    const Ints enter = Max(Max(Min(ax, bx), Min(ay, by)), Min(az, bz));
    const Ints leave = Min(Min(Max(ax, bx), Max(ay, by)), Max(az, bz));
    const Ints past_near = Set(ints, std::bit_cast<std::int32_t>(fan_near) + 1);
    return IfThenElse(Max(enter, past_near) > leave, far, Min(far, enter));
}

// Porous and cut-out boxes. They are rare, and kept apart so that the kernel stays in registers.
HWY_NOINLINE void meet_holes(const Stage& stage, const Neighbourhood& around, const Bunch& bunch,
                             glm::vec3 point, int side, Distances& distances) {
    const Reachable boxes = reachable(bunch, point, side);
    for (std::uint64_t bits = boxes.by_any & (bunch.porous | bunch.cut_out); bits != 0;
         bits &= bits - 1) {
        const int place = std::countr_zero(bits);
        const StageBox& box = *bunch.box[place];
        const Fan& fan = around.fans[side][bunch.body[place]];
        const Quad& origin = around.origins[bunch.body[place]];
        if ((bunch.porous >> place & 1) != 0) {
            probe_noise(stage, box, fan, to_vec3(origin), distances);
            continue;
        }
        const Obstacle planes = obstacle_at(bunch, place, origin);
        for (int i = 0; i < fan_size; i += lanes) {
            if ((boxes.by_group[i / ray_group] >> place & 1) == 0) continue;
            const Mask met = touches(cross_slabs(planes.low, planes.high, load(fan.inverse, i)),
                                     Set(floats, fan_near), Load(floats, &distances[i]));
            pierce_lanes(stage, box, fan, to_vec3(origin), i, lane_bits(met), distances);
        }
    }
}

}  // namespace

void aim_kernel(const QuadTransform& to_other, int side, Fan& fan) {
    static const Directions directions = make_directions();
    const std::array columns = {to_vec3(to_other.x), to_vec3(to_other.y), to_vec3(to_other.z)};
    const int axis = side / 2;
    const glm::mat4 from_side(glm::mat3(columns[(axis + 1) % 3], columns[(axis + 2) % 3],
                                        side % 2 == 0 ? -columns[axis] : columns[axis]));
    for (int component = 0; component < 3; ++component) {
        Distances slopes;
        for (int i = 0; i < fan_size; i += lanes) {
            const Floats slope = never_zero(turned(from_side, component, load(directions, i)));
            Store(slope, floats, &slopes[i]);
            Store(Set(floats, 1) / slope, floats, &fan.inverse[component][i]);
        }
        for (int i = 0; i < ray_group; ++i) fan.sparse[component][i] = slopes[4 * i + i / 4];
    }
}

float openness_kernel(const Stage& stage, const Neighbourhood& around, glm::vec3 point, int side) {
    for (std::size_t body = 0; body < around.to_body.size(); ++body) {
        around.origins[body] = transform_point(around.to_body[body], point);
    }
    const Quad* origins = around.origins.data();
    const Fan* fans = around.fans[side].data();
    Distances distances;
    for (int i = 0; i < fan_size; i += lanes) Store(Set(floats, sky_reach), floats, &distances[i]);

    for (const Bunch& bunch : around.bunches) {
        const Reachable boxes = reachable(bunch, point, side);
        const std::uint64_t holes = bunch.porous | bunch.cut_out;
        // Four vectors of rays meet each box together: finer culling costs more in mispredicted
        // branches than it saves.
        constexpr int span = 4 * lanes;
#pragma GCC unroll 4
        for (int first = 0; first < fan_size; first += span) {
            std::uint64_t bits =
                boxes.by_group[first / ray_group] | boxes.by_group[(first + span - 1) / ray_group];
            if (span == fan_size) bits = boxes.by_any;
            std::array<Ints, 4> far;
#pragma GCC unroll 4
            for (int k = 0; k < 4; ++k)
                far[k] = ordered(Load(floats, &distances[first + k * lanes]));
            for (bits &= ~holes; bits != 0; bits &= bits - 1) {
                const int place = std::countr_zero(bits);
                const Obstacle box = obstacle_at(bunch, place, origins[bunch.body[place]]);
                const Fan& fan = fans[bunch.body[place]];
#pragma GCC unroll 4
                for (int k = 0; k < 4; ++k)
                    far[k] = stop_rays(box, load(fan.inverse, first + k * lanes), far[k]);
            }
#pragma GCC unroll 4
            for (int k = 0; k < 4; ++k)
                Store(BitCast(floats, far[k]), floats, &distances[first + k * lanes]);
        }
        if ((boxes.by_any & holes) != 0) meet_holes(stage, around, bunch, point, side, distances);
    }

    // Whole numbers add up the same in any order, and so at any width.
    constexpr float steps = fan_levels;
    Ints total = Zero(ints);
    for (int i = 0; i < fan_size; i += lanes) {
        const Floats reach =
            Max(Load(floats, &distances[i]), Zero(floats)) / Set(floats, sky_reach);
        total = total + ConvertTo(ints, reach * reach * Set(floats, steps));
    }
    return GetLane(SumOfLanes(ints, total)) / (steps * fan_size);
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {

void aim_fan(Isa isa, const QuadTransform& to_other, int side, Fan& fan) {
    VOXRENDER_DISPATCH(isa, aim_kernel)(to_other, side, fan);
}

float fan_openness(const Stage& stage, const Neighbourhood& around, glm::vec3 point, int side) {
    return VOXRENDER_DISPATCH(stage.isa, openness_kernel)(stage, around, point, side);
}

}  // namespace voxrender
#endif
