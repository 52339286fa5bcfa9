// Which cells around a face are filled, among the parts that move as one with it.
#pragma once

#include <array>
#include <unordered_map>

#include "trace/tile.h"

namespace voxrender {

inline constexpr int nearby_reach = 6;  // In cells, along each axis.

// A cube of cells in a body's space, a bit each. Glass fills none.
struct Nearby {
    static constexpr int core = 16;
    static constexpr int side = core + 2 * nearby_reach;

    glm::ivec3 low{0};
    std::array<std::array<std::uint32_t, side>, side> rows{};

    [[nodiscard]] bool filled(glm::ivec3 cell) const {
        const glm::ivec3 at = cell - low;
        return (rows[at.z][at.y] >> at.x & 1) != 0;
    }
};

// For one thread and one stage. It forgets, and then works out the same again.
struct NearbyCache {
    using Key = std::array<int, 5>;  // The core's corner, the body and the joint.
    struct Hash {
        std::size_t operator()(const Key& key) const {
            return key[0] * 0x8DA6B343U + key[1] * 0xD8163841U + key[2] * 0x9E3779B1U +
                   key[3] * 64U + key[4];
        }
    };
    std::unordered_map<Key, Nearby, Hash> cubes;
    std::vector<std::uint32_t> boxes;
};

// It holds every cell within nearby_reach of the face's, and lasts until the next call.
[[nodiscard]] const Nearby& cells_near(const Stage& stage, const Face& face, NearbyCache& cache);

}  // namespace voxrender
