// Which voxel of a porous box a ray meets first: part of the kernels in rays.cpp.
#if defined(VOXRENDER_POROUS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXRENDER_POROUS_INL
#undef VOXRENDER_POROUS_INL
#else
#define VOXRENDER_POROUS_INL
#endif

#include "trace/slab-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {

// Where rays come into a cell.
struct Entry {
    Floats distance;
    Mask on_x, on_y;  // Which axis they cross there: the first that is set, or else z.
    Floats3 cell;     // From the box's low corner.
    Mask met;

    [[nodiscard]] HWY_INLINE Floats pick(Floats x, Floats y, Floats z) const {
        return IfThenElse(on_x, x, IfThenElse(on_y, y, z));
    }
};

// Some rays, and a box in whose space they are.
struct Meeting {
    Floats3 low, high, origin, direction, inverse;
};

// Moves on through a porous box, to the first voxel that each ray enters after `near`, and not past
// `far`. Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing", 1987; but each
// distance is worked out afresh, as the slab test does, so that the two agree on every plane.
HWY_INLINE void walk(const CellGrid& grid, const Meeting& m, Floats near, Floats far, Floats leave,
                     Entry& at) {
    const Floats one = Set(floats, 1);
    const auto ahead = [&](Floats slope)
                           HWY_ATTR { return IfThenElseZero(slope > Zero(floats), one); };
    const Floats3 plane = {m.low.x + ahead(m.direction.x), m.low.y + ahead(m.direction.y),
                           m.low.z + ahead(m.direction.z)};
    const Floats3 step = {CopySign(one, m.direction.x), CopySign(one, m.direction.y),
                          CopySign(one, m.direction.z)};
    // Rays that have stopped go on stepping, so that no step waits for the cell before to be read.
    Entry now = at;
    Mask going = at.met;
    at.met = FirstN(floats, 0);
    while (!AllFalse(floats, going)) {
        const Mask stops = And(is_filled(grid, now.cell, now.met), And(going, now.distance > near));
        at = {IfThenElse(stops, now.distance, at.distance),
              Or(And(stops, now.on_x), AndNot(stops, at.on_x)),
              Or(And(stops, now.on_y), AndNot(stops, at.on_y)),
              {IfThenElse(stops, now.cell.x, at.cell.x), IfThenElse(stops, now.cell.y, at.cell.y),
               IfThenElse(stops, now.cell.z, at.cell.z)},
              Or(at.met, stops)};
        const Floats3 next = {(plane.x + now.cell.x - m.origin.x) * m.inverse.x,
                              (plane.y + now.cell.y - m.origin.y) * m.inverse.y,
                              (plane.z + now.cell.z - m.origin.z) * m.inverse.z};
        now.distance = Min(Min(next.x, next.y), next.z);
        now.met = And(now.met, And(now.distance < leave, now.distance <= far));
        now.on_x = next.x == now.distance;
        now.on_y = AndNot(now.on_x, next.y == now.distance);
        now.cell = {IfThenElse(now.on_x, now.cell.x + step.x, now.cell.x),
                    IfThenElse(now.on_y, now.cell.y + step.y, now.cell.y),
                    IfThenElse(Or(now.on_x, now.on_y), now.cell.z, now.cell.z + step.z)};
        going = AndNot(stops, And(going, now.met));
    }
}

// The voxels of a box that are in the way of some rays, by their low corners in its body.
struct Voxels {
    alignas(64) std::array<std::array<float, max_voxel_list + ray_group>, 3> low;
    alignas(64) std::array<float, max_voxel_list + ray_group> below;  // Along `down`.
    int count = 0;
};

// Which voxels some parallel rays pass, seen along them and measured on one axis.
struct Across {
    glm::vec3 axis;
    float reach;  // From a voxel's centre.
    glm::vec3 zero;

    [[nodiscard]] HWY_INLINE Floats of(const Floats3& point) const {
        return (point.x - Set(floats, zero.x)) * Set(floats, axis.x) +
               (point.y - Set(floats, zero.y)) * Set(floats, axis.y) +
               (point.z - Set(floats, zero.z)) * Set(floats, axis.z);
    }
    // The least and the most that a voxel's low corner can measure, if it is in the rays' way.
    [[nodiscard]] HWY_INLINE std::array<Floats, 2> span(const Rays& rays, int begin,
                                                        int end) const {
        Floats least = of(load(rays.local.origin, begin));
        Floats most = least;
        for (int i = begin + lanes; i < end; i += lanes) {
            least = Min(least, of(load(rays.local.origin, i)));
            most = Max(most, of(load(rays.local.origin, i)));
        }
        const float centre = (axis.x + axis.y + axis.z) / 2;
        return {MinOfLanes(floats, least) - Set(floats, centre + reach),
                MaxOfLanes(floats, most) - Set(floats, centre - reach)};
    }
};

