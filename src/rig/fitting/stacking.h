// A character that comes as one file a part.
#pragma once

#include "rig/dressing/character.h"

namespace voxrender {

// Where each file goes, with the name of its bone as the one of `objects`; empty unless the first
// two files are named after bones. Files that were drawn in place stay there, and others are
// stacked into a person who faces that way. A limb with no side in its name serves for both.
[[nodiscard]] std::vector<PartSource> place_part_files(const std::vector<LoadedModel>& files,
                                                       const Names& stems, double front_degrees,
                                                       int frame);

}  // namespace voxrender
