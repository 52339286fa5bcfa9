// What a test found. It is kept as results.json, which `approve` and `merge` read back.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "golden/compare.h"
#include "golden/store/digest.h"
#include "golden/store/traits.h"

namespace voxrender {

inline constexpr const char* results_file = "results.json";

enum class Status : std::uint8_t { unreadable, changed, added, orphaned, same };  // Worst first.
inline constexpr std::array<const char*, 5> status_names = {"unreadable", "changed", "new",
                                                            "orphaned", "same"};

[[nodiscard]] inline const char* status_name(Status status) {
    return status_names[std::size_t(status)];
}

struct CellResult {
    std::string name;
    std::size_t index = 0;  // In its whole job, whatever the shard; orphans come last.
    Status status = Status::same;
    Difference difference;
    Explanation explanation;
    std::string message;        // Why its golden could not be read, or how its timing changed.
    std::string picture;        // From the output folder.
    std::optional<Rect> frame;  // Of its picture, from the anchor, if it has one: see pictures.h.
    Digest rendered = 0;        // Of the pixels in that picture.
    Digest golden = 0;          // What the manifest held at the time.
    Traits traits;              // Null unless the manifest should take them.
    std::shared_ptr<const Origin> origin;  // Likewise.
    std::vector<std::string> files;        // The paths in Results::files that it changed through.
    // It changed, but its golden could not be drawn again, and `message` says why. Its picture's
    // first panel is clear, and `difference` is empty.
    bool golden_unknown = false;
};

enum class FileStatus : std::uint8_t { changed, added, removed };
inline constexpr std::array<const char*, 3> file_status_names = {"changed", "added", "removed"};

// An input that is not as it was approved. A table has only its path and status, and so has a
// changed model of which there is no earlier copy.
struct FileResult {
    std::string path;  // From the suite's folder, as `approve --file` takes it.
    FileStatus status = FileStatus::changed;
    std::string from;     // If it was added by renaming this one, which is not listed apart.
    std::string summary;  // "3 voxels added, 1 recolored"
    std::vector<std::string> lines;  // One for each object, slot, marker and clip that differs.
    std::string objects;             // A JSON list, as `diff --json` has it.
    std::string picture;             // Old and new side by side, from the output folder.
};

struct JobResult {
    std::string name;
    std::string error;  // Why it, or some of its `each` files, could not be rendered.
    Hashes inputs;      // By path from the suite's folder.
    std::vector<CellResult> cells;
};

// The rule of the one finding from a check that could not be run.
inline constexpr const char* broken_check_rule = "cannot-check";

// A line from the suite's checks.
struct CheckResult {
    std::string file;
    std::string object;
    std::string rule;
    std::string severity;
    std::string message;
    std::string text;  // All of that, as the checker prints it.
    bool fails = false;
};

struct Shard {
    int number = 1;
    int count = 1;
};

struct Results {
    std::string suite;  // As it was typed.
    Digest suite_digest = 0;
    Shard shard;
    std::vector<JobResult> jobs;
    std::vector<CheckResult> findings;
    std::vector<FileResult> files;  // In order of path.
    std::string against;            // The revision of `test --against`, whose run is not approved.
};

struct Tally {
    std::array<std::size_t, status_names.size()> by_status{};
    std::size_t cells = 0;
    std::size_t broken_jobs = 0;
    std::size_t failed_checks = 0;
    std::size_t broken_checks = 0;

    [[nodiscard]] std::size_t of(Status status) const { return by_status[std::size_t(status)]; }
};

[[nodiscard]] Tally tally(const Results& results);

// A run with no cells fails, unless it is one shard of several.
[[nodiscard]] bool passed(const Results& results);

// What `approve` calls a cell.
[[nodiscard]] inline std::string full_name(const JobResult& job, const CellResult& cell) {
    return job.name + '/' + cell.name;
}

struct Failure {
    const JobResult* job = nullptr;
    const CellResult* cell = nullptr;
};

// Worst first: by status, then by how many pixels changed.
[[nodiscard]] std::vector<Failure> failures(const Results& results);

// The failures that changed through each file, in their order. `approve --file` accepts those whose
// `files` are all named.
[[nodiscard]] std::map<std::string, std::vector<Failure>> failures_by_file(
    const std::vector<Failure>& failed);

[[nodiscard]] std::string results_json(const Results& results);
[[nodiscard]] Results read_results(const Path& folder);

}  // namespace voxrender
