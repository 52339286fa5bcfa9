#include "trace/fan.h"

#include <bit>
#include <cmath>

#include "trace/sky.h"
#include "trace/surface.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/fan.cpp"
#include <hwy/foreach_target.h>

#include "trace/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

struct Directions {
    alignas(64) std::array<std::array<float, fan_size>, 3> all;
    alignas(64) std::array<std::array<float, ray_group>, 3> sparse;
};

// A Fibonacci lattice on a quarter of the disc, lifted to the hemisphere, which weights it by the
// cosine; then turned to fill the other quarters. Components are u, v and height.
Directions make_directions() {
    Directions directions{};
    for (int k = 0; k < ray_group; ++k) {
        const double area = (k + 0.5) / ray_group;
        const double degrees = 90 * ((k * 7 + 3) % ray_group + 0.5) / ray_group;
        glm::dvec2 flat = glm::dvec2(cos_degrees(degrees), sin_degrees(degrees)) * std::sqrt(area);
        for (const int group : {3, 2, 0, 1}) {
            directions.all[0][group * ray_group + k] = flat.x;
            directions.all[1][group * ray_group + k] = flat.y;
            directions.all[2][group * ray_group + k] = std::sqrt(1 - area);
            flat = {-flat.y, flat.x};
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < ray_group; ++i)
            directions.sparse[axis][i] = directions.all[axis][4 * i + i / 4];
    }
    return directions;
}

// As whole numbers, positive floats keep their order and lie above all the negative ones, whose
// own order never matters here. Processors compare those twice as fast.
HWY_INLINE Ints ordered(Floats value) {
    return BitCast(ints, value);
}

// For each group of rays, which of a bunch's boxes it may meet. The rest need no test.
HWY_INLINE std::array<std::uint64_t, 4> reachable(const Bunch& bunch, const FanPoint& start) {
    // A little under the squared slope of the lowest ray.
    const Floats least_slope_squared = Set(floats, 0.5F / ray_group);
    const Floats zero = Zero(floats);
    std::uint64_t near = 0, low_u = 0, high_u = 0, low_v = 0, high_v = 0;
    static constexpr std::array<unsigned, 5> axes = {0, 1, 2, 0, 1};
    const unsigned axis = start.side >> 1;
    const unsigned u = axes[axis + 1];
    const unsigned v = axes[axis + 2];
    const Floats3 from = splat({start.point[u], start.point[v], start.point[axis]});
    const auto& tops = (start.side & 1) == 0 ? bunch.low[axis] : bunch.high[axis];
    const Floats outwards = Set(floats, 2 * (start.side & 1) - 1);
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
        const Floats top = Max((Load(floats, &tops[i]) - from.z) * outwards, zero);
        const Mask within = across + gap_height * gap_height < Set(floats, sky_reach * sky_reach);
        const auto add = [i](std::uint64_t& bits, Mask mask)
                             HWY_ATTR { bits |= std::uint64_t{lane_bits(mask)} << i; };
        add(near, And(within, top * top > across * least_slope_squared));
        add(low_u, to_u < zero);
        add(high_u, past_u < zero);
        add(low_v, to_v < zero);
        add(high_v, past_v < zero);
    }
    return {near & low_u & low_v, near & high_u & low_v, near & low_u & high_v,
            near & high_u & high_v};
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
    return {splat_difference(bunch.corners[place][0], origin),
            splat_difference(bunch.corners[place][1], origin)};
}

// The slab test. A ray that starts within the box gets some negative distance.
HWY_INLINE Ints stop_rays(const Obstacle& box, const Floats3& inverse) {
    const Ints ax = ordered(box.low.x * inverse.x), bx = ordered(box.high.x * inverse.x);
    const Ints ay = ordered(box.low.y * inverse.y), by = ordered(box.high.y * inverse.y);
    const Ints az = ordered(box.low.z * inverse.z), bz = ordered(box.high.z * inverse.z);
    const Ints enter = Max(Max(Min(ax, bx), Min(ay, by)), Min(az, bz));
    const Ints leave = Min(Min(Max(ax, bx), Max(ay, by)), Max(az, bz));
    const Ints past_near = Set(ints, std::bit_cast<std::int32_t>(fan_near) + 1);
    return IfThenElse(Max(enter, past_near) > leave, ordered(Set(floats, sky_reach)), enter);
}

// Porous and cut-out boxes. They are rare, and kept apart so that the kernel stays in registers.
HWY_NOINLINE void meet_holes(const Stage& stage, const Bunch& bunch, const FanPoint& start,
                             const Quad* origins, Distances& distances) {
    const auto groups = reachable(bunch, start);
    const std::uint64_t any = groups[0] | groups[1] | groups[2] | groups[3];
    for (std::uint64_t bits = any & (bunch.porous | bunch.cut_out); bits != 0; bits &= bits - 1) {
        const int place = std::countr_zero(bits);
        const StageBox& box = *bunch.box[place];
        const Fan& fan = start.around->fans[start.side][bunch.body[place]];
        const Quad& origin = origins[bunch.body[place]];
        if ((bunch.porous >> place & 1) != 0) {
            probe_noise(stage, box, fan, to_vec3(origin), distances);
            continue;
        }
        const Obstacle planes = obstacle_at(bunch, place, origin);
        for (int i = 0; i < fan_size; i += lanes) {
            if ((groups[i / ray_group] >> place & 1) == 0) continue;
            const Mask met = touches(cross_slabs(planes.low, planes.high, load(fan.inverse, i)),
                                     Set(floats, fan_near), Load(floats, &distances[i]));
            pierce_lanes(stage, box, fan, to_vec3(origin), i, lane_bits(met), distances);
        }
    }
}

