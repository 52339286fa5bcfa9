// The SIMD kernel behind sky.h: each point's fan of rays against the boxes around it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "trace/quad.h"
#include "trace/rays.h"

namespace voxrender {

inline constexpr int fan_size = 4 * ray_group;
inline constexpr int fan_levels = 1024;  // What a ray that meets nothing counts for.
// Rays start this far above a face, so that the parts that share its plane are not in their way.
inline constexpr float fan_lift = 1.0F / 32;
// A corner at the foot of a wall is on that wall; rays that head away must not count it.
inline constexpr float fan_near = 1.0F / 64;
// Where a ray looks for the voxels of a porous box.
inline constexpr std::array<float, 6> probe_distances = {7.5F, 5.5F, 4.0F, 2.8F, 1.7F, 0.7F};

// The rays that leave one side of a body, in the space of a body that may be in their way. Group
// q runs towards high u when bit 0 of q is set, and towards high v when bit 1 is. Each group starts
// with its steepest ray.
struct Fan {
    Fan() {}  // So that a new one is not cleared first.
    alignas(64) std::array<std::array<float, fan_size>, 3> inverse;
    alignas(64) std::array<std::array<float, ray_group>, 3> sparse;  // Every fourth direction.
};

void aim_fan(Isa isa, const QuadTransform& to_other, int side, Fan& fan);

inline constexpr int bunch_size = 64;

// Boxes, a bit each in the kernel's masks. Their bounds are in the space of the body that the rays
// leave; unused places lie out of reach.
struct alignas(64) Bunch {
    std::array<std::array<float, bunch_size>, 3> low;
    std::array<std::array<float, bunch_size>, 3> high;
    std::array<std::array<Quad, 2>, bunch_size> corners;  // Low and high, in the box's own body.
    std::array<const StageBox*, bunch_size> box;
    std::array<std::uint16_t, bunch_size> body;  // Which of the neighbourhood's.
    std::uint64_t cut_out;
    std::uint64_t porous;
    int count;
};

// The boxes around one region of a body.
struct Neighbourhood {
    std::vector<Bunch> bunches;
    std::vector<QuadTransform> to_body;    // For each body that they belong to.
    std::array<std::vector<Fan>, 6> fans;  // By side, and then likewise.
};

// Where a fan leaves one side of a body. Its neighbourhood has fans for that side.
struct FanPoint {
    Quad point;
    const Neighbourhood* around;
    int side;
};

inline constexpr std::size_t most_fan_points = 16;

// One group of a point's rays, and the boxes of one bunch that they may meet.
struct Encounter {
    std::uint64_t boxes;
    const Bunch* bunch;
    const Quad* origins;  // By body.
    const Fan* fans;      // Likewise.
    int first_ray;
    float* distances;  // Of the group.
};

// The kernel's scratch space.
struct FanRoom {
    std::vector<Quad> origins;
    std::vector<Encounter> encounters;
};

// Up to fan_size * fan_levels for each point, and 0 only when every ray is stopped at once: the
// point is buried.
void measure_fans(const Stage& stage, std::span<const FanPoint> points, FanRoom& room,
                  std::int32_t* levels);

}  // namespace voxrender
