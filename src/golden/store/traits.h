// What a cell was made from. Traits explain a change in its pixels, and only its frame time decides
// one.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace voxrender {

// By part for a shape, colour or pose; by setting for a setup.
using Hashes = std::map<std::string, std::string>;

enum Aspect : std::size_t { shape_aspect, color_aspect, pose_aspect, setup_aspect };
inline constexpr std::array<const char*, 4> aspect_names = {"shape", "color", "pose", "setup"};

// By Aspect. Many cells share each table.
using Traits = std::array<std::shared_ptr<const Hashes>, aspect_names.size()>;

// The keys of a setup.
namespace setting {
inline const std::string look = "look";
inline const std::string look_version = "look version";
inline const std::string placement_version = "placement version";
inline const std::string camera = "camera";
inline const std::string options = "options";
inline const std::string fitted_scale = "fitted scale";
inline const std::string window = "window";
inline const std::string frame_time = "frame time";
inline const std::string own_tables = "own tables";
inline const std::string built_in_palette = "built-in palette";
inline const std::string built_in_poses = "built-in poses";
inline const std::string built_in_rig = "built-in rig";
}  // namespace setting

// All that it takes to draw a cell again. Paths start from the suite's folder.
struct Origin {
    std::string job;                // Its table in the suite, as JSON.
    std::vector<std::string> each;  // The match of each `each`.
    Hashes files;                   // The models that it shows, and the tables that it read.
    std::string lead;               // Its first `each` match, or else the job's first model.
    std::string assets;             // The folder that its defaults came from, if any.

    [[nodiscard]] bool known() const { return !job.empty(); }
    bool operator==(const Origin&) const = default;
    bool operator<(const Origin& other) const {
        return std::tie(lead, files, each, assets, job) <
               std::tie(other.lead, other.files, other.each, other.assets, other.job);
    }
};

struct PartChange {
    std::string name;
    std::vector<std::string> aspects;  // "shape", "color", "pose", "added" or "removed".
};

struct Explanation {
    std::vector<PartChange> parts;
    // Whose doing it is: "art", "pose", "timing", "settings", "renderer", "golden image" or a
    // built-in table.
    std::vector<std::string> causes;
};

// Empty when it is absent.
[[nodiscard]] std::string_view value_of(const Hashes& hashes, const std::string& key);

// The keys that one lacks, or for which they differ.
[[nodiscard]] std::vector<std::string> differing_keys(const Hashes& first, const Hashes& second);

// Whether both have the setting, and differ in it. One that only a side has was not in use on the
// other, or came with a later release.
[[nodiscard]] bool setting_changed(const Traits& before, const Traits& after,
                                   const std::string& key);

[[nodiscard]] bool same_traits(const Traits& first, const Traits& second);

// Why a cell's pixels may differ. Requires every table of both.
[[nodiscard]] Explanation explain(const Traits& before, const Traits& after);

// Orders tables by what they hold, so that a map finds equal ones.
struct ByContent {
    template <class Table>
    bool operator()(const Table* first, const Table* second) const {
        return first != second && *first < *second;
    }
};

}  // namespace voxrender
