// Looks up a Quad for each lane. Whole loads and a transposition are several times quicker than
// four gathers.
#if defined(VOXRENDER_QUAD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXRENDER_QUAD_INL
#undef VOXRENDER_QUAD_INL
#else
#define VOXRENDER_QUAD_INL
#endif

#include "trace/quad.h"
#include "trace/slab-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {

struct Floats4 {
    Floats x, y, z, w;
};

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Floats4 look_up(const Quad* table, const std::uint16_t* indices) {
    const Quad quad = table[*indices];
    return {Set(floats, quad[0]), Set(floats, quad[1]), Set(floats, quad[2]), Set(floats, quad[3])};
}
#else
// The quads of every fourth index, side by side.
template <class Tag>
HWY_INLINE hn::Vec<Tag> join_quads(Tag tag, const Quad* table, const std::uint16_t* indices) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return Load(tag, reinterpret_cast<const float*>(table + *indices));
    } else {
        constexpr hn::Half<Tag> half;
        return Combine(tag, join_quads(half, table, indices + hn::MaxLanes(half)),
                       join_quads(half, table, indices));
    }
}

HWY_INLINE Floats4 look_up(const Quad* table, const std::uint16_t* indices) {
    const Floats a = join_quads(floats, table, indices);
    const Floats b = join_quads(floats, table, indices + 1);
    const Floats c = join_quads(floats, table, indices + 2);
    const Floats d = join_quads(floats, table, indices + 3);
    const Floats ac_xy = InterleaveLower(floats, a, c);
    const Floats bd_xy = InterleaveLower(floats, b, d);
    const Floats ac_zw = InterleaveUpper(floats, a, c);
    const Floats bd_zw = InterleaveUpper(floats, b, d);
    return {InterleaveLower(floats, ac_xy, bd_xy), InterleaveUpper(floats, ac_xy, bd_xy),
            InterleaveLower(floats, ac_zw, bd_zw), InterleaveUpper(floats, ac_zw, bd_zw)};
}
#endif

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
