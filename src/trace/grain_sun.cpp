// Shadows in a grain. Every face of one side has the same cells between it and the sun.
#include <algorithm>
#include <bit>

#include "trace/grain.h"
#include "trace/shadows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/grain_sun.cpp"
#include <hwy/foreach_target.h>

#include "trace/slab-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

struct Shading {
    const Stage& stage;
    const Grain& grain;
    const Tile& tile;
    Rays& rays;
    float doubt;
};

// Rays that graze a cell of a porous box are left to the walk, which has its own rounding.
HWY_NOINLINE void walk_near(glm::ivec3 cell, int first, const Shading& shading) {
    const Bins& columns = shading.grain.porous_boxes;
    const glm::ivec2 column = columns.cell_of(glm::vec2(cell) + 0.5F);
    for (const Footprint& box : columns.list(column.x, column.y)) {
        const Candidate candidate{box.box, first, first + lanes};
        if (box.low.z <= float(cell.z) && float(cell.z) < box.high.z) {
            find_blockers(shading.stage, {&candidate, 1}, shading.rays);
        }
    }
}

// Returns whether all of the face's samples are now in shadow.
HWY_INLINE bool shade_face(glm::ivec3 cell, bool solid, int number, const Shading& shading) {
    const Face& face = shading.tile.faces[number];
    Rays& rays = shading.rays;
    const Floats3 low = splat(cell);
    const Floats3 high = splat(cell + 1);
    const Floats3 inverse = load(rays.local.inverse, 0);
    const Floats near = Set(floats, rays.near);
    const Floats doubt = Set(floats, shading.doubt);
    Mask lit = FirstN(floats, 0);
    for (int i = face.begin & -lanes, end = face.end; i < end; i += lanes) {
        const hn::Rebind<std::uint16_t, IntTag> halves;
        const auto own = PromoteTo(ints, Load(halves, &shading.tile.face[i])) == Set(ints, number);
        const Floats far = Load(floats, &rays.far[i]);
        const Slabs slabs = cross_slabs(low, high, load(rays.local.origin, i), inverse);
        const Floats passage = slabs.leave - Max(slabs.enter, near);
        const Mask stopped = solid ? touches(slabs, near, far) : passage > doubt;
        Store(IfThenElse(stopped, Set(floats, blocked), far), floats, &rays.far[i]);
        const Mask open = AndNot(stopped, And(RebindMask(floats, own), far > near));
        if (!solid && !AllFalse(floats, And(open, passage >= Neg(doubt)))) {
            walk_near(cell, i, shading);
        }
        lit = Or(lit, open);
    }
    return AllFalse(floats, lit);
}

HWY_INLINE void follow_shaft(std::span<const ShaftCell> shaft, int number, const Shading& shading) {
    const Grain& grain = shading.grain;
    const Face& face = shading.tile.faces[number];
    const glm::ivec3 from = face.cell - grain.low;
    float last = unlimited;  // Where the shaft leaves the boxes' bounds.
    for (int axis = 0; axis < 3; ++axis) {
        const float inverse = shading.rays.local.inverse[axis][0];
        const int room = inverse > 0 ? grain.size[axis] - from[axis] : from[axis] + 1;
        last = std::min(last, float(room - grain_margin + 1) * std::abs(inverse));
    }
    const std::uint32_t* opaque = grain.opaque.data();
    const int start = grain.bit_of(from);
    for (; shaft.size() >= shaft_batch && shaft[0].distance <= last;
         shaft = shaft.subspan(shaft_batch)) {
        unsigned filled = 0;
#pragma GCC unroll 16
        for (int i = shaft_batch - 1; i >= 0; --i) {
            const unsigned bit = start + shaft[i].bit;
            filled = 2 * filled + (opaque[bit / 32] >> bit % 32 & 1);
        }
        for (; filled != 0; filled &= filled - 1) {
            const glm::ivec3 cell = from + shaft[std::countr_zero(filled)].step;
            const auto& solids = grain.words[0];
            const bool solid =
                !solids.empty() && (solids[grain.word_of(cell)] >> cell.x % 32 & 1) != 0;
            if (shade_face(cell + grain.low, solid, number, shading)) return;
        }
    }
}

}  // namespace

void shafts_kernel(const Stage& stage, const Grain& grain, const Shafts& shafts, const Tile& tile,
                   Rays& rays) {
    move_rays(stage, 1, rays);
    const glm::vec3 extent = glm::max(-grain.low, grain.low + grain.size) + grain.size;
    const float doubt = walk_doubt(rays, std::max({extent.x, extent.y, extent.z}));
    for (std::size_t number = 1; number < tile.faces.size(); ++number) {
        follow_shaft(shafts[tile.faces[number].side], number, {stage, grain, tile, rays, doubt});
    }
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {
namespace {

std::vector<ShaftCell> make_shaft(const Grain& grain, glm::vec3 to_sun, int side) {
    const int axis = side / 2;
    const int outwards = side % 2 == 0 ? -1 : 1;
    if (to_sun[axis] * float(outwards) <= 0) return {};
    // A cell is in the way if the ray from the face's centre comes this near to the cell's.
    glm::vec3 reach(1 + 2 * step_back);
    reach[axis] -= 0.5F;
    glm::vec3 start(0);
    start[axis] = 0.5F * float(outwards);
    const glm::vec3 inverse = 1.0F / glm::max(glm::abs(to_sun), 1e-20F);
    const glm::vec3 sign = glm::mix(glm::vec3(1), glm::vec3(-1), glm::lessThan(to_sun, {}));
    const glm::vec3 crossing = glm::vec3(grain.size) * inverse;
    const int major = smallest_axis(inverse);
    std::vector<ShaftCell> shaft;
    for (int layer = -1; layer * inverse[major] < crossing[smallest_axis(crossing)]; ++layer) {
        const float along = (layer - start[major] * sign[major]) * inverse[major];
        const glm::ivec3 middle = glm::floor(start + to_sun * along + 0.5F);
        for (int beside = 0; beside < 25; ++beside) {
            glm::ivec3 cell = middle;
            cell[(major + 1) % 3] += beside % 5 - 2;
            cell[(major + 2) % 3] += beside / 5 - 2;
            const glm::vec3 ahead = (glm::vec3(cell) - start) * sign;
            const glm::vec3 in = (ahead - reach) * inverse;
            const glm::vec3 out = (ahead + reach) * inverse;
            const float enter = std::max({in.x, in.y, in.z, 0.0F});
            if (cell[axis] * outwards < 1 || enter > std::min({out.x, out.y, out.z})) continue;
            shaft.push_back({grain.bit_of(cell), enter, cell});
        }
    }
    std::ranges::sort(shaft, {}, &ShaftCell::distance);
    return shaft;
}

}  // namespace

Shafts make_shafts(const Stage& stage, const Grain& grain, glm::vec3 to_sun) {
    Shafts shafts;
    for (int side = 0; side < 6; ++side) {
        shafts[side] = make_shaft(grain, glm::mat3(stage.bodies[1].from_scene) * to_sun, side);
    }
    return shafts;
}

void find_grain_blockers(const Stage& stage, const Grain& grain, const Shafts& shafts,
                         const Tile& tile, Rays& rays) {
    VOXRENDER_DISPATCH(stage.isa, shafts_kernel)(stage, grain, shafts, tile, rays);
}

}  // namespace voxrender
#endif
