// The sky in a grain. The filled cells around a face are listed, and a table says how much of each
// ray of the fan each of them leaves.
#include <algorithm>
#include <atomic>
#include <bit>

#include "trace/fan.h"
#include "trace/grain.h"
#include "trace/sky.h"

#ifndef VOXRENDER_GRAIN_TABLES
#define VOXRENDER_GRAIN_TABLES
namespace voxrender {
namespace {

constexpr int reach = sky_reach;
constexpr int width = 2 * reach + 2;  // With a place for the steps from every corner of a face.
constexpr int steps_a_kind = width * width * reach;
constexpr int run_rows = 16;

// From a corner to a cell, along u, v and the height.
constexpr int step_number(int kind, glm::ivec3 step) {
    return kind * steps_a_kind + (step.z * width + step.y + reach + 1) * width + step.x + reach + 1;
}

constexpr std::array<int, 4> corner_steps = {0, 1, width, width + 1};

// Of a solid cell: ray 4 * probe + i is at ray_group * i + probe. A porous one stops all four rays
// of a probe alike, so it has room for each of a face's corners: ray_group * corner + probe.
struct alignas(64) Levels : std::array<std::int16_t, fan_size> {};

// Words that follow each other in a grain. Their bit 0 is `reach` cells before the corner.
struct alignas(64) Run {
    std::array<std::int32_t, run_rows> wanted;  // The cells that one of the face's rays meets.
    std::array<std::int32_t, run_rows> first_step;
    int y, z;  // From the corner.
};

struct SkyTables {
    std::vector<Levels> levels;  // What a cell leaves of each ray. The first hides nothing.
    // Which of them, by step_number.
    std::array<std::uint16_t, 2 * steps_a_kind + width + 1> levels_of{};
    std::array<std::array<std::vector<Run>, 2>, 6> runs;  // By side and kind.
    std::array<int, 6> step_a_bit{};
};

}  // namespace
}  // namespace voxrender
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/grain_sky.cpp"
#include <hwy/foreach_target.h>

#include "trace/slab-inl.h"

HWY_BEFORE_NAMESPACE();
namespace voxrender::HWY_NAMESPACE {

namespace {

using Steps = std::array<std::int32_t, steps_a_kind + run_rows>;

// The steps to the filled cells of a kind. `corner` counts from the grain's first cell.
HWY_INLINE std::span<const std::int32_t> list_cells(const SkyTables& tables, const Grain& grain,
                                                    glm::ivec3 corner, int side, int kind,
                                                    Steps& steps) {
    if (grain.words[kind].empty()) return {};
    // A queue of words with bits set. Each gives its lowest, and goes to the back if it has more.
    Steps words;
    std::size_t count = 0;
    const hn::RebindToUnsigned<IntTag> bits;
    const int shift = (corner.x - reach) % 32;
    const std::uint32_t* first =
        &grain.words[kind][grain.word_of({corner.x - reach, corner.y, corner.z})];
    const int to_right = grain.word_of({32, 0, 0});
    const int layer = grain.size.y;
    for (const Run& run : tables.runs[side][kind]) {
        const std::uint32_t* left = first + run.z * layer + run.y;
        for (int i = 0; i < run_rows; i += lanes) {
            const auto row =
                ShiftRightSame(LoadU(bits, left + i), shift) |
                ShiftLeftSame(hn::ShiftLeft<1>(LoadU(bits, left + to_right + i)), 31 - shift);
            const Ints filled = BitCast(ints, row) & Load(ints, &run.wanted[i]);
            const auto any = filled != Zero(ints);
            StoreU(Compress(filled, any), ints, &words[count]);
            StoreU(Compress(Load(ints, &run.first_step[i]), any), ints, &steps[count]);
            count += CountTrue(ints, any);
        }
    }
    const int step_a_bit = tables.step_a_bit[side];
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t word = words[i];
        const std::uint32_t rest = word & (word - 1);
        words[count] = rest;
        steps[count] = steps[i];
        steps[i] += std::countr_zero(word) * step_a_bit;
        count += rest != 0 ? 1 : 0;
    }
    return std::span(steps).first(count);
}

HWY_INLINE Levels least_levels(const SkyTables& tables, std::span<const std::int32_t> steps,
                               int corner_step) {
    constexpr hn::CappedTag<std::int16_t, fan_size> shorts;
    Levels least = tables.levels[0];
    for (const int step : steps) {
        const Levels& left = tables.levels[tables.levels_of[step - corner_step]];
#pragma GCC unroll 8
        for (int ray = 0; ray < fan_size; ray += hn::MaxLanes(shorts)) {
            Store(Min(Load(shorts, &least[ray]), Load(shorts, &left[ray])), shorts, &least[ray]);
        }
    }
    return least;
}

}  // namespace

