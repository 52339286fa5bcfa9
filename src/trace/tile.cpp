#include "trace/tile.h"

#include <algorithm>
#include <bit>

#include "trace/surface.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/tile.cpp"
#include <hwy/foreach_target.h>

#include "trace/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {
namespace {

// On the floor, a hit's cell is x and y in 16 bits each.
constexpr std::int32_t floor_hit = -2;
constexpr float floor_reach = 32000;

// The rest of a face whose box is painted, or has holes.
HWY_NOINLINE void finish_rare_face(const Stage& stage, const Tile& tile, const StageBox& box,
                                   Face& face) {
    face.material = material_at(stage, box, face.side, face.cell);
    if (box.has_holes && glm::dot(face.normal, tile.rays.direction_of(face.begin)) > 0) {
        face.normal = -face.normal;
        face.from_within = true;
    }
    // A flat box has no cells; its upper side is that of the cell below it.
    const int axis = face.side / 2;
    if (box.low[axis] == box.high[axis]) face.cell[axis] -= face.side % 2;
}

// Fills in a face from its first sample. It is built in place: a copy would wait for its stores.
HWY_INLINE void describe_face(const Stage& stage, const Tile& tile, Face& face) {
    const std::int32_t box_side = tile.hits.box_side[face.begin];
    const std::int32_t cell = tile.hits.cell[face.begin];
    face.from_within = false;
    if (box_side == floor_hit) {
        face.body = face.part = face.material = 0;
        face.side = 5;
        face.cell = {std::int16_t(cell), cell >> 16, -1};
        face.normal = {0, 0, 1};
        return;
    }
    const StageBox& box = stage.boxes[box_side >> 3];
    constexpr int mask = (1 << cell_bits) - 1;
    const glm::ivec3 within(cell & mask, cell >> cell_bits & mask, cell >> 2 * cell_bits);
    face.body = box.body;
    face.part = box.part;
    face.side = box_side & 7;
    for (int axis = 0; axis < 3; ++axis) face.cell[axis] = int(box.low[axis]) + within[axis];
    face.normal = stage.bodies[box.body].normals[face.side];
    if (box.box->fill != Fill::solid) return finish_rare_face(stage, tile, box, face);
    const CellGrid grid = cell_grid(stage, box);
    face.material =
        stage.scene.parts[box.part].part->first_material + grid.texels[grid.index(within)];
}

constexpr int slot_bits = 11;
constexpr int blank_slot = 1 << slot_bits;
constexpr int widest_row = max_planes * tile_side;

// What tells one face from another, for each sample, after a margin of samples that hit nothing.
struct Keys {
    alignas(64) std::array<std::int32_t, widest_row + batch_size> box_side, cell;
    Lanes<std::int32_t> slot;  // A hash of the two.
};

HWY_INLINE void read_keys(const Tile& tile, Keys& keys) {
    constexpr hn::RebindToUnsigned<IntTag> naturals;
    std::fill_n(keys.box_side.begin(), widest_row, no_hit);
    std::fill_n(keys.cell.begin(), widest_row, 0);
    for (int i = 0, count = tile.rays.count; i < count; i += lanes) {
        const Ints box_side = Load(ints, &tile.hits.box_side[i]);
        const auto missed = box_side == Set(ints, no_hit);
        const Ints cell = IfThenZeroElse(missed, Load(ints, &tile.hits.cell[i]));
        const auto hash = BitCast(naturals, box_side) * Set(naturals, 0x8DA6B343U) +
                          BitCast(naturals, cell) * Set(naturals, 0x9E3779B1U);
        const Ints slot = BitCast(ints, hn::ShiftRight<32 - slot_bits>(hash));
        Store(box_side, ints, &keys.box_side[widest_row + i]);
        Store(cell, ints, &keys.cell[widest_row + i]);
        Store(IfThenElse(missed, Set(ints, blank_slot), slot), ints, &keys.slot[i]);
    }
}

// Of 64 samples, those that show another face than their earlier neighbours do. They are about one
// in ten, and the first of every face is among them.
HWY_INLINE std::uint64_t find_changes(const Keys& keys, int first, int count) {
    std::uint64_t bits = 0;
    for (int sample = 0; sample < count; sample += lanes) {
        const int i = widest_row + first + sample;
        const Ints box_side = Load(ints, &keys.box_side[i]);
        const Ints cell = Load(ints, &keys.cell[i]);
        const auto same_as = [&](int other) HWY_ATTR {
            return And(box_side == LoadU(ints, &keys.box_side[other]),
                       cell == LoadU(ints, &keys.cell[other]));
        };
        const auto changes = Not(Or(Or(same_as(i - 1), same_as(i - tile_side)),
                                    Or(same_as(i - widest_row), box_side == Set(ints, no_hit))));
        bits |= std::uint64_t{lane_bits(RebindMask(floats, changes))} << sample;
    }
    return bits;
}

// A hash table of faces. One that loses its slot to another is listed again, which does no harm.
struct Numbering {
    alignas(64) std::array<std::uint16_t, blank_slot + 32> in_slot;
    std::array<std::uint64_t, batch_size + 2> keys;
    std::array<std::uint16_t, batch_size + 2> begin, end;
    int count = 0;
    bool slot_lost = false;