// One loop over every box of every encounter: a loop for each would end in a mispredicted branch,
// which costs as much as its tests. There is room to read past the last.
HWY_INLINE void meet_boxes(const Encounter* encounter, int tests) {
    for (std::uint64_t boxes = encounter->boxes; tests > 0; --tests) {
        const int place = std::countr_zero(boxes);
        const Bunch& bunch = *encounter->bunch;
        const Obstacle box = obstacle_at(bunch, place, encounter->origins[bunch.body[place]]);
        const Fan& fan = encounter->fans[bunch.body[place]];
        const int first_ray = encounter->first_ray;
        float* distances = encounter->distances;
        boxes &= boxes - 1;
        const std::uint64_t done = boxes == 0 ? 1 : 0;
        boxes |= encounter[1].boxes & -done;
        encounter += done;
#pragma GCC unroll 4
        for (int i = 0; i < ray_group; i += lanes) {
            const Ints far = Min(stop_rays(box, load(fan.inverse, first_ray + i)),
                                 ordered(Load(floats, distances + i)));
            Store(BitCast(floats, far), floats, distances + i);
        }
    }
}

// Whole numbers add up the same in any order, and so at any width.
HWY_INLINE std::int32_t add_levels(const Distances& distances) {
    Ints total = Zero(ints);
#pragma GCC unroll 4
    for (int i = 0; i < fan_size; i += lanes) {
        const Floats reach =
            Max(Load(floats, &distances[i]), Zero(floats)) / Set(floats, sky_reach);
        total = total + ConvertTo(ints, reach * reach * Set(floats, fan_levels));
    }
    return GetLane(SumOfLanes(ints, total));
}

}  // namespace

void aim_kernel(const QuadTransform& to_other, int side, Fan& fan) {
    static const Directions directions = make_directions();
    const std::array columns = {to_other.x, to_other.y, to_other.z};
    const int axis = side / 2;
    const Quad u = columns[(axis + 1) % 3];
    const Quad v = columns[(axis + 2) % 3];
    const Quad height = side % 2 == 0 ? -columns[axis] : columns[axis];
#pragma GCC unroll 3
    for (int component = 0; component < 3; ++component) {
        const auto slope = [&](const Floats3& ray) HWY_ATTR {
            return never_zero(ray.x * Set(floats, u[component]) +
                              ray.y * Set(floats, v[component]) +
                              ray.z * Set(floats, height[component]));
        };
        for (int i = 0; i < fan_size; i += lanes)
            Store(Set(floats, 1) / slope(load(directions.all, i)), floats,
                  &fan.inverse[component][i]);
        for (int i = 0; i < ray_group; i += lanes)
            Store(slope(load(directions.sparse, i)), floats, &fan.sparse[component][i]);
    }
}

void fans_kernel(const Stage& stage, std::span<const FanPoint> points, FanRoom& room,
                 std::int32_t* levels) {
    std::array<Distances, most_fan_points> all_distances;
    Distances* distances = all_distances.data();
    Quad* origins = room.origins.data();
    Encounter* next = room.encounters.data();
    int tests = 0;
    for (const FanPoint& start : points) {
        const Neighbourhood& around = *start.around;
        const glm::vec3 point = to_vec3(start.point);
        Quad* origin = origins;
        for (const QuadTransform& to_body : around.to_body)
            *origin++ = transform_point(to_body, point);
        for (int i = 0; i < fan_size; i += lanes)
            Store(Set(floats, sky_reach), floats, &(*distances)[i]);
        const Fan* fans = around.fans[start.side].data();
        for (const Bunch& bunch : around.bunches) {
            const auto groups = reachable(bunch, start);
            const std::uint64_t holes = bunch.porous | bunch.cut_out;
#pragma GCC unroll 4
            for (int group = 0; group < 4; ++group) {
                const std::uint64_t boxes = groups[group] & ~holes;
                const int first_ray = group * ray_group;
                *next = {boxes, &bunch, origins, fans, first_ray, &(*distances)[first_ray]};
                next += boxes != 0 ? 1 : 0;
                tests += std::popcount(boxes);
            }
            if (holes != 0) meet_holes(stage, bunch, start, origins, *distances);
        }
        origins = origin;
        ++distances;
    }
    meet_boxes(room.encounters.data(), tests);
    for (std::size_t i = 0; i < points.size(); ++i) levels[i] = add_levels(all_distances[i]);
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {

void aim_fan(Isa isa, const QuadTransform& to_other, int side, Fan& fan) {
    VOXRENDER_DISPATCH(isa, aim_kernel)(to_other, side, fan);
}

void measure_fans(const Stage& stage, std::span<const FanPoint> points, FanRoom& room,
                  std::int32_t* levels) {
    std::size_t origins = 0;
    std::size_t encounters = 1;
    for (const FanPoint& start : points) {
        origins += start.around->to_body.size();
        encounters += 4 * start.around->bunches.size();
    }
    if (room.origins.size() < origins) room.origins.resize(2 * origins);
    if (room.encounters.size() < encounters) room.encounters.resize(2 * encounters);
    VOXRENDER_DISPATCH(stage.isa, fans_kernel)(stage, points, room, levels);
}

}  // namespace voxrender
#endif
