// A job's goldens as several manifests, laid out so that branches merge.
//
// Git cannot merge two edits of one line, nor two files that each replace a third. So each input
// has a manifest, and pages, that only an approval of that input writes. A cell that shows several
// inputs can thus have a version in each one's manifest, and the inputs' approved hashes say which
// is its golden. After a merge none may be: the golden is then what the approved inputs draw.
#pragma once

#include "golden/store/manifest.h"

namespace voxrender {

using Manifests = std::map<std::string, Manifest>;  // By group: see group_file.

// The group that an approval of that input of the cell writes.
[[nodiscard]] std::string group_of(const Origin& origin, const std::string& input);

// All of them as one, with each cell's golden alone.
[[nodiscard]] Manifest current_goldens(const Manifests& manifests);

}  // namespace voxrender
