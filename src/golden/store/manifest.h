// An index of goldens, in sorted JSON Lines. A job has several: see versions.h.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "core/error.h"
#include "golden/store/digest.h"
#include "golden/store/traits.h"

namespace voxrender {

inline constexpr int manifest_format = 2;
inline constexpr int group_digits = 8;
inline constexpr const char* manifest_file = "manifest.jsonl";

// Whether a suite keeps pictures (pages.h), or only their hashes. Both keep sources (sources.h).
enum class Store : std::uint8_t { images, sources };
inline const std::vector<std::string> store_names = {"images", "sources"};

struct GoldenCell {
    std::string page;  // The PNG beside the manifest that holds it. Empty if sources stand for it.
    Rect frame;        // Its part of that page.
    int anchor_x = 0;  // From the frame's top-left corner.
    int anchor_y = 0;
    Digest pixels = 0;
    Traits traits;                         // In the source store, only the setup.
    std::shared_ptr<const Origin> origin;  // Never null, but format 1 leaves it empty.
    bool later = false;                    // The cell began in another manifest, and ends there.
    // If no version has all its approved inputs: those that have some. It then has no page, and
    // `pixels` matches no picture.
    std::vector<GoldenCell> merged;

    [[nodiscard]] Store store() const {
        return traits[shape_aspect] ? Store::images : Store::sources;
    }
};

// The hash of an input as it was last approved.
struct ApprovedInput {
    std::string hash;
    Hashes except;  // By cell, after an approval of some cells only.

    [[nodiscard]] const std::string& of(const std::string& cell) const {
        const auto found = except.find(cell);
        return found == except.end() ? hash : found->second;
    }
};

struct Manifest {
    std::string job;
    std::set<std::string> suites;  // That keep cells in it: see sharing.h.
    std::map<std::string, GoldenCell> cells;
    std::map<std::string, Digest> seals;            // By page: see seal_page.
    std::map<std::string, ApprovedInput> approved;  // Of the inputs that have ever changed.
    // The label that each table of traits had in the file that this was read from.
    std::map<const Hashes*, std::string> labels;
};

// A golden that is broken, and that an approval may replace. One that could only not be read, such
// as a Git LFS pointer or the file of a later release, must never be.
struct Damaged : Error {
    using Error::Error;
};

// A group is one manifest of a job. That of no name is kept in manifest_file.
[[nodiscard]] bool is_group_name(const std::string& name);
[[nodiscard]] std::string group_file(const std::string& group);

// `name` is the file's, for messages.
[[nodiscard]] Manifest parse_manifest(std::string_view text, const std::string& name);

// Tables keep the labels that they had in `previous`, so that an edit changes few lines.
[[nodiscard]] std::string manifest_text(const Manifest& manifest, const Manifest& previous);

// The names of the cells on each page.
[[nodiscard]] std::map<std::string, std::vector<std::string>> cells_by_page(
    const Manifest& manifest);

// Ties a page's bytes to what the manifest says of its `cells`. While the seal holds, their hashes
// stand for their pixels, and the page need not be decoded.
[[nodiscard]] Digest seal_page(std::string_view png, const Manifest& manifest,
                               const std::vector<std::string>& cells);

}  // namespace voxrender
