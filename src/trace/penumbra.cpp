#include "trace/penumbra.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/penumbra.cpp"
#include <hwy/foreach_target.h>

#include "trace/slab-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

struct alignas(64) Slopes : std::array<std::array<float, soft_beams>, 3> {};

// The rays to the sun, in a body's space.
struct Cone {
    Slopes inverse;
    glm::vec3 of_least, of_most;  // The inverses of the extreme slopes on each axis.
    bool one_way;                 // They all enter a box by the same three planes.
};

HWY_INLINE void aim_cone(const Slopes& to_sun, const glm::mat4& to_body, Cone& cone) {
    for (int axis = 0; axis < 3; ++axis) {
        Floats least = Set(floats, unlimited);
        Floats most = Neg(least);
        for (int i = 0; i < soft_beams; i += lanes) {
            const Floats slope = never_zero(turned(to_body, axis, load(to_sun, i)));
            Store(Set(floats, 1) / slope, floats, &cone.inverse[axis][i]);
            least = Min(least, slope);
            most = Max(most, slope);
        }
        cone.of_least[axis] = 1 / GetLane(MinOfLanes(floats, least));
        cone.of_most[axis] = 1 / GetLane(MaxOfLanes(floats, most));
    }
    cone.one_way =
        glm::lessThan(cone.of_least, glm::vec3(0)) == glm::lessThan(cone.of_most, glm::vec3(0));
}

// Whether at some distance a ray of the first slopes is past the box's low planes while one of the
// second is short of its high ones. With the extreme slopes, one way round no ray meets the box
// unless this holds, and the other way round they all do if it holds.
HWY_INLINE Mask straddles(const StageBox& box, const Floats3& origin, glm::vec3 first,
                          glm::vec3 second, Floats near) {
    Floats enter = Set(floats, -unlimited);
    Floats leave = Set(floats, unlimited);
    const auto cut = [&](Floats to_plane, float inverse, bool enters) HWY_ATTR {
        if (enters) {
            enter = Max(enter, to_plane * Set(floats, inverse));
        } else {
            leave = Min(leave, to_plane * Set(floats, inverse));
        }
    };
    cut(Set(floats, box.low.x) - origin.x, first.x, first.x > 0);
    cut(Set(floats, box.low.y) - origin.y, first.y, first.y > 0);
    cut(Set(floats, box.low.z) - origin.z, first.z, first.z > 0);
    cut(Set(floats, box.high.x) - origin.x, second.x, second.x < 0);
    cut(Set(floats, box.high.y) - origin.y, second.y, second.y < 0);
    cut(Set(floats, box.high.z) - origin.z, second.z, second.z < 0);
    return And(enter <= leave, leave > near);
}

HWY_INLINE std::uint64_t beams_meeting(const Floats3& front, const Floats3& back,
                                       const Floats3& origin, const Cone& cone, Floats near) {
    const auto distances = [&](const Floats3& planes, int beam) HWY_ATTR {
        const Floats3 inverse = load(cone.inverse, beam);
        return Floats3{(planes.x - origin.x) * inverse.x, (planes.y - origin.y) * inverse.y,
                       (planes.z - origin.z) * inverse.z};
    };
    const auto gather = [&](auto cross) HWY_ATTR {
        std::uint64_t beams = 0;
#pragma GCC unroll 12
        for (int beam = 0; beam < soft_beams; beam += lanes) {
            const Slabs slabs = cross(beam);
            const Mask met = And(slabs.enter <= slabs.leave, slabs.leave > near);
            beams |= std::uint64_t{lane_bits(met)} << beam;
        }
        return beams;
    };
    if (cone.one_way) {
        return gather([&](int beam) HWY_ATTR {
            return overlap(distances(front, beam), distances(back, beam));
        });
    }
    return gather([&](int beam) HWY_ATTR {
        return cross_slabs(front, back, origin, load(cone.inverse, beam));
    });
}

