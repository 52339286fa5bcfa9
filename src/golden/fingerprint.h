// Works out the traits of a plan's cells.
#pragma once

#include <span>
#include <vector>

#include "golden/suite.h"

namespace voxrender {

// The traits of plan.cells[i] for each i of `cells`. Every setup also holds `common`.
[[nodiscard]] std::vector<Traits> fingerprint(const Plan& plan, std::span<const std::size_t> cells,
                                              const Hashes& common);

}  // namespace voxrender
