// A first suite for a folder of assets.
#pragma once

#include <cstddef>

#include "core/files.h"

namespace voxrender {

// Writes a job for each folder of models, and the poses and colours of each character's body.
// Returns how many jobs. Never replaces a file.
std::size_t write_starter_suite(const Path& assets, const Path& suite);

}  // namespace voxrender
