#include "model/model.h"

#include <algorithm>

#include "core/text.h"

namespace voxrender {

Lattice compose(const Lattice& outer, const Lattice& inner) {
    return {outer.axes * inner.axes, lattice_point(outer, inner.offset)};
}

glm::ivec3 lattice_point(const Lattice& lattice, glm::ivec3 point) {
    return lattice.axes * point + lattice.offset;
}

Transform lattice_transform(const Lattice& lattice) {
    return translation(lattice.offset) * Transform(glm::dmat3(lattice.axes));
}

glm::ivec3 lattice_cell(const Lattice& lattice, glm::ivec3 cell) {
    return glm::min(lattice_point(lattice, cell), lattice_point(lattice, cell + 1));
}

std::vector<std::string> part_names(const Part& part) {
    std::vector<std::string> names = {part.name};
    if (!part.layer.empty()) names.push_back(part.layer);
    for (const Group* group = part.group.get(); group != nullptr; group = group->parent.get()) {
        names.push_back(group->name);
    }
    return names;
}

bool part_matches(const std::string& glob, const Part& part) {
    return std::ranges::any_of(part_names(part),
                               [&](const std::string& name) { return glob_matches(glob, name); });
}

}  // namespace voxrender