// The sum of the rays' levels at each corner of a face.
std::array<int, 4> levels_kernel(const SkyTables& tables, const Grain& grain, glm::ivec3 corner,
                                 int side) {
    Steps solid_room, porous_room;
    const auto solid = list_cells(tables, grain, corner, side, 0, solid_room);
    const auto porous = list_cells(tables, grain, corner, side, 1, porous_room);
    const Levels probes = least_levels(tables, porous, 0);
    constexpr hn::Rebind<std::int16_t, IntTag> shorts;
    std::array<int, 4> sums{};
    for (int k = 0; k < 4; ++k) {
        const Levels rays = least_levels(tables, solid, corner_steps[k]);
        Ints sum = Zero(ints);
        for (int i = 0; i < fan_size; i += lanes) {
            const auto probed = Load(shorts, &probes[k * ray_group + i % ray_group]);
            sum = sum + PromoteTo(ints, Min(Load(shorts, &rays[i]), probed));
        }
        sums[k] = GetLane(SumOfLanes(ints, sum));
    }
    return sums;
}

}  // namespace voxrender::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxrender {
namespace {

void stop_ray(int step, int ray, float distance, SkyTables& tables) {
    if (tables.levels_of[step] == 0) {
        tables.levels_of[step] = tables.levels.size();
        tables.levels.push_back(tables.levels[0]);
    }
    const float share = std::max(distance, 0.0F) / sky_reach;
    std::int16_t& level = tables.levels[tables.levels_of[step]][ray];
    level = std::min<int>(level, share * share * fan_levels);
}

// In the arithmetic of the fan's own kernel.
void follow_ray(const Fan& fan, int ray, SkyTables& tables) {
    const int probe = ray / 4;
    const glm::vec3 origin(0, 0, fan_lift);
    const glm::vec3 inverse(fan.inverse[0][ray], fan.inverse[1][ray], fan.inverse[2][ray]);
    const glm::ivec3 end = glm::floor(origin + sky_reach / inverse);
    const glm::ivec3 low = glm::min(end, 0);
    const glm::ivec3 high = glm::min(glm::max(end, 0), reach - 1);
    for (glm::ivec3 cell = low; cell.z <= high.z; ++cell.z) {
        for (cell.y = low.y; cell.y <= high.y; ++cell.y) {
            for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
                const glm::vec3 a = (glm::vec3(cell) - origin) * inverse;
                const glm::vec3 b = (glm::vec3(cell + 1) - origin) * inverse;
                const glm::vec3 in = glm::min(a, b);
                const glm::vec3 out = glm::max(a, b);
                const float enter = std::max({in.x, in.y, in.z});
                const float leave = std::min({out.x, out.y, out.z});
                if (enter > leave || leave <= fan_near) continue;
                stop_ray(step_number(0, cell), ray % 4 * ray_group + probe, enter, tables);
            }
        }
    }
    const glm::vec3 along(fan.sparse[0][probe], fan.sparse[1][probe], fan.sparse[2][probe]);
    for (const float distance : probe_distances) {
        const int step = step_number(1, glm::floor(origin + along * distance));
        const int corner = ray % 4;
        stop_ray(step + corner_steps[corner], corner * ray_group + probe, distance, tables);
    }
}

void add_runs(int kind, int side, SkyTables& tables) {
    const int axis = side / 2;
    const auto step_to = [&](glm::ivec3 cell) {
        const int height = side % 2 == 0 ? -1 - cell[axis] : cell[axis];
        return glm::ivec3(cell[(axis + 1) % 3], cell[(axis + 2) % 3], height);
    };
    const auto is_wanted = [&](glm::ivec3 step) {
        return step.z >= 0 && step.z < reach &&
               std::ranges::any_of(
                   std::span(corner_steps).first(kind == 0 ? 4 : 1), [&](int corner) {
                       return tables.levels_of[step_number(kind, step) - corner] != 0;
                   });
    };
    tables.step_a_bit[side] = step_number(0, step_to({1, 0, 0})) - step_number(0, step_to({}));
    std::vector<Run>& runs = tables.runs[side][kind];
    for (int z = -reach; z <= reach; ++z) {
        int run_end = -reach;
        for (int y = -reach; y <= reach; ++y) {
            std::int32_t wanted = 0;
            for (int x = reach; x >= -reach; --x) {
                wanted = 2 * wanted + int(is_wanted(step_to({x, y, z})));
            }
            if (wanted == 0) continue;
            if (y >= run_end) runs.push_back({{}, {}, y, z});
            Run& run = runs.back();
            run_end = run.y + run_rows;
            run.wanted[y - run.y] = wanted;
            run.first_step[y - run.y] = step_number(kind, step_to({-reach, y, z}));
        }
    }
}

