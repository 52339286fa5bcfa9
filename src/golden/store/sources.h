// Copies of the files that goldens were drawn from. Pixels are a function of those, so with them a
// hash can stand for a picture, and git has their bytes already.
//
// They lie in one hidden folder, where no search for models looks. Each is named by hashes of its
// path and bytes, and keeps its extension, so that Git LFS treats it as it does the original.
#pragma once

#include <map>
#include <set>
#include <string>

#include "golden/revise.h"
#include "golden/suite/suite.h"

namespace voxrender {

// The input as it was when it had that hash: from its copy, or else from the input itself. Throws
// Damaged if neither has those bytes.
[[nodiscard]] std::string read_source(const Suite& suite, const std::string& name,
                                      const std::string& hash);

// A test's dealings with the copies. Not for several threads.
class SourceCopies {
public:
    explicit SourceCopies(const Suite& tested) : suite(tested) {}

    // Whether each of its copies is whole. Warns once of any other; throws if one cannot be read.
    [[nodiscard]] bool all_whole(const Origin& origin, const Reporter& reporter);

    // Leaves its files in the test's output folder, for `approve`.
    void leave(const Origin& origin, const std::map<std::string, Path>& paths, const Path& out);

private:
    const Suite& suite;
    std::map<std::string, bool> whole;
    std::set<std::string> left;
};

// An approval's.
struct SourceUpdate {
    const Suite& suite;
    const Path& run;
    FileChanges& changes;
    std::set<std::string> revised;  // Job folders.
    std::set<std::string> used;     // Copies that their cells refer to.
    std::set<std::string> edited;   // How the copies' names start, for inputs that changed or went.
    std::set<std::string> ensured;  // Those that are known to be whole.

    // Adds the copies that the revision's cells need. It made `after` of `before`.
    void keep(const GoldenFolder& goldens, const StoredManifest& before,
              const StoredManifest& after, const Revision& revision);

    // Deletes those that no cell of any suite refers to, unless a manifest cannot be read. Another
    // branch may need any but an edited input's, so those go only if `all`.
    void drop_unused(bool all);
};

}  // namespace voxrender
