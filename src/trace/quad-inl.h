// From Quads to lanes. Whole loads and a transposition are several times quicker than gathers.
#if defined(VOXRENDER_QUAD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXRENDER_QUAD_INL
#undef VOXRENDER_QUAD_INL
#else
#define VOXRENDER_QUAD_INL
#endif

#include "trace/quad.h"
#include "trace/slab-inl.h"
#include "trace/tile.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {

struct Floats4 {
    Floats x, y, z, w;
};

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Floats3 splat_difference(const Quad& to, const Quad& from) {
    return splat({to[0] - from[0], to[1] - from[1], to[2] - from[2]});
}

HWY_INLINE Floats4 look_up(const Quad* table, const std::uint16_t* indices) {
    const Quad quad = table[*indices];
    return {Set(floats, quad[0]), Set(floats, quad[1]), Set(floats, quad[2]), Set(floats, quad[3])};
}
#else
// The first three places of `to - from`, each in every lane.
HWY_INLINE Floats3 splat_difference(const Quad& to, const Quad& from) {
    const Floats difference = LoadDup128(floats, reinterpret_cast<const float*>(&to)) -
                              LoadDup128(floats, reinterpret_cast<const float*>(&from));
    return {hn::Broadcast<0>(difference), hn::Broadcast<1>(difference),
            hn::Broadcast<2>(difference)};
}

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

// Calls visit(i, quads...) for each vector of a tile's samples, with their faces' quads from each
// table. A table has room for a batch of faces.
template <class Visit, class... Tables>
HWY_INLINE void with_face_quads(const Tile& tile, Visit visit, Tables... tables) {
    const int count = tile.rays.count;
    if (tile.faces.size() > lanes) {
        for (int i = 0; i < count; i += lanes) visit(i, look_up(tables, &tile.face[i])...);
        return;
    }
    // So few faces fit in registers.
    const auto from_registers = [&](const auto&... columns) HWY_ATTR {
        constexpr hn::Rebind<std::uint16_t, IntTag> halves;
        for (int i = 0; i < count; i += lanes) {
            const auto face = IndicesFromVec(floats, PromoteTo(ints, Load(halves, &tile.face[i])));
            visit(i,
                  Floats4{TableLookupLanes(columns.x, face), TableLookupLanes(columns.y, face),
                          TableLookupLanes(columns.z, face), TableLookupLanes(columns.w, face)}...);
        }
    };
    static constexpr std::array<std::uint16_t, ray_group> in_order = {0, 1, 2,  3,  4,  5,  6,  7,
                                                                      8, 9, 10, 11, 12, 13, 14, 15};
    from_registers(look_up(tables, in_order.data())...);
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