HWY_INLINE void hide_beams(const StageBox& box, const Candidate& candidate, const Cone& cone,
                           Rays& rays, Lanes<std::uint64_t>& hidden) {
    const Vectors& origins = rays.local.origin;
    const Floats near = Set(floats, rays.near);
    const glm::bvec3 falling = glm::lessThan(cone.of_least, glm::vec3(0));
    const Floats3 front = splat(glm::mix(box.low, box.high, falling));
    const Floats3 back = splat(glm::mix(box.high, box.low, falling));
    for (int first = candidate.begin; first < candidate.end; first += 64) {
        std::uint64_t bits = 0;
        for (int i = first; i < std::min(candidate.end, first + 64); i += lanes) {
            const Mask open = Load(floats, &rays.far[i]) > near;
            if (AllFalse(floats, open)) continue;
            const Mask near_box =
                straddles(box, load(origins, i), cone.of_most, cone.of_least, near);
            bits |= std::uint64_t{lane_bits(And(near_box, open))} << (i - first);
        }
        for (; bits != 0; bits &= bits - 1) {
            const int i = first + std::countr_zero(bits);
            const Floats3 origin = splat({origins[0][i], origins[1][i], origins[2][i]});
            const std::uint64_t beams = hidden[i] |= beams_meeting(front, back, origin, cone, near);
            rays.far[i] = std::array{unlimited, blocked}[(beams + 1) >> soft_beams];
        }
    }
}

}  // namespace

HWY_FLATTEN void penumbra_kernel(const Stage& stage, std::span<const Beam> beams,
                                 std::uint64_t wanted, std::span<const Candidate> candidates,
                                 Rays& rays, Lanes<float>& sunlight) {
    Slopes to_sun;
    for (int i = 0; i < soft_beams; ++i) {
        for (int axis = 0; axis < 3; ++axis) to_sun[axis][i] = -beams[i].view.forward[axis];
    }
    Cone cone;
    Lanes<std::uint64_t> hidden{};
    const Floats near = Set(floats, rays.near);
    while (!candidates.empty()) {
        const std::uint32_t body = stage.boxes[candidates[0].box].body;
        std::size_t count = 1;
        while (count < candidates.size() && stage.boxes[candidates[count].box].body == body)
            ++count;
        aim_cone(to_sun, stage.bodies[body].from_scene, cone);
        move_rays(stage, body, rays);
        // First the umbra, which is quick to find and spares its samples the rest.
        for (const Candidate& candidate : candidates.first(count)) {
            const StageBox& box = stage.boxes[candidate.box];
            for (int i = candidate.begin; i < candidate.end; i += lanes) {
                if (AllFalse(floats, Load(floats, &rays.far[i]) > near)) continue;
                const Mask dark =
                    straddles(box, load(rays.local.origin, i), cone.of_least, cone.of_most, near);
                store_where(dark, Set(floats, blocked), floats, rays.far[i]);
            }
        }
        for (const Candidate& candidate : candidates.first(count)) {
            hide_beams(stage.boxes[candidate.box], candidate, cone, rays, hidden);
        }
        candidates = candidates.subspan(count);
    }
    std::array<float, soft_beams + 1> left = {1};
    for (int i = 0; i < soft_beams; ++i) left[i + 1] = left[i] - 1.0F / soft_beams;
    for (int i = 0; i < rays.count; ++i) {
        sunlight[i] = left[std::popcount(rays.far[i] == blocked ? wanted : wanted & hidden[i])];
    }
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {

void cast_penumbra(const Stage& stage, std::span<const Beam> beams, std::uint64_t wanted,
                   std::span<const Candidate> candidates, Rays& rays, Lanes<float>& sunlight) {
    VOXRENDER_DISPATCH(stage.isa, penumbra_kernel)
    (stage, beams, wanted, candidates, rays, sunlight);
}

}  // namespace voxrender
#endif
