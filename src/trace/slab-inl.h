// The slab test, once for each instruction set. Kernels use only the four operations and square
// roots: Highway's MulAdd and its approximations round differently from one target to the next.
#if defined(VOXRENDER_SLAB_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXRENDER_SLAB_INL
#undef VOXRENDER_SLAB_INL
#else
#define VOXRENDER_SLAB_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "trace/rays.h"
#include "trace/surface.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, ray_group>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;
inline constexpr FloatTag floats;
inline constexpr IntTag ints;
inline constexpr int lanes = hn::MaxLanes(floats);

// Smaller components of a direction are rounding errors of zero.
inline constexpr float least_slope = 1e-9F;
inline constexpr float flat_slope = 1e-20F;

struct Floats3 {
    Floats x, y, z;
};

HWY_INLINE Floats3 splat(glm::vec3 v) {
    return {Set(floats, v.x), Set(floats, v.y), Set(floats, v.z)};
}

template <class Arrays>
HWY_INLINE Floats3 load(const Arrays& from, int i) {
    return {Load(floats, &from[0][i]), Load(floats, &from[1][i]), Load(floats, &from[2][i])};
}

template <class Tag, class T>
HWY_INLINE void store_where(Mask mask, hn::Vec<Tag> value, Tag tag, T& to) {
    Store(IfThenElse(RebindMask(tag, mask), value, Load(tag, &to)), tag, &to);
}

// One component of the vectors, turned by the transform.
HWY_INLINE Floats turned(const glm::mat4& transform, int axis, const Floats3& v) {
    return v.x * Set(floats, transform[0][axis]) + v.y * Set(floats, transform[1][axis]) +
           v.z * Set(floats, transform[2][axis]);
}

HWY_INLINE Floats never_zero(Floats slope) {
    return IfThenElse(Abs(slope) < Set(floats, least_slope), Set(floats, flat_slope), slope);
}

struct Slabs {
    Floats3 enters;
    Floats enter, leave;
};

// A ray is in the box where enter <= leave: the equal case stops leaks between voxels that share
// only an edge.
HWY_INLINE Slabs overlap(const Floats3& enters, const Floats3& leaves) {
    return {enters, Max(Max(enters.x, enters.y), enters.z), Min(Min(leaves.x, leaves.y), leaves.z)};
}

HWY_INLINE Slabs cross_slabs(const Floats3& to_low, const Floats3& to_high,
                             const Floats3& inverse) {
    const Floats3 a = {to_low.x * inverse.x, to_low.y * inverse.y, to_low.z * inverse.z};
    const Floats3 b = {to_high.x * inverse.x, to_high.y * inverse.y, to_high.z * inverse.z};
    return overlap({Min(a.x, b.x), Min(a.y, b.y), Min(a.z, b.z)},
                   {Max(a.x, b.x), Max(a.y, b.y), Max(a.z, b.z)});
}

HWY_INLINE Slabs cross_slabs(const Floats3& low, const Floats3& high, const Floats3& origin,
                             const Floats3& inverse) {
    return cross_slabs({low.x - origin.x, low.y - origin.y, low.z - origin.z},
                       {high.x - origin.x, high.y - origin.y, high.z - origin.z}, inverse);
}

HWY_INLINE Mask touches(const Slabs& slabs, Floats near, Floats far) {
    return And(slabs.enter <= slabs.leave, And(slabs.leave > near, slabs.enter < far));
}

// Which of the lanes in `inside` are on a cell that holds a voxel. Cells count from the box's
// corner.
HWY_INLINE Mask is_filled(const CellGrid& grid, const Floats3& cell, Mask inside) {
    const Floats3 strides = splat(grid.strides);
    const Floats place =
        Set(floats, grid.first) + cell.x * strides.x + cell.y * strides.y + cell.z * strides.z;
    const Ints index = ConvertTo(ints, IfThenElseZero(inside, place));
    // A gather reads two texels, and must not read past the last.
    const Ints pair = Min(index, Set(ints, grid.count - 2));
    const Ints texel =
        GatherOffset(ints, reinterpret_cast<const std::int32_t*>(grid.texels), pair + pair) &
        IfThenElse(pair == index, Set(ints, 0xFFFF), Set(ints, ~0xFFFF));
    return AndNot(RebindMask(floats, texel == Zero(ints)), inside);
}

// A bit for each lane, the first lowest.
HWY_INLINE unsigned lane_bits(Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    StoreMaskBits(floats, mask, bytes.data());
    if constexpr (lanes <= 8) return bytes[0];
    static_assert(std::endian::native == std::endian::little);
    return std::bit_cast<std::array<std::uint16_t, 4>>(bytes)[0];
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
