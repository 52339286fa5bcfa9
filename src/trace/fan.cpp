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

// A corner at the foot of a wall is on that wall; rays that head away must not count it.
constexpr float fan_near = 1.0F / 64;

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

void pierce_lanes(const Stage& stage, const Neighbour& neighbour, glm::vec3 origin, int first,
                  unsigned bits, std::array<float, fan_size>& distances) {
    const auto& inverse = neighbour.fan->inverse;
    for (; bits != 0; bits &= bits - 1) {
        const int i = first + std::countr_zero(bits);
        const glm::vec3 direction = 1.0F / glm::vec3(inverse[0][i], inverse[1][i], inverse[2][i]);
        const auto found = pierce(stage, *neighbour.box, {origin, direction, fan_near, true});
        if (found) distances[i] = std::min(distances[i], found->distance);
    }
}

}  // namespace

void aim_kernel(const glm::mat4& to_other, int side, Fan& fan) {
    static const Directions directions = make_directions();
    const int axis = side / 2;
    const glm::mat4 from_side(to_other[(axis + 1) % 3], to_other[(axis + 2) % 3],
                              side % 2 == 0 ? -to_other[axis] : to_other[axis], to_other[3]);
    fan.to_other = to_other;
    for (int i = 0; i < fan_size; i += lanes) {
        for (int component = 0; component < 3; ++component) {
            const Floats slope = never_zero(turned(from_side, component, load(directions, i)));
            Store(Set(floats, 1) / slope, floats, &fan.inverse[component][i]);
        }
    }
}

float openness_kernel(const Stage& stage, std::span<const Neighbour> neighbours, glm::vec3 point,
                      int side) {
    const float u = point[(side / 2 + 1) % 3];
    const float v = point[(side / 2 + 2) % 3];
    alignas(64) std::array<float, fan_size> distances;
    for (int i = 0; i < fan_size; i += lanes) Store(Set(floats, sky_reach), floats, &distances[i]);
    const Fan* fan = nullptr;
    glm::vec3 origin(0);
    for (const Neighbour& neighbour : neighbours) {
        const float du = std::max({neighbour.low.x - u, u - neighbour.high.x, 0.0F});
        const float dv = std::max({neighbour.low.y - v, v - neighbour.high.y, 0.0F});
        if (du * du + dv * dv + neighbour.height * neighbour.height > sky_reach * sky_reach)
            continue;
        if (neighbour.fan != fan) {
            fan = neighbour.fan;
            const glm::mat4& to = fan->to_other;
            origin = to[0] * point.x + to[1] * point.y + to[2] * point.z + to[3];
        }
        const Floats3 low = splat(neighbour.box->low - origin);
        const Floats3 high = splat(neighbour.box->high - origin);
        const unsigned along_u =
            (neighbour.low.x < u ? 0b0101 : 0) | (neighbour.high.x > u ? 0b1010 : 0);
        const unsigned along_v =
            (neighbour.low.y < v ? 0b0011 : 0) | (neighbour.high.y > v ? 0b1100 : 0);
        for (unsigned groups = along_u & along_v; groups != 0; groups &= groups - 1) {
            const int first = ray_group * std::countr_zero(groups);
#pragma GCC unroll 2
            for (int lane = 0; lane < ray_group; lane += lanes) {
                const int i = first + lane;
                const Slabs slabs = cross_slabs(low, high, splat({}), load(fan->inverse, i));
                const Floats far = Load(floats, &distances[i]);
                const Mask touched = touches(slabs, Set(floats, fan_near), far);
                if (neighbour.box->has_holes) [[unlikely]] {
                    pierce_lanes(stage, neighbour, origin, i, lane_bits(touched), distances);
                } else {
                    Store(IfThenElse(touched, slabs.enter, far), floats, &distances[i]);
                }
            }
        }
    }

    // Whole numbers add up the same in any order, and so at any width.
    constexpr float steps = 1024;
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

HWY_EXPORT(aim_kernel);
HWY_EXPORT(openness_kernel);

void aim_fan(const glm::mat4& to_other, int side, Fan& fan) {
    HWY_DYNAMIC_DISPATCH(aim_kernel)(to_other, side, fan);
}

float fan_openness(const Stage& stage, std::span<const Neighbour> neighbours, glm::vec3 point,
                   int side) {
    return HWY_DYNAMIC_DISPATCH(openness_kernel)(stage, neighbours, point, side);
}

}  // namespace voxrender
#endif
