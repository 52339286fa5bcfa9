// What the readers of jointed models have in common.
#pragma once

#include <optional>
#include <vector>

#include "model/model.h"

namespace voxrender {

// From right-handed axes with +Y up to model space: -Z becomes +Y.
[[nodiscard]] inline glm::dmat3 from_y_up() {
    return {1, 0, 0, 0, 0, 1, 0, -1, 0};
}

using Parents = std::vector<std::optional<std::size_t>>;

struct JointOrder {
    std::vector<std::size_t> originals;  // For each new position, the old one.
    Parents parents;                     // By new position, and as new positions.
    std::optional<std::size_t>
        in_cycle;  // An old position. When it is set the order is unfinished.
};

// Puts each joint after its parent, and otherwise keeps the order.
[[nodiscard]] JointOrder parents_first(const Parents& parents);

}  // namespace voxrender