HWY_INLINE Mask is_between(Floats value, const std::array<Floats, 2>& span) {
    return And(value >= span[0], value <= span[1]);
}

HWY_INLINE void select_voxels(const Stage& stage, const Candidate& candidate, const Rays& rays,
                              const Across& right, const Across& down, Voxels& voxels) {
    const StageBox& box = stage.boxes[candidate.box];
    const Part& part = *stage.scene.parts[box.part].part;
    const glm::mat3 axes(part.lattice.axes);
    const glm::vec3 first =
        box.low + glm::max(-axes * glm::vec3(1), 0.0F) * (box.high - box.low - 1.0F);
    const auto unpack = [](Ints cell) HWY_ATTR {
        return Floats3{ConvertTo(floats, cell & Set(ints, 15)),
                       ConvertTo(floats, hn::ShiftRight<4>(cell) & Set(ints, 15)),
                       ConvertTo(floats, hn::ShiftRight<8>(cell))};
    };
    // In the shape's own axes, from its first cell.
    const auto for_list = [&](const Across& across) HWY_ATTR {
        const auto [least, most] = across.span(rays, candidate.begin & -lanes, candidate.end);
        const Floats start = across.of(splat(first));
        return std::array{least - start, most - start};
    };
    const std::array columns = for_list(right);
    const std::array rows = for_list(down);
    const Across list_right{right.axis * axes, 0, glm::vec3(0)};
    const Across list_down{down.axis * axes, 0, glm::vec3(0)};
    const std::span list = part.shape->voxel_lists[box.box->voxel_list - 1];
    std::array<std::int32_t, max_voxel_list + ray_group> cells;
    int count = 0;
    for (std::size_t i = 0; i < list.size(); i += lanes) {
        const Ints cell = PromoteTo(ints, LoadU(hn::Rebind<std::uint16_t, IntTag>(), &list[i]));
        const Floats3 at = unpack(cell);
        const auto chosen = RebindMask(
            ints, And(is_between(list_right.of(at), columns), is_between(list_down.of(at), rows)));
        StoreU(Compress(cell, chosen), ints, &cells[count]);
        count += CountTrue(ints, chosen);
    }
    StoreU(Zero(ints), ints, &cells[count]);
    const glm::mat4 to_body(axes);
    for (int i = 0; i < count; i += lanes) {
        const Floats3 at = unpack(LoadU(ints, &cells[i]));
        for (int axis = 0; axis < 3; ++axis) {
            Store(turned(to_body, axis, at) + Set(floats, first[axis]), floats,
                  &voxels.low[axis][i]);
        }
        const Floats below = down.of(load(voxels.low, i));
        Store(IfThenElse(FirstN(floats, count - i), below, Set(floats, unlimited)), floats,
              &voxels.below[i]);
    }
    voxels.count = count;
}

// What the walk finds, for rays that run side by side through a box with few voxels: it is quicker
// to test the voxels in their way. Returns false if it is not sure of every ray.
HWY_INLINE bool enter_voxel(const Voxels& voxels, const std::array<Floats, 2>& rows,
                            const Meeting& m, Floats near, Floats doubt, Entry& at) {
    const Floats one = Set(floats, 1);
    const auto cross = [&](const Floats3& low) HWY_ATTR {
        return cross_slabs(low, {low.x + one, low.y + one, low.z + one}, m.origin, m.inverse);
    };
    Floats nearest = Set(floats, unlimited);
    Floats3 low = m.low;
    for (int first = 0; first < voxels.count; first += 64) {
        std::uint64_t bits = 0;
        for (int i = first; i < std::min(voxels.count, first + 64); i += lanes) {
            bits |= std::uint64_t{lane_bits(is_between(Load(floats, &voxels.below[i]), rows))}
                    << (i - first);
        }
        for (; bits != 0; bits &= bits - 1) {
            const int i = first + std::countr_zero(bits);
            const Floats3 voxel = splat({voxels.low[0][i], voxels.low[1][i], voxels.low[2][i]});
            const Slabs slabs = cross(voxel);
            const Floats enter =
                IfThenElse(slabs.enter <= slabs.leave + doubt, slabs.enter, Set(floats, unlimited));
            const Mask nearer = enter < nearest;
            nearest = Min(nearest, enter);
            low = {IfThenElse(nearer, voxel.x, low.x), IfThenElse(nearer, voxel.y, low.y),
                   IfThenElse(nearer, voxel.z, low.z)};
        }
    }
    const Slabs slabs = cross(low);
    const auto [x, y, z] = slabs.enters;
    const Floats second = Max(Max(Min(x, y), Min(Max(x, y), z)), near);
    at = {nearest,
          x == nearest,
          y == nearest,
          {low.x - m.low.x, low.y - m.low.y, low.z - m.low.z},
          nearest < Set(floats, unlimited)};
    return AllFalse(floats, And(at.met, Min(nearest - second, slabs.leave - nearest) <= doubt));
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