    void clear() {
        in_slot.fill(0);
        keys[0] = std::uint32_t(no_hit);
        count = 1;
        slot_lost = false;
    }
    // It has no branches, since they would be mispredicted.
    HWY_INLINE int number(const Keys& from, int sample) {
        const std::uint64_t key = std::uint32_t(from.box_side[widest_row + sample]) |
                                  std::uint64_t(from.cell[widest_row + sample]) << 32;
        const int held = in_slot[from.slot[sample]];
        const int is_new = keys[held] != key ? 1 : 0;
        const int face = held + ((count - held) & -is_new);
        slot_lost |= (held & -is_new) != 0;
        in_slot[from.slot[sample]] = face;
        keys[count] = key;
        begin[count] = sample;
        count += is_new;
        return face;
    }
};

}  // namespace

void aim_tile_kernel(const View& view, glm::ivec2 corner, std::span<const glm::vec2> places,
                     Rays& rays) {
    constexpr hn::CappedTag<float, tile_side> line;
    constexpr hn::RebindToSigned<decltype(line)> columns;
    // Rays start on the plane through the target, wherever the model ends: that keeps their
    // numbers small, and independent of the model.
    const float voxels_per_pixel = 1 / view.camera.scale;
    const glm::vec2 target(view.target_pixel);
    const int row_size = places.size() * tile_side;
    const glm::vec3 start(view.camera.target);
    const glm::vec3 right(view.right / view.camera.stretch.x);
    const glm::vec3 down(view.down / view.camera.stretch.y * double{voxels_per_pixel});
    for (int i = 0; i < row_size; i += hn::MaxLanes(line)) {
        const glm::vec2 place = places[i / tile_side] - target;
        const auto x = ConvertTo(line, Iota(columns, 0) + Set(columns, corner.x + i % tile_side));
        const auto across = (x + Set(line, place.x)) * Set(line, voxels_per_pixel);
        for (int row = 0; row < tile_side; ++row) {
            const auto below = Set(line, float(corner.y + row) + place.y);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                Store(Set(line, start[axis]) + across * Set(line, right[axis]) +
                          below * Set(line, down[axis]),
                      line, &rays.origin[axis][row * row_size + i]);
            }
        }
    }
    const int count = rays.count;
    for (int i = 0; i < count; i += lanes) Store(Set(floats, unlimited), floats, &rays.far[i]);
    if (view.camera.distance == 0) return;
    rays.parallel = false;
    const Floats spread = Set(floats, 1 / view.camera.distance);
    for (int axis = 0; axis < 3; ++axis) {
        const Floats forward = Set(floats, view.forward[axis]);
        for (int i = 0; i < count; i += lanes) {
            const Floats aside = Load(floats, &rays.origin[axis][i]) - Set(floats, start[axis]);
            Store(forward + aside * spread, floats, &rays.direction[axis][i]);
        }
    }
}

void floor_kernel(Rays& rays, Hits& hits) {
    for (int i = 0; i < rays.count; i += lanes) {
        const Floats3 origin = load(rays.origin, i);
        const Floats3 direction = load(rays.direction, rays.parallel ? 0 : i);
        const Floats depth = Neg(origin.z) / direction.z;
        const Floats x = origin.x + direction.x * depth;
        const Floats y = origin.y + direction.y * depth;
        const Mask open = RebindMask(floats, Load(ints, &hits.box_side[i]) == Set(ints, no_hit));
        const Mask lands = And(And(open, direction.z <= Set(floats, -1e-4F)),
                               Max(Abs(x), Abs(y)) <= Set(floats, floor_reach));
        const Ints cell = (ConvertTo(ints, Floor(x)) & Set(ints, 0xFFFF)) |
                          hn::ShiftLeft<16>(ConvertTo(ints, Floor(y)));
        Store(IfThenElse(RebindMask(ints, lands), Set(ints, floor_hit), Set(ints, no_hit)), ints,
              &hits.box_side[i]);
        store_where(lands, depth, floats, rays.far[i]);
        store_where(lands, cell, ints, hits.cell[i]);
        store_where(lands, x - Floor(x), floats, hits.u[i]);
        store_where(lands, y - Floor(y), floats, hits.v[i]);
    }
}

