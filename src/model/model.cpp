#include "model/model.h"

namespace voxrender {

Lattice compose(const Lattice& outer, const Lattice& inner) {
    return {outer.axes * inner.axes, lattice_point(outer, inner.offset)};
}

glm::ivec3 lattice_point(const Lattice& lattice, glm::ivec3 point) {
    return lattice.axes * point + lattice.offset;
}

glm::ivec3 lattice_cell(const Lattice& lattice, glm::ivec3 cell) {
    return glm::min(lattice_point(lattice, cell), lattice_point(lattice, cell + 1));
}

}  // namespace voxrender