SkyTables make_tables() {
    Fan fan;
    aim_fan(Isa::baseline, to_quads(glm::mat4(1)), 5, fan);
    SkyTables tables;
    tables.levels.emplace_back().fill(fan_levels);
    for (int ray = 0; ray < fan_size; ++ray) follow_ray(fan, ray, tables);
    for (int side = 0; side < 6; ++side) {
        for (int kind = 0; kind < 2; ++kind) add_runs(kind, side, tables);
    }
    return tables;
}

// A known face is two numbers, each its key and the sums of two corners: whichever threads wrote
// them last, a number with the right key is right. A full bucket forgets one face.
constexpr int sum_bits = std::bit_width(unsigned(fan_size * fan_levels));

glm::vec4 unpack_openness(std::uint64_t first, std::uint64_t second) {
    const glm::ivec4 sums(first, first >> sum_bits, second, second >> sum_bits);
    return glm::vec4(sums & ((1 << sum_bits) - 1)) / float(fan_size * fan_levels);
}

struct FaceKey {
    glm::ivec3 corner;
    int side;
    std::uint64_t key;
    Grain::Bucket* bucket;
};

FaceKey face_key(const Grain& grain, const Face& face) {
    const int axis = face.side >> 1;
    const int upper = face.side & 1;
    const glm::ivec3 corner =
        face.cell - grain.low +
        glm::ivec3(axis == 0 ? upper : 0, axis == 1 ? upper : 0, axis == 2 ? upper : 0);
    const int side = face.from_within ? face.side ^ 1 : face.side;
    const std::uint64_t key =
        8 * (corner.x + grain.size.x * (corner.y + grain.size.y * corner.z)) + side;
    const std::uint64_t hash = key * 0x9E3779B97F4A7C15U >> 32;
    return {corner, side, key, &grain.known_faces[hash * grain.known_faces.size() >> 32]};
}

glm::vec4 face_openness(const Stage& stage, const Grain& grain, const FaceKey& face) {
    const auto& [corner, side, key, bucket] = face;
    std::size_t place = 2 * (key / 8 % 4);
    for (std::size_t i = 0; i < bucket->size(); i += 2) {
        const auto first = std::atomic_ref((*bucket)[i]).load(std::memory_order_relaxed);
        const auto second = std::atomic_ref((*bucket)[i + 1]).load(std::memory_order_relaxed);
        if (first >> 2 * sum_bits == key && second >> 2 * sum_bits == key) {
            return unpack_openness(first, second);
        }
        place = first == 0 ? i : place;
    }
    static const SkyTables tables = make_tables();
    const auto sums = VOXRENDER_DISPATCH(stage.isa, levels_kernel)(tables, grain, corner, side);
    const std::uint64_t first = (key << sum_bits | sums[1]) << sum_bits | sums[0];
    const std::uint64_t second = (key << sum_bits | sums[3]) << sum_bits | sums[2];
    std::atomic_ref((*bucket)[place]).store(first, std::memory_order_relaxed);
    std::atomic_ref((*bucket)[place + 1]).store(second, std::memory_order_relaxed);
    return unpack_openness(first, second);
}

}  // namespace

void grain_openness(const Stage& stage, const Grain& grain, const Tile& tile,
                    std::span<glm::vec4> openness) {
    std::array<FaceKey, batch_size + 1> keys;
    for (std::size_t face = 1; face < tile.faces.size(); ++face) {
        keys[face] = face_key(grain, tile.faces[face]);
        __builtin_prefetch(keys[face].bucket);
    }
    for (std::size_t face = 1; face < tile.faces.size(); ++face) {
        openness[face] = face_openness(stage, grain, keys[face]);
    }
}

}  // namespace voxrender
#endif