void faces_kernel(const Stage& stage, Tile& tile) {
    const int count = tile.rays.count;
    Keys keys;
    read_keys(tile, keys);
    std::array<std::uint64_t, batch_size / 64> changes{};
    int changed = 0;
    for (int first = 0; first < count; first += 64) {
        changes[first / 64] = find_changes(keys, first, std::min(count - first, 64));
        changed += std::popcount(changes[first / 64]);
    }
    Numbering faces;
    const bool few = changed <= count / 2;
    if (few) {
        faces.clear();
        for (int first = 0; first < count; first += 64) {
            for (std::uint64_t bits = changes[first / 64]; bits != 0; bits &= bits - 1)
                faces.number(keys, first + std::countr_zero(bits));
        }
    }
    const auto show = [&](int sample, int face) {
        tile.face[sample] = face;
        faces.end[face] = sample + 1;
    };
    if (few && !faces.slot_lost) {
#pragma GCC unroll 8
        for (int i = 0; i < count; ++i) show(i, faces.in_slot[keys.slot[i]]);
    } else {
        faces.clear();
        for (int i = 0; i < count; ++i) show(i, faces.number(keys, i));
    }
    tile.faces.resize(faces.count);
    for (int number = 1; number < faces.count; ++number) {
        Face& face = tile.faces[number];
        face.begin = faces.begin[number];
        face.end = faces.end[number];
        describe_face(stage, tile, face);
    }
}

HWY_FLATTEN void blend_kernel(const Tile& tile, const Quad* terms, Lanes<float>& values) {
    const auto blend = [&](int i, const Floats4& term) HWY_ATTR {
        const Floats u = Load(floats, &tile.hits.u[i]);
        Store(term.x + term.y * u + (term.z + term.w * u) * Load(floats, &tile.hits.v[i]), floats,
              &values[i]);
    };
    with_face_quads(tile, blend, terms);
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {

std::vector<glm::vec2> sample_places(int aa) {
    // Off the exact fractions, where a ray on a voxel's edge could report a buried face.
    const glm::vec2 nudge(0.0031F, 0.0067F);
    std::vector<glm::vec2> places;
    for (int row = 0; row < aa; ++row) {
        for (int column = 0; column < aa; ++column) {
            const glm::vec2 step(column * aa + row, row * aa + aa - 1 - column);
            places.push_back((step + 0.5F) / float(aa * aa) + nudge);
        }
    }
    return places;
}

void aim_tile(const Stage& stage, const View& view, glm::ivec2 corner,
              std::span<const glm::vec2> places, Tile& tile) {
    tile.corner = corner;
    tile.planes = places.size();
    tile.rays.count = tile.planes * tile_pixels;
    tile.rays.near = view.near_depth;
    tile.rays.set_parallel(view.forward);
    VOXRENDER_DISPATCH(stage.isa, aim_tile_kernel)(view, corner, places, tile.rays);
}

void list_candidates(const Stage& stage, std::span<const Footprint> boxes, Seen seen, Tile& tile) {
    std::vector<Candidate>& candidates = tile.candidates;
    candidates.clear();
    const int row_size = tile.planes * tile_side;
    for (const Footprint& box : boxes) {
        if (seen != Seen::all && !is_seen(stage.boxes[box.box], seen)) continue;
        Quad rows = Quad{box.low.y, box.high.y} - tile.corner.y;
        rows = rows > 0 ? rows : 0;
        rows = rows < tile_side - 1 ? rows : tile_side - 1;
        candidates.push_back(
            {box.box, int(rows[0]) * row_size, (int(rows[1]) + 1) * row_size, box.low.z});
    }
}

void trace_tile(const Stage& stage, std::span<const Footprint> boxes, Seen seen, Tile& tile) {
    list_candidates(stage, boxes, seen, tile);
    begin_rays(tile.rays, tile.hits);
    find_hits(stage, tile.candidates, tile.rays, tile.hits);
}

void trace_floor(const Stage& stage, Tile& tile) {
    VOXRENDER_DISPATCH(stage.isa, floor_kernel)(tile.rays, tile.hits);
}

bool find_faces(const Stage& stage, Tile& tile) {
    VOXRENDER_DISPATCH(stage.isa, faces_kernel)(stage, tile);
    return tile.faces.size() > 1;
}

void blend_on_faces(const Stage& stage, const Tile& tile, const Quad* terms, Lanes<float>& values) {
    VOXRENDER_DISPATCH(stage.isa, blend_kernel)(tile, terms, values);
}

}  // namespace voxrender
#endif
