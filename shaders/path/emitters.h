// The faces that give light, in a tree that picks one by how much it matters to a point: Conty
// Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "trace/stage.h"

namespace voxrender {

struct Emitters {
    struct Lamp {
        glm::vec3 centre, across, along, normal;
        glm::vec3 power;  // Radiance times area.
    };
    struct Node {
        glm::vec3 centre, reach;
        glm::vec3 forwards, backwards;  // The power that faces each way along each axis.
    };
    std::vector<Lamp> lamps;
    // A node over n lamps is followed by the tree of the first n / 2, then by that of the rest.
    std::vector<Node> nodes;
};

// `glows` is each material's radiance. Finds none where so many faces glow that bounced rays
// cannot miss them.
[[nodiscard]] Emitters find_emitters(const Stage& stage, std::span<const glm::vec3> glows);

// A point on a surface.
struct Spot {
    glm::vec3 place{0.0F};
    glm::vec3 normal{0.0F};
};

struct LampSample {
    glm::vec3 direction;
    float distance;
    glm::vec3 light;  // What a white matt surface shows of all the lamps, if nothing is in the way.
};

[[nodiscard]] std::optional<LampSample> sample_emitters(const Emitters& emitters, const Spot& lit,
                                                        float choice, glm::vec2 square);

// The share of a lamp's light that sample_emitters leaves to bounced rays. They do better from
// very near, where a direct sample grows without bound.
[[nodiscard]] float share_of_bounces(const Spot& lit, const Spot& lamp);

}  // namespace voxrender
