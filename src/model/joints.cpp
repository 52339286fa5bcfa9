#include "model/joints.h"

namespace voxrender {

JointOrder parents_first(const Parents& parents) {
    JointOrder order;
    Parents new_position(parents.size());
    std::vector<bool> met(parents.size());
    for (std::size_t first = 0; first < parents.size(); ++first) {
        std::vector<std::size_t> waiting;
        for (std::optional joint = first; joint && !new_position[*joint]; joint = parents[*joint]) {
            if (met[*joint]) return {.in_cycle = joint};
            met[*joint] = true;
            waiting.push_back(*joint);
        }
        for (; !waiting.empty(); waiting.pop_back()) {
            const std::optional<std::size_t> parent = parents[waiting.back()];
            new_position[waiting.back()] = order.originals.size();
            order.originals.push_back(waiting.back());
            order.parents.push_back(parent ? new_position[*parent] : std::nullopt);
        }
    }
    return order;
}

}  // namespace voxrender
