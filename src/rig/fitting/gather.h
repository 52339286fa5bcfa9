// Finding each part's voxels where a rig says that they are: in objects, in cuts or in files.
#pragma once

#include "rig/dressing/character.h"
#include "rig/fitting/block.h"

namespace voxrender {

struct GatheredBody {
    std::vector<LoadedModel> files;  // Their objects bear the names of the rig's parts.
    // By part of the rig: what it asked for, without what merely hangs on to that.
    std::map<std::string, FilledCells> cores;
};

// The objects that are not hidden, in the order in which they are numbered.
[[nodiscard]] std::vector<Part> numbered_objects(const Model& file, int frame);

// Its part_names, and its joint's.
[[nodiscard]] Names object_names(const Model& file, const Part& object);

// From a part's own file to its place in a character that faces that way.
[[nodiscard]] Lattice source_move(const PartSource& source, double front_degrees);

// `body` has the parts that name no file, and may be null. Every voxel ends up in some part.
[[nodiscard]] GatheredBody gather_body(const Loader& loader, const Rig& rig,
                                       const LoadedModel* body);

}  // namespace voxrender
