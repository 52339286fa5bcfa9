// Rewriting one job's goldens, touching as few files as it can.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "golden/report/results.h"
#include "golden/store/store.h"

namespace voxrender {

struct Revision {
    const JobResult* job = nullptr;
    std::set<std::string> suites;             // For the manifest to list.
    std::vector<const CellResult*> accepted;  // Their pictures become their goldens.
    std::vector<const CellResult*> pruned;
    // Their pixels stay. They take new traits and origins, and move to `store` if they can.
    std::vector<const CellResult*> relabelled;
    Store store = Store::images;
};

// A cell stays on its page, and new cells start new pages, so that a page changes only when its own
// pixels do. `run` is the test's output folder. Returns the goldens as they will be.
[[nodiscard]] StoredManifest revise_goldens(const GoldenFolder& goldens,
                                            const StoredManifest& stored, const Revision& revision,
                                            const Path& run, FileChanges& changes);

}  // namespace voxrender
