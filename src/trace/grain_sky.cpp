// The sky in a grain. The filled cells around a face are listed, and a table says how much of each
// ray of the fan each of them leaves.
#include <algorithm>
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

struct alignas(64) Levels : std::array<std::int16_t, fan_size> {};

// Words that follow each other in a grain. Their bit 0 is `reach` cells before the corner.
struct alignas(64) Run {
    std::array<std::int32_t, run_rows> wanted;  // The cells that one of the face's rays meets.
    std::array<std::int32_t, run_rows> first_step;
    int kind, y, z;  // From the corner.
};

struct SkyTables {
    std::vector<Levels> levels;  // What a cell leaves of each ray. The first hides nothing.
    // Which of them, by step_number.
    std::array<std::uint16_t, 2 * steps_a_kind + width + 1> levels_of{};
    std::array<std::vector<Run>, 6> runs;  // By side.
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

// The sum of the rays' levels at each corner, which counts from the grain's first cell.
std::array<int, 4> levels_kernel(const SkyTables& tables, const Grain& grain, glm::ivec3 corner,
                                 int side) {
    // A queue of words with bits set. Each gives its lowest, and goes to the back if it has more.
    std::array<std::int32_t, 2 * steps_a_kind> words;
    std::array<std::int32_t, 2 * steps_a_kind> steps;
    std::size_t count = 0;
    const hn::RebindToUnsigned<IntTag> bits;
    const int shift = (corner.x - reach) % 32;
    const int first = grain.word_of({corner.x - reach, corner.y, corner.z});
    const int to_right = grain.word_of({32, 0, 0});
    for (const Run& run : tables.runs[side]) {
        const std::uint32_t* left = &grain.words[run.kind][first + run.z * grain.size.y + run.y];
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

    const hn::CappedTag<std::int16_t, fan_size> shorts;
    constexpr int short_lanes = hn::MaxLanes(shorts);
    std::array<int, 4> sums{};
    for (int k = 0; k < 4; ++k) {
        Levels least = tables.levels[0];
        for (std::size_t i = 0; i < count; ++i) {
            const Levels& left = tables.levels[tables.levels_of[steps[i] - corner_steps[k]]];
#pragma GCC unroll 8
            for (int ray = 0; ray < fan_size; ray += short_lanes) {
                Store(Min(Load(shorts, &least[ray]), Load(shorts, &left[ray])), shorts,
                      &least[ray]);
            }
        }
        for (const int level : least) sums[k] += level;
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
                stop_ray(step_number(0, cell), ray, enter, tables);
            }
        }
    }
    const int probe = ray / 4;
    const glm::vec3 along(fan.sparse[0][probe], fan.sparse[1][probe], fan.sparse[2][probe]);
    for (const float distance : probe_distances) {
        stop_ray(step_number(1, glm::floor(origin + along * distance)), ray, distance, tables);
    }
}

void add_runs(int kind, int side, SkyTables& tables) {
    const int axis = side / 2;
    const auto step_to = [&](glm::ivec3 cell) {
        const int height = side % 2 == 0 ? -1 - cell[axis] : cell[axis];
        return glm::ivec3(cell[(axis + 1) % 3], cell[(axis + 2) % 3], height);
    };
    const auto is_wanted = [&](glm::ivec3 step) {
        return step.z >= 0 && step.z < reach && std::ranges::any_of(corner_steps, [&](int corner) {
                   return tables.levels_of[step_number(kind, step) - corner] != 0;
               });
    };
    tables.step_a_bit[side] = step_number(0, step_to({1, 0, 0})) - step_number(0, step_to({}));
    std::vector<Run>& runs = tables.runs[side];
    for (int z = -reach; z <= reach; ++z) {
        int run_end = -reach;
        for (int y = -reach; y <= reach; ++y) {
            std::int32_t wanted = 0;
            for (int x = reach; x >= -reach; --x) {
                wanted = 2 * wanted + int(is_wanted(step_to({x, y, z})));
            }
            if (wanted == 0) continue;
            if (y >= run_end) runs.push_back({{}, {}, kind, y, z});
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

}  // namespace

glm::vec4 grain_openness(const Stage& stage, const Grain& grain, const Face& face) {
    glm::ivec3 corner = face.cell - grain.low;
    (&corner.x)[face.side / 2] += face.side % 2;
    const int side = face.from_within ? face.side ^ 1 : face.side;
    const std::uint64_t key =
        8 * (corner.x + grain.size.x * (corner.y + grain.size.y * corner.z)) + side;
    const std::uint64_t hash = key * 0x9E3779B97F4A7C15U >> 32;
    Grain::Bucket& bucket = grain.known_faces[hash * grain.known_faces.size() >> 32];
    std::size_t place = 2 * (hash % 4);
    for (std::size_t i = 0; i < bucket.size(); i += 2) {
        const std::uint64_t first = bucket[i].load(std::memory_order_relaxed);
        const std::uint64_t second = bucket[i + 1].load(std::memory_order_relaxed);
        if (first >> 2 * sum_bits == key && second >> 2 * sum_bits == key) {
            return unpack_openness(first, second);
        }
        if (first == 0) place = i;
    }
    static const SkyTables tables = make_tables();
    const auto sums = VOXRENDER_DISPATCH(stage.isa, levels_kernel)(tables, grain, corner, side);
    const std::uint64_t first = (key << sum_bits | sums[1]) << sum_bits | sums[0];
    const std::uint64_t second = (key << sum_bits | sums[3]) << sum_bits | sums[2];
    bucket[place].store(first, std::memory_order_relaxed);
    bucket[place + 1].store(second, std::memory_order_relaxed);
    return unpack_openness(first, second);
}

}  // namespace voxrender
#endif
