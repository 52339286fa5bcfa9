#include "trace/shadows.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/shadows.cpp"
#include <hwy/foreach_target.h>

#include "trace/slab-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

HWY_INLINE Mask is_over(const Floats3& low, Floats right, Floats bottom, const SunwardFace& face) {
    return And(And(And(low.x <= Set(floats, face.high[0]), low.y <= Set(floats, face.high[1])),
                   And(right >= Set(floats, face.low[0]), bottom >= Set(floats, face.low[1]))),
               low.z <= Set(floats, face.high[2]));
}

}  // namespace

void scan_kernel(std::span<const BoxGroup> groups, std::span<const SunwardFace> faces,
                 std::vector<Candidate>& candidates) {
    SunwardFace all = faces[0];
    for (const SunwardFace& face : faces) {
        all.low = face.low < all.low ? face.low : all.low;
        all.high = face.high > all.high ? face.high : all.high;
    }
    for (const BoxGroup& group : groups) {
        alignas(64) std::array<std::int32_t, ray_group> begins, ends;
        unsigned found = 0;
        for (int i = 0; i < ray_group; i += lanes) {
            const Floats3 low = load(group.low, i);
            const Floats right = Load(floats, &group.high[0][i]);
            const Floats bottom = Load(floats, &group.high[1][i]);
            if (AllFalse(floats, is_over(low, right, bottom, all))) continue;
            const Ints body = Load(ints, &group.body[i]);
            Ints begin = Set(ints, batch_size);
            Ints end = Zero(ints);
            for (const SunwardFace& face : faces) {
                const Mask below =
                    And(RebindMask(floats, body == Set(ints, face.body)),
                        Load(floats, &group.height[face.side][i]) <= Set(floats, face.height));
                const auto shades =
                    RebindMask(ints, AndNot(below, is_over(low, right, bottom, face)));
                begin = IfThenElse(shades, Min(begin, Set(ints, face.begin)), begin);
                end = IfThenElse(shades, Max(end, Set(ints, face.end)), end);
            }
            Store(begin, ints, &begins[i]);
            Store(end, ints, &ends[i]);
            found |= lane_bits(RebindMask(floats, end > Zero(ints))) << i;
        }
        for (; found != 0; found &= found - 1) {
            const int i = std::countr_zero(found);
            candidates.push_back({group.box[i], begins[i], ends[i]});
        }
    }
}

void aim_shadow_kernel(const Rays& eye, Rays& rays) {
    const int own_direction = eye.parallel ? 0 : -1;
    for (int i = 0, count = eye.count; i < count; i += lanes) {
        const Floats far = Load(floats, &eye.far[i]);
        const Mask hit = far < Set(floats, unlimited);
        const Floats depth = IfThenElseZero(hit, far - Set(floats, step_back));
        const Floats3 origin = load(eye.origin, i);
        const Floats3 direction = load(eye.direction, i & own_direction);
        Store(origin.x + direction.x * depth, floats, &rays.origin[0][i]);
        Store(origin.y + direction.y * depth, floats, &rays.origin[1][i]);
        Store(origin.z + direction.z * depth, floats, &rays.origin[2][i]);
        Store(IfThenElse(hit, Set(floats, unlimited), Set(floats, blocked)), floats, &rays.far[i]);
    }
}

void cast_kernel(const Rays& rays, float share, Lanes<float>& sunlight) {
    for (int i = 0, count = rays.count; i < count; i += lanes) {
        const Mask dark = Load(floats, &rays.far[i]) == Set(floats, blocked);
        Store(Load(floats, &sunlight[i]) - IfThenElseZero(dark, Set(floats, share)), floats,
              &sunlight[i]);
    }
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {

std::vector<BoxGroup> group_boxes(const Stage& stage, std::span<const Footprint> boxes) {
    std::vector<BoxGroup> groups((boxes.size() + ray_group - 1) / ray_group);
    if (!groups.empty()) groups.back().low[2].fill(unlimited);
    for (std::size_t number = 0; number < boxes.size(); ++number) {
        BoxGroup& group = groups[number / ray_group];
        const std::size_t i = number % ray_group;
        const auto& [low, high, box] = boxes[number];
        for (int axis = 0; axis < 3; ++axis) group.low[axis][i] = low[axis];
        for (int axis = 0; axis < 2; ++axis) group.high[axis][i] = high[axis];
        for (int side = 0; side < 6; ++side)
            group.height[side][i] = height_of(stage.boxes[box], side);
        group.body[i] = stage.boxes[box].body;
        group.box[i] = box;
    }
    return groups;
}

void scan_blockers(Isa isa, std::span<const BoxGroup> groups, std::span<const SunwardFace> faces,
                   std::vector<Candidate>& candidates) {
    if (!faces.empty()) VOXRENDER_DISPATCH(isa, scan_kernel)(groups, faces, candidates);
}

void aim_shadows(Isa isa, const Rays& eye, const View& light, Rays& rays) {
    constexpr float shadow_near = 1.0F / 64;
    rays.count = eye.count;
    rays.near = shadow_near;
    rays.set_parallel(-light.forward);
    begin_rays(rays);
    VOXRENDER_DISPATCH(isa, aim_shadow_kernel)(eye, rays);
}

void cast_shadows(Isa isa, const Rays& rays, float share, Lanes<float>& sunlight) {
    VOXRENDER_DISPATCH(isa, cast_kernel)(rays, share, sunlight);
}

}  // namespace voxrender
#endif
